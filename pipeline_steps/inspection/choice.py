"""`faithsum inspect`: choosing what to show for a path."""

from pathlib import Path

import pyarrow as pa
from rich.console import Console

from pipeline_steps.errors import UserError, first_line
from pipeline_steps.inspection.document import show_document
from pipeline_steps.inspection.lookup import is_table, tables_under
from pipeline_steps.inspection.table import show_table, show_tables

_WIDEST = 120


def print_inspection(path: Path, document_id: str | None, rows: int) -> None:
    if not path.exists():
        raise UserError(f"{path} does not exist. Check the path, or run the stage that writes it.")
    if not tables_under(path):
        raise UserError(f"{path} holds no Parquet table. Name one under results/, or run a stage first.")
    console = Console(highlight=False)
    console.width = min(console.width, _WIDEST)
    try:
        if document_id is not None:
            parts = list(show_document(path, document_id))
        else:
            parts = list(show_table(path, rows) if is_table(path) else show_tables(path))
    except pa.ArrowException as error:
        raise UserError(
            f"{path} is not a readable Parquet table ({first_line(error)}). "
            "Name a table under results/, or rerun the stage that writes it."
        ) from None
    for part in parts:
        console.print(part)
