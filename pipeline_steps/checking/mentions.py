"""The names and numbers in a summary that its document lacks."""

from dataclasses import dataclass
from typing import Literal

from pipeline_steps.text.names import StatedNames
from pipeline_steps.text.numbers import StatedNumbers, find_numbers
from pipeline_steps.text.sentences import without_list_marks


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
        self.names = StatedNames(document)
        self.numbers = StatedNumbers(document)

    def unsupported(self, summary: str) -> list[Mention]:
        summary = without_list_marks(summary)
        numbers = [Mention(n.start, n.end, summary[n.start : n.end], "number") for n in self.numbers.lacking(summary)]
        spelled = {number.start for number in find_numbers(summary)}
        names = [
            Mention(start, end, summary[start:end], "name")
            for start, end in self.names.lacking(summary)
            if start not in spelled
        ]
        return sorted([*names, *numbers], key=lambda mention: mention.start)
