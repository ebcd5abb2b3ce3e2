"""Reading and writing tables: folders of Parquet shards that record how they were made."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_steps.batching import chunks
from pipeline_steps.errors import UserError, damaged
from pipeline_steps.files import atomically

FORMAT_VERSION = 1
RECORD = "faithsum.json"  # in a model's folder, its provenance
METADATA_KEY = b"faithsum"
ROWS_PER_GROUP = 256
SPAN = pa.struct([("start", pa.int32()), ("end", pa.int32())])
SUMMARIES = pa.schema([("id", pa.string()), ("summary", pa.string())])
CUT_OFF = ("cut_off", pa.bool_())  # of summaries from a search with a length limit

Row = dict[str, Any]
# A shard, a folder of shards, or several of either.
Table = Path | Sequence[Path]


@dataclass(frozen=True)
class Provenance:
    step: str
    settings: dict[str, Any] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)  # name to revision
    code: str = ""  # the version of the step's results, and a digest of any edits to its code
    digest: str = ""  # of the user's own files that the step reads
    format_version: int = FORMAT_VERSION
    key: str = ""  # a digest of all that decided the result


def shard_name(index: int) -> str:
    return f"part-{index:05d}.parquet"


def shard_files(table: Table) -> list[Path]:
    if not isinstance(table, Path):
        return [file for part in table for file in shard_files(part)]
    if not table.exists():
        raise UserError(f"{table} does not exist. Check the path, or run the stage that writes it.")
    return in_shard_order(table.glob("*.parquet")) if table.is_dir() else [table]


def in_shard_order(files: Iterable[Path]) -> list[Path]:
    """By length first, so that part-100000 follows part-99999."""
    return sorted(files, key=lambda file: (len(file.name), file.name))


def write_table(path: Path, rows: Iterable[Row], schema: pa.Schema, provenance: Provenance) -> int:
    """Stream rows into one Parquet file, and return their number."""
    schema = schema.with_metadata({METADATA_KEY: json.dumps(asdict(provenance))})
    count = 0
    with atomically(path) as draft, pq.ParquetWriter(draft, schema, compression="zstd") as writer:
        for group in chunks(rows, ROWS_PER_GROUP):
            writer.write_table(pa.Table.from_pylist(group, schema))
            count += len(group)
    return count


@contextmanager
def open_shard(file: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(file) as parquet:
            yield parquet
    except (pa.ArrowInvalid, OSError) as error:
        if isinstance(error, FileNotFoundError | PermissionError):
            raise
        if file.suffix != ".parquet":
            raise UserError(f"{file} is not a readable Parquet table. Name a table under results/.") from None
        raise damaged(file, error, "Run snakemake to have it restored or made again.") from None


def read_schema(file: Path) -> pa.Schema:
    with open_shard(file) as parquet:
        return parquet.schema_arrow


def read_rows(table: Table, columns: Sequence[str] | None = None) -> Iterator[Row]:
    for file in shard_files(table):
        with open_shard(file) as parquet:
            for batch in parquet.iter_batches(ROWS_PER_GROUP, columns=columns, use_threads=False):
                yield from batch.to_pylist()


def read_provenance(file: Path) -> Provenance | None:
    """None for a Parquet file that another program wrote."""
    stored = (read_schema(file).metadata or {}).get(METADATA_KEY)
    return Provenance(**json.loads(stored)) if stored else None


def provenance_of(path: Path) -> Provenance | None:
    """Of any file or folder. Each folder that a step writes has a table: shards, or a model's history."""
    try:
        return read_provenance(shard_files(path)[0])
    except (UserError, IndexError, OSError, pa.ArrowException):
        return None


def count_rows(table: Table) -> int:
    count = 0
    for file in shard_files(table):
        with open_shard(file) as parquet:
            count += parquet.metadata.num_rows
    return count


def join_rows(*streams: Iterable[Row]) -> Iterator[Row]:
    """Merge tables that hold the same documents in the same order. A later table's columns win."""
    for rows in zip_longest(*streams, fillvalue={"id": None}):
        ids = [row["id"] for row in rows]
        if len(set(ids)) > 1:
            raise UserError(
                f"The tables do not hold the same documents: ids {ids} stand side by side. "
                "Pass tables of one split and one run."
            )
        yield {name: value for row in rows for name, value in row.items()}
