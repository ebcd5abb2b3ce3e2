"""Parquet files."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_steps.corpus.columns import Columns, RawRow, match_header
from pipeline_steps.corpus.limits import MAX_ROW_CHARACTERS, too_long
from pipeline_steps.corpus.sources import InputFile
from pipeline_steps.errors import UserError, first_line

_ROWS_PER_BATCH = 64
_BYTES_PER_READ = 1 << 20


def read_parquet(stream: IO[bytes], file: InputFile, columns: Columns) -> Iterator[RawRow]:
    try:
        # With a buffer, a row group of a gigabyte is read a page at a time.
        parquet = pq.ParquetFile(stream, buffer_size=_BYTES_PER_READ, pre_buffer=False)
        header = parquet.schema_arrow.names
        names = {role: header[index] for role, index in match_header(columns, header, str(file)).items()}
        _refuse_huge_rows(parquet.metadata, set(names.values()), file)
        batches = parquet.iter_batches(_ROWS_PER_BATCH, columns=list(names.values()), use_threads=False)
        for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
            yield RawRow(number, {role: row[name] for role, name in names.items()}, row, names=names)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        cause = first_line(error)
        raise UserError(f"{file} is not a readable Parquet file ({cause}). Copy or write it again.") from None


def _refuse_huge_rows(metadata: pq.FileMetaData, names: set[str], file: InputFile) -> None:
    """The footer gives sizes, so a huge text can be refused before it is unpacked."""
    first = 1
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        chunks = map(group.column, range(group.num_columns))
        size = sum(c.total_uncompressed_size for c in chunks if c.path_in_schema.split(".")[0] in names)
        if size > max(group.num_rows, 1) * MAX_ROW_CHARACTERS:
            raise too_long(f"{file}, row {first}" + (f" to {first + group.num_rows - 1}" if group.num_rows > 1 else ""))
        first += group.num_rows
