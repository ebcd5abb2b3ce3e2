"""Cutting text into sentences by rule, with no model and no torch."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from sentencex import get_sentence_boundaries

# The splitter keeps a quotation or bracket in one piece, however many sentences it holds. So it is shown
# blanks in their place, and each mark then joins the sentence that it touches.
_ENCLOSURES = re.compile(r"""["“”«»()\[\]`]|(?<!\w)['‘’]|['‘’](?!\w)""")
_CLOSING = re.compile(r"""["”»)\]'’]*(?: +(?:''|[”»)\]])(?!\S))*""")
_SHORT_NUMBER = re.compile(r"(?<!\d)\d{1,3}\.$")
_PLAIN_NO = re.compile(r"no(?=\. +[^\d ])")  # the splitter takes every "no." for "number"
_BLOCK = 4000
_LINE = re.compile(r"[^\n\r]+")
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_FULL_STOP = re.compile(r"""[.!?]["”')\]’]?\s*$""")
_BULLET = re.compile(r"[-*•–]|\d{1,2}[.)]|#{1,6}")
_LIST_MARK = re.compile(rf"^[ \t]*(?:{_BULLET.pattern})[ \t]", re.MULTILINE)


class Span(NamedTuple):
    start: int
    end: int


def split_sentences(text: str) -> list[str]:
    """Text with line breaks keeps its lines. Text without is split."""
    lines = split_lines(text)
    return lines if len(lines) != 1 else [text[start:end] for start, end in sentence_spans(text)]


def split_lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.replace("\r", "\n").split("\n"))))


def line_spans(text: str) -> list[Span]:
    return [Span(*line.span()) for line in re.finditer(r"\S(?:[^\n\r]*\S)?", text)]


def without_list_marks(text: str) -> str:
    """A bullet, or an item's number, claims nothing. A break takes its place, and offsets are kept."""
    return _LIST_MARK.sub(lambda mark: "\n" * len(mark.group()), text)


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence lies. A line break always ends one."""
    spans = []
    for line in _LINE.finditer(text):
        start = line.start()
        for end in [*(line.start() + cut for cut in _cuts(line.group())), line.end()]:
            piece = text[start:end]
            if piece.strip():
                spans.append(Span(end - len(piece.lstrip()), start + len(piece.rstrip())))
            start = end
    return spans


def _cuts(line: str) -> list[int]:
    plain = _PLAIN_NO.sub("go", _ENCLOSURES.sub(" ", line))
    cuts = []
    for end in _proposed_ends(plain):
        closing = _CLOSING.match(line, end)
        cut = closing.end() if closing else end
        following = line[cut : cut + 2]
        if following[1:].isdigit() and _SHORT_NUMBER.search(line, max(cut - 5, 0), cut):
            continue  # detokenized corpora write 3.5 as "3. 5"
        # No cut inside a word ("Yahoo!Mail"), or before the "he said" that follows a quotation.
        if following[:1].isspace() and not (cut > end and following[1:].islower() and line[end - 1] != "."):
            cuts.append(cut)
    return cuts


def _proposed_ends(line: str) -> Iterator[int]:
    """The splitter's time can grow with the square of its input, so it is given a block at a time."""
    start = 0
    while True:
        found = get_sentence_boundaries("en", line[start : start + _BLOCK])
        yield from (start + boundary["start_index"] + len(boundary["text"].rstrip()) for boundary in found[:-1])
        if start + _BLOCK >= len(line):
            return
        start += found[-1]["start_index"] if len(found) > 1 else _BLOCK - 100


def prose_spans(text: str) -> list[Span]:
    """As `sentence_spans`, but a paragraph that was wrapped at a margin is read as running text."""
    return sentence_spans(unwrapped(text))


def ends_sentence(text: str) -> bool:
    return bool(_FULL_STOP.search(text.rstrip()[-2:]))


def unwrapped(text: str) -> str:
    """The same characters at the same offsets, with blanks for the breaks that wrapping made."""
    return _PARAGRAPH.sub(_unwrapped, text)


def _unwrapped(paragraph: re.Match[str]) -> str:
    lines = paragraph.group().splitlines(keepends=True)
    margin = max(len(line.rstrip()) for line in lines)
    # Highlights and headings also end their lines in mid-air, but their last line has no full stop.
    if not 30 <= margin <= 120 or not _FULL_STOP.search(lines[-1]):
        return paragraph.group()
    for index, (line, following) in enumerate(pairwise(lines)):
        next_word = "".join(following.split()[:1])
        if len(line.rstrip()) + 1 + len(next_word) > 0.85 * margin and not _BULLET.fullmatch(next_word):
            lines[index] = line.rstrip().ljust(len(line))
    return "".join(lines)


def as_running_text(text: str) -> str:
    """On one line, with a full stop after each heading or item that ended in mid-air."""
    lines = split_lines(unwrapped(text))
    for index, (line, following) in enumerate(pairwise(lines)):
        if not (ends_sentence(line) or line.endswith((",", ";", ":")) or following[0].islower()):
            lines[index] += "."
    return " ".join(lines)


def one_sentence_a_line(text: str) -> str:
    return "\n".join(split_sentences(" ".join(text.split())))


def sentences_and_items(text: str) -> Iterator[str]:
    """For text whose lines mean something. An item of a list keeps its mark and its depth."""
    for line in filter(str.strip, text.splitlines()):
        yield from [line.rstrip()] if _LIST_MARK.match(line) else split_sentences(line)


def sentences_as_summary(document: str, spans: Iterable[Mapping[str, int]]) -> str:
    return "\n".join(" ".join(document[span["start"] : span["end"]].split()) for span in spans)
