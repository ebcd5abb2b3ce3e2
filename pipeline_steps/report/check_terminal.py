"""Checked summaries in a terminal. Every verdict is in words too, so that nothing is lost without colour."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pipeline_steps.checking.verdicts import CheckedSummary, Verdict
from pipeline_steps.report.check_wording import WORDING, headline, marked_parts, shown_score
from pipeline_steps.text.escaping import literal

_STYLES = {"supported": "bold green", "contradicted": "bold red", "unsupported": "bold yellow", "no_claim": "dim"}
_LABEL_WIDTH = len("contradicted 0.00")


def print_verdicts(checked: CheckedSummary, source_names: Sequence[str]) -> None:
    grid = _grid()
    for sentence in checked.sentences:
        _add_sentence(grid, sentence)
        for evidence in sentence.evidence:
            name = f"{source_names[evidence.source]}: " if len(source_names) > 1 else ""
            passage = Text.assemble(_flat(name, "cyan"), _flat(evidence.text, "dim"))
            grid.add_row(f"  {WORDING[sentence.verdict].evidence}", passage)
        grid.add_row()
    Console(highlight=False).print(grid, literal(headline(checked)))


def row_report(name: str, checked: CheckedSummary, repaired: str | None) -> str:
    """For one summary of many: a line, and then only what fails, or its repaired text."""
    console, grid = Console(highlight=False), _grid()
    status = _flat(headline(replace(checked, stand_in=None)), "green" if checked.supported else "red")
    with console.capture() as report:
        console.print(_flat(f"[{name}]", "bold"), status)
        if repaired is not None:
            console.print(literal(f"{repaired}\n" if repaired else ""), soft_wrap=True)
        elif failed := [claim for claim in checked.claims if not claim.supported]:
            for claim in failed:
                _add_sentence(grid, claim)
            console.print(grid, "")
    return report.get().removesuffix("\n")


def _grid() -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True, min_width=_LABEL_WIDTH)
    grid.add_column(overflow="fold")
    return grid


def _add_sentence(grid: Table, sentence: Verdict) -> None:
    name, is_claim = WORDING[sentence.verdict].name, sentence.verdict != "no_claim"
    label = f"{name if sentence.supported else name.upper():<12} {shown_score(sentence.score) if is_claim else ''}"
    plain = "bold" if is_claim else "dim"
    parts = (_flat(text, "reverse red" if marked else plain) for text, marked in marked_parts(sentence))
    grid.add_row(Text(label, _STYLES[sentence.verdict]), Text.assemble(*parts))
    if sentence.unsupported:
        grid.add_row("  not in source", _flat(", ".join(mention.text for mention in sentence.unsupported), "red"))


def _flat(text: str, style: str) -> Text:
    return literal(re.sub(r"\s+", " ", text), style)
