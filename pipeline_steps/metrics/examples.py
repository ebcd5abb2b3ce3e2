"""What every metric takes and gives."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pipeline_steps.text.sentence_marks import marks_as_lines


class Example(NamedTuple):
    id: str
    summary: str
    references: Sequence[str] = ()
    document: str = ""

    def without_sentence_marks(self) -> "Example":
        references = [text for text in map(marks_as_lines, self.references) if text.strip()]
        return Example(self.id, marks_as_lines(self.summary), references, marks_as_lines(self.document))


# One mapping from column to value for each example. It is never given an empty summary.
Measure = Callable[[Sequence[Example]], list[dict[str, float]]]
