"""A summarizer's tables, joined into one row per document."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pipeline_steps.config.model import FesSettings
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.selected_pairs import with_selected_pairs
from pipeline_steps.tables import Row, join_rows, read_rows


def guided_rows(
    fes: FesSettings, documents: Path, columns: Sequence[str], entities: Path | None, qa_pairs: Path | None
) -> Iterator[Row]:
    """`columns` of the documents, with the entities and selected pairs that a model with these settings reads.

    A plain model needs neither, but is steered by `qa_pairs` if it is given them.
    """
    rows = read_rows(documents, columns)
    if fes.has_graph or qa_pairs:
        rows = join_rows(rows, read_rows(required(entities, "--entities")))
    if fes.questions or qa_pairs:
        rows = with_selected_pairs(rows, read_rows(required(qa_pairs, "--qa-pairs")))
    return rows


def required(table: Path | None, option: str) -> Path:
    if table is None:
        raise UserError(f"This model needs {option}. Pass that table.")
    return table
