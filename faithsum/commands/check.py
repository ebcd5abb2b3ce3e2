"""`faithsum check`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from faithsum.outputs import prepare_output
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.config.precision import PRECISION_HELP, Precision
from pipeline_steps.errors import UserError


def check(
    document: Annotated[Path, Argument(help="A text file, or - for standard input.")],
    summary: Annotated[Path, Argument(help="A text file, or - for standard input.")],
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[Path | None, Option(help="Also write a page that highlights each sentence's evidence.")] = None,
    model: Annotated[str, Option(help="An entailment classifier, by hub name or folder.")] = NliSettings.model,
    precision: Annotated[Precision, Option(help=PRECISION_HELP)] = "auto",
) -> None:
    """Judge each sentence of a summary against its document.

    Exits with 0 if all are supported, 1 if one is not, and 2 on bad input.
    """
    from faithsum import checking
    from pipeline_steps.corpus.reader import read_text
    from pipeline_steps.report.check_page import write_page
    from pipeline_steps.report.check_terminal import print_verdicts

    if str(document) == str(summary) == "-":
        raise UserError("Standard input can give only one of the two texts. Name a file for the other.")
    if html:
        prepare_output("--html", html, [document, summary])
    source, claims = read_text(document), read_text(summary)
    checked = checking.check(source, claims, model=model, precision=precision)
    if html:
        write_page(html, source, checked)
    if as_json:
        print(json.dumps(checked.as_dict()))
    else:
        print_verdicts(checked)
    raise Exit(0 if checked.supported else 1)
