"""`faithsum check`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.config.precision import PRECISION_HELP, Precision
from pipeline_steps.text.language import ANY_LANGUAGE_HELP


def check(
    files: Annotated[
        list[str],
        Argument(
            metavar="FILES",
            help="Documents, of which the last is the summary; or one table with the columns `document` and "
            "`summary`. `-` is standard input.",
        ),
    ],
    repair: Annotated[bool, Option("--repair", help="Print the summary without what fails.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object for each summary.")] = False,
    output: Annotated[Path | None, Option(help="Write the results to a .parquet, .jsonl or .csv file.")] = None,
    html: Annotated[Path | None, Option(help="Also write a page that leads to each sentence's evidence.")] = None,
    model: Annotated[str, Option(help="An entailment classifier, by hub name or folder.")] = NliSettings.model,
    precision: Annotated[Precision, Option(help=PRECISION_HELP)] = "auto",
    any_language: Annotated[bool, Option("--any-language", help=ANY_LANGUAGE_HELP)] = False,
) -> None:
    """Judge each sentence of a summary against its documents.

    \b
    faithsum check DOCUMENT... SUMMARY
    faithsum check PAIRS

    Exits with 0 if every claim is supported, 1 if one is not or a summary claims nothing, and 2 on bad input.
    """
    from faithsum.check_files import CheckCommand
    from faithsum.checking import Checker

    command = CheckCommand(Checker(model, precision), any_language, repair, as_json, output, html)
    *documents, last = files
    raise Exit(0 if (command.one_summary(documents, last) if documents else command.table(last)) else 1)
