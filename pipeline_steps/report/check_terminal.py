"""A checked summary in a terminal."""

import re

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pipeline_steps.checking.verdicts import CheckedSummary
from pipeline_steps.report.check_wording import headline, marked_parts
from pipeline_steps.text.escaping import literal


def print_verdicts(checked: CheckedSummary) -> None:
    """Every verdict is in words too, so that nothing is lost without colour."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for sentence in checked.sentences:
        word, colour = ("supported", "green") if sentence.supported else ("UNSUPPORTED", "red")
        parts = (_flat(text, "reverse red" if marked else "bold") for text, marked in marked_parts(sentence))
        grid.add_row(Text(f"{word:<11} {sentence.score:.2f}", f"bold {colour}"), Text.assemble(*parts))
        if sentence.unsupported:
            grid.add_row("  not in source", _flat(", ".join(m.text for m in sentence.unsupported), "red"))
        for evidence in sentence.evidence:
            grid.add_row("  evidence" if sentence.supported else "  closest", _flat(evidence.text, "dim"))
        grid.add_row()
    Console(highlight=False).print(grid, literal(headline(checked)))


def _flat(text: str, style: str) -> Text:
    return literal(re.sub(r"\s+", " ", text), style)
