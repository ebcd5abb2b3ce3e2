"""Rows on their way through a command: held on disk until all are read, and written as a table."""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from faithsum.outputs import prepare_output
from pipeline_steps.corpus.sources import HUB_PREFIX, find_files
from pipeline_steps.files import atomically
from pipeline_steps.tables import Provenance, Row, write_table
from pipeline_steps.text.escaping import for_spreadsheet


def check_output(output: Path, inputs: Sequence[str]) -> None:
    files = (file.path for name in inputs if not name.startswith(HUB_PREFIX) for file in find_files(name))
    prepare_output("--output", output, files, (".parquet", ".jsonl", ".csv"))


@contextmanager
def spooled(items: Iterable[Any]) -> Iterator[tuple[int, Iterator[Any]]]:
    """The count, and the items. All are read first, onto disk, so a bad row costs no model time."""
    with tempfile.TemporaryFile("w+") as spool:
        count = 0
        for item in items:
            print(json.dumps(item), file=spool)
            count += 1
        spool.seek(0)
        yield count, map(json.loads, spool)


def write_rows(output: Path | None, rows: Iterable[Row], schema: pa.Schema, provenance: Provenance) -> None:
    """Use up `rows`, into a file if there is one. A CSV file has no room for a column of records."""
    if output is None:
        for _ in rows:
            pass
    elif output.suffix.lower() == ".parquet":
        write_table(output, rows, schema, provenance)
    elif output.suffix.lower() == ".jsonl":
        with atomically(output) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    else:
        names = [
            field.name for field in schema if not pa.types.is_struct(getattr(field.type, "value_type", field.type))
        ]
        # Excel reads UTF-8 only after a byte-order mark.
        with atomically(output) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(names)
            for row in rows:
                cells = ("\n".join(row[name]) if isinstance(row[name], list) else row[name] for name in names)
                table.writerow(map(for_spreadsheet, cells))
