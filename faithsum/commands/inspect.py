from pathlib import Path
from typing import Annotated

import typer


def inspect(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A table's folder, a Parquet file, or a run's folder.")
    ],
    document_id: Annotated[
        str | None, typer.Option("--id", metavar="ID", help="Follow this document through every stage.")
    ] = None,
    rows: Annotated[int, typer.Option(min=0, metavar="N", help="How many rows to show.")] = 3,
) -> None:
    """Show a table's schema, provenance and first rows, or one document through every stage."""
    from pipeline_steps.inspection.choice import print_inspection

    print_inspection(table, document_id, rows)
