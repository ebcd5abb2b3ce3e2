"""Cutting from a summary the sentences that fail, and the bullets, labels and headings that they leave empty."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from pipeline_steps.checking.verdicts import CheckedSummary, Verdict

_HEADING = re.compile(r" {0,3}(#{1,6})\s")
_LISTED = re.compile(r"\s*(?:[-*+•–]\s|\d+[.)]\s|\|)")
_UNDERLINE = re.compile(r"(?:=+|-+)\s*")
_BELOW_HEADINGS = 7
_BOLD = "**"


@dataclass(frozen=True)
class _Line:
    """It runs on where a sentence was wrapped."""

    start: int
    text: str
    sentences: list[Verdict]

    @property
    def passes(self) -> bool:
        return any(sentence.verdict == "supported" for sentence in self.sentences)

    @property
    def fails(self) -> bool:
        return not all(sentence.supported for sentence in self.sentences)

    @property
    def only_introduces(self) -> bool:
        return bool(self.sentences) and not (self.passes or self.fails)

    @property
    def rank(self) -> int:
        heading = _HEADING.match(self.text)
        return len(heading[1]) if heading else _BELOW_HEADINGS + len(self.text) - len(self.text.lstrip())


def without_failures(summary: str, checked: CheckedSummary) -> str:
    """Empty if no claim passes."""
    if not any(claim.supported for claim in checked.claims):
        return ""
    lines = list(_lines(summary, checked))
    emptied = {line.start for line in _emptied(lines)}
    kept = "".join(_passing_part(line) for line in lines if line.start not in emptied)
    return re.sub(r"(\r?\n)(?:\r?\n){2,}", r"\1\1", kept).strip()


def _lines(summary: str, checked: CheckedSummary) -> Iterator[_Line]:
    waiting = deque(sorted(checked.sentences, key=lambda sentence: sentence.start))
    start = end = 0
    held: list[Verdict] = []
    for text in summary.splitlines(keepends=True):
        end += len(text)
        while waiting and waiting[0].start < end:
            held.append(waiting.popleft())
        if not held or held[-1].end <= end:
            yield _Line(start, summary[start:end], held)
            start, held = end, []


def _emptied(lines: list[_Line]) -> Iterator[_Line]:
    for number, line in enumerate(lines):
        if line.fails and not line.passes:
            yield line
            yield from (below for below in lines[number + 1 : number + 2] if _UNDERLINE.fullmatch(below.text))
        elif line.only_introduces:
            section = list(_section(lines, number))
            if any(part.fails for part in section) and not any(part.passes for part in section):
                yield from (line, *section)


def _section(lines: list[_Line], number: int) -> Iterator[_Line]:
    """The lines under a heading or label, up to the next of its rank. A label's also end with its list or table."""
    opener, in_list = lines[number], False
    for line in (lines[n] for n in range(number + 1, len(lines))):
        if (line.only_introduces or _HEADING.match(line.text)) and line.rank <= opener.rank:
            return
        if _LISTED.match(line.text):
            in_list = opener.rank >= _BELOW_HEADINGS
        elif in_list and line.text[:1].strip():
            return
        yield line


def _passing_part(line: _Line) -> str:
    text = line.text
    for fails, run in groupby(reversed(line.sentences), lambda sentence: not sentence.supported):
        if fails:
            sentences = list(run)
            text = _cut(text, sentences[-1].start - line.start, sentences[0].end - line.start)
    return text


def _cut(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:].lstrip(" \t")
    # Bold type that runs over several sentences keeps both of its marks.
    if text.count(_BOLD, start, end) % 2:
        before = f"{before.rstrip()}{_BOLD} " if before.count(_BOLD) % 2 else before + _BOLD
    return (before if after.strip() else before.rstrip()) + after
