import json
from pathlib import Path
from typing import Annotated

import typer


def import_sheets(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder that export-sheets made.")],
    sheets: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SHEET]...", help="Filled sheets, or folders of them. Default: FOLDER/sheets."),
    ] = None,
    traps_allowed: Annotated[
        int, typer.Option(min=0, metavar="N", help="A rater who falls for more traps is left out entirely.")
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object for each system and aspect.")] = False,
) -> None:
    """Unblind the filled sheets of a human evaluation, and give rates, means and kappa."""
    from faithsum.human_evaluation import import_evaluation
    from pipeline_steps.human.terminal import print_evaluation

    imported = import_evaluation(folder, sheets or [], traps_allowed)
    if as_json:
        typer.echo("\n".join(map(json.dumps, imported.results)))
    else:
        print_evaluation(imported.results, imported.baseline)
    where = f"The results are in {folder / 'results.parquet'}, and every answer in answers.parquet."
    typer.echo("\n".join([*imported.notes, where]), err=True)
