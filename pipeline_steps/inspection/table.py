"""A table at a glance: its size, provenance, schema and first rows."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from rich.console import RenderableType
from rich.filesize import decimal

from pipeline_steps.inspection.layout import as_text, columns, fields, heading
from pipeline_steps.inspection.lookup import tables_under
from pipeline_steps.tables import Provenance, count_rows, read_provenance, read_rows, shard_files
from pipeline_steps.text.escaping import literal
from pipeline_steps.text.words import counted

_CELL_CHARACTERS = 240


def show_table(table: Path, rows: int) -> Iterator[RenderableType]:
    files = shard_files(table)
    total = count_rows(table)
    yield literal(str(table), "bold")
    yield literal(f"{counted(total, 'row')} in {counted(len(files), 'file')}, {_size(table)}")

    yield heading("Provenance")
    first, *others = map(read_provenance, files)
    yield fields(_provenance(first)) if first else literal("None: another program wrote this file.")
    if differing := sum(other != first for other in others):
        yield literal(f"{counted(differing, 'shard')} of this table came from other settings or code.", "red")

    yield heading("Schema")
    yield fields((field.name, _described(field)) for field in pq.read_schema(files[0]))

    for number, row in enumerate(islice(read_rows(table), rows), 1):
        yield heading(f"Row {number:,} of {total:,}")
        yield fields((name, as_text(value, _CELL_CHARACTERS)) for name, value in row.items())


def show_tables(folder: Path) -> Iterator[RenderableType]:
    rows = [(str(table.relative_to(folder)), f"{count_rows(table):,}", _size(table)) for table in tables_under(folder)]
    yield literal(str(folder), "bold")
    yield columns(["Table", "Rows", "Size"], rows)
    yield literal("\nName one table to see its rows, or add --id to follow a document.", "dim")


def _size(table: Path) -> str:
    return decimal(sum(file.stat().st_size for file in shard_files(table)))


def _provenance(provenance: Provenance) -> Iterator[tuple[str, str]]:
    yield "step", provenance.step
    yield "format version", str(provenance.format_version)
    if provenance.key:
        yield "key", provenance.key
    if provenance.code:
        yield "code", provenance.code
    if provenance.digest:
        yield "data", provenance.digest
    for name, revision in provenance.models.items():
        yield "model", f"{name} at {revision}"
    yield from _flattened(provenance.settings)


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in settings.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, repr(value) if isinstance(value, float) else as_text(value)


def _described(field: pa.Field) -> str:
    """Its type, and any note that it carries, such as the stand-in models behind a score."""
    notes = (b"%s: %s" % note for note in (field.metadata or {}).items())
    kind = re.sub(r"list<(element|item): ", "list<", str(field.type))
    return "  ".join([kind, *(note.decode(errors="replace") for note in notes)])
