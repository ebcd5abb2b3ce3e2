"""From the lines on a PDF's pages to paragraphs, headings, lists and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pipeline_steps.corpus.documents.outline import Part, tidy
from pipeline_steps.corpus.documents.pdf_lines import Line
from pipeline_steps.corpus.documents.pdf_running import without_running_lines
from pipeline_steps.corpus.documents.tables import table_parts
from pipeline_steps.corpus.documents.wrapping import NEW_THOUGHT, ends_thought

_BULLET = re.compile(r"(?:[-*•◦▪●‣·–\uf0a7\uf0b7]|(\d{1,2})[.)])\s+")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d_])([^\W\d_]+)-\n([^\W\d_]+)")
# These keep their hyphen more often than a word is broken after them.
_COMPOUNDING = frozenset(("self", "non", "well", "half", "long", "short", "high", "low", "full", "year", "third"))
_LARGER = 1.12  # type this much larger than the body's is a heading's


def pdf_parts(pages: list[list[Line]]) -> list[Part]:
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    body = sizes.most_common(1)[0][0]
    pages, running = without_running_lines(pages, _LARGER * body)
    layout = _Layout(pages, body)
    # Once, since it may name the writer or the date, and last, since summarizers favour what they read first.
    return [*layout.parts(), *(Part("prose", tidy(text)) for text in running)]


class _Layout:
    def __init__(self, pages: list[list[Line]], body: float) -> None:
        self.body = body
        self.lines = [line for page in pages for line in page]
        self.words = {word.lower() for line in self.lines for word in _WORD.findall(line.text)}
        steps = Counter(
            round(step, 1)
            for one, other in pairwise(self.lines)
            if one.size == body and not ends_thought(one.text) and 0.9 < (step := _step(one, other)) < 3
        )
        self.spacing = steps.most_common(1)[0][0] if steps else 1.2
        self.heading_sizes = sorted({line.size for line in self.lines if line.size >= _LARGER * body}, reverse=True)

    def parts(self) -> Iterator[Part]:
        prose: list[Line] = []
        for width, group in groupby(self.lines, key=_cell_count):
            lines = list(group)
            if width > 1 and len(lines) > 1 and _is_table(lines):
                yield from self._paragraphs(prose)
                yield from table_parts([[tidy(cell) for cell in line.text.split("\t")] for line in lines])
                prose = []
            else:
                prose += lines
        yield from self._paragraphs(prose)

    def _paragraphs(self, lines: Sequence[Line]) -> Iterator[Part]:
        start = 0
        for end in range(1, len(lines) + 1):
            if end == len(lines) or not self._runs_on(lines[end - 1], lines[end], lines[max(end - 6, 0) : end + 6]):
                yield self._part(lines[start:end])
                start = end

    def _runs_on(self, line: Line, following: Line, around: Sequence[Line]) -> bool:
        step, finished = _step(line, following), ends_thought(line.text)
        mid_sentence = not finished and following.text[:1].islower()
        smaller, larger = sorted((line.size, following.size))
        if larger > smaller * (1.05 if larger in self.heading_sizes else 1.2) or _BULLET.match(following.text):
            return False
        if step > 1.25 * self.spacing and not (mid_sentence and step < 3):
            return False
        if mid_sentence or (line.size >= _LARGER * self.body and step > 0):
            return True
        if NEW_THOUGHT.match(following.text) or (finished and (step < 0 or following.left > line.left + line.size)):
            return False
        # It was wrapped if the next word would not have fitted into its column.
        margin = max(other.right for other in around if abs(other.left - line.left) < 4 * line.size or other is line)
        width, word = margin - line.left, following.text.split()[0]
        needed = (len(word) + 1) * (following.right - following.left) / len(following.text)
        return width > 15 * line.size and line.right + needed > margin - (0.02 if finished else 0.12) * width

    def _part(self, lines: Sequence[Line]) -> Part:
        text = _BROKEN_WORD.sub(self._mended, "\n".join(line.text for line in lines))
        text = tidy(re.sub(r"(?<=\w[-–])\n|\xad\n", "", text))
        if lines[0].size in self.heading_sizes and len(lines) <= 3 and not text.endswith("."):
            return Part("heading", text, min(self.heading_sizes.index(lines[0].size) + 1, 6))
        if bullet := _BULLET.match(text):
            return Part("item", text[bullet.end() :], 1, int(bullet[1]) if bullet[1] else None)
        return Part("prose", text)

    def _mended(self, broken: re.Match[str]) -> str:
        """The hyphen stays if the document, or the look of the word, says that it belongs there."""
        start, end = broken.groups()
        whole, compound = start + end, f"{start}-{end}"
        if whole.lower() in self.words:
            return whole
        in_longer_compound = "-" in (broken.string[broken.start() - 1], broken.string[broken.end() : broken.end() + 1])
        belongs = compound.lower() in self.words or (start.lower() in _COMPOUNDING and len(end) > 3)
        return compound if belongs or in_longer_compound or end[0].isupper() != start[-1].isupper() else whole


def _step(line: Line, following: Line) -> float:
    """How far down the next line is, in heights of the type. It is below 0 at a new column or page."""
    return (following.baseline - line.baseline) / line.size


def _cell_count(line: Line) -> int:
    return 1 if _BULLET.match(line.text) else line.text.count("\t") + 1


def _is_table(lines: Sequence[Line]) -> bool:
    """Loosely justified prose has wide gaps too, but then its lines go on in lower case."""
    return sum(line.text[:1].islower() and line.text.count(" ") > 5 for line in lines) < len(lines) / 2
