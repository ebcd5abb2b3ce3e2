"""A system's tables, joined into one row per document."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_steps.config.model import FesSettings
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.selected_pairs import with_selected_pairs
from pipeline_steps.tables import Row, join_rows, read_rows


def guided_rows(
    documents: Path, columns: Sequence[str], *tables: Path | None, qa_pairs: Path | None = None
) -> Iterator[Row]:
    """The documents' `id` and `columns`, with those of each table that is given, and the selected `pairs`."""
    rows = join_rows(read_rows(documents, ["id", *columns]), *(read_rows(table) for table in tables if table))
    return with_selected_pairs(rows, read_rows(qa_pairs)) if qa_pairs else rows


def require_guidance(row: Row, fes: FesSettings) -> Row:
    if fes.has_graph or "pairs" in row:
        require(row, "candidates", "--entities")
    if fes.questions:
        require(row, "pairs", "--qa-pairs")
    return row


def require(row: Row, column: str, option: str) -> None:
    if column not in row:
        raise UserError(f"This model needs {option}. Pass that table.")
