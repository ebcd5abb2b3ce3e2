"""The names and numbers in a summary that its document lacks."""

import re
from dataclasses import dataclass
from typing import Literal

from pipeline_steps.checking.stated.quantities import StatedQuantities
from pipeline_steps.checking.stated.restating import Restater
from pipeline_steps.text.names import StatedNames
from pipeline_steps.text.quantities import Quantity, find_quantities
from pipeline_steps.text.rates import Rate, find_rates
from pipeline_steps.text.sentences import Span, without_list_marks

_BLANKS = re.compile(r"\s{2,}|[^\S \n]")
_KEPT = re.compile(r"\s+|.")
_HYPHENS = str.maketrans("‐‑‒−", "----")


@dataclass(frozen=True)
class Mention:
    """A name or number, at its character offsets in the summary."""

    start: int
    end: int
    text: str
    kind: Literal["name", "number"]


class DocumentMentions:
    """Read once, so that many summaries of one document are cheap to check."""

    def __init__(self, document: str) -> None:
        document = _evenly_spaced(document)
        self.names = StatedNames(document)
        self.numbers = StatedQuantities(document)
        self._restater = Restater(self.numbers)

    def unsupported(self, summary: str) -> list[Mention]:
        unlisted = without_list_marks(summary)
        found = self._lacking(_evenly_spaced(unlisted))
        offsets = [kept.start() for kept in _KEPT.finditer(unlisted)] if found else []
        spans = ((offsets[span.start], offsets[span.end - 1] + 1, kind) for span, kind in sorted(found))
        return [Mention(start, end, summary[start:end], kind) for start, end, kind in spans]

    def restated(self, sentence: str) -> str:
        """With the document's own words for each quantity that it gives in another form, such as 17:30 for 5:30 pm."""
        text = _evenly_spaced(sentence)
        restated = self._restater.restated(text)
        return sentence if restated == text else restated

    def _lacking(self, text: str) -> list[tuple[Span, Literal["name", "number"]]]:
        numbers, names = self.numbers.lacking(text), list(self.names.lacking(text))
        if names:
            # "Seven", "GB" and "BID" have capitals, but were judged as quantities.
            phrases: list[Span | Quantity | Rate] = [*numbers, *find_quantities(text), *find_rates(text)]
            judged = {offset for phrase in phrases for offset in range(phrase.start, phrase.end)}
            names = [name for name in names if name.start not in judged]
        return [*((span, "number") for span in numbers), *((span, "name") for span in names)]


def _evenly_spaced(text: str) -> str:
    """With one plain blank or line break for each run of them, and plain hyphens."""
    return _BLANKS.sub(lambda run: " " if {"\n", "\r"}.isdisjoint(run.group()) else "\n", text).translate(_HYPHENS)
