"""Formats without columns: text files, CNN/DM stories, XSum files and line-aligned pairs."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from pipeline_steps.corpus.columns import RawRow
from pipeline_steps.corpus.sources import InputFile
from pipeline_steps.corpus.streams import open_bytes, split_lines, text_blocks
from pipeline_steps.errors import UserError

_HIGHLIGHT = re.compile(r"^[ \t]*@highlight[ \t]*$", re.MULTILINE)
# The authors' download script writes [XSUM], and the archive that they share has [SN].
_XSUM_PART = re.compile(r"\[(?:SN|XSUM)\]([A-Z-]+)\[(?:SN|XSUM)\]")


def parse_text(text: str, file: InputFile) -> RawRow:
    return RawRow(None, {"id": file.name, "document": text.strip()}, text)


def parse_story(text: str, file: InputFile) -> RawRow:
    document, *highlights = (part.strip() for part in _HIGHLIGHT.split(text))
    return RawRow(None, {"id": file.name, "document": document, **_gold(highlights)}, text)


def parse_xsum(text: str, file: InputFile) -> RawRow:
    _, *pieces = (piece.strip() for piece in _XSUM_PART.split(text))
    parts = dict(zip(pieces[::2], pieces[1::2], strict=True))
    if "RESTBODY" not in parts:
        return RawRow(None, {"id": file.name}, text, "no [SN]RESTBODY[SN] line, which an XSum file has")
    summary = parts.get("FIRST-SENTENCE") or parts.get("INTRODUCTION")
    return RawRow(None, {"id": file.name, "document": parts["RESTBODY"], **_gold(summary)}, text)


def read_aligned(blocks: Iterable[str], file: InputFile, target: InputFile | None) -> Iterator[RawRow]:
    """A document a line, and its summary on the same line of `target`."""
    documents = _lines(blocks, file)
    if target is None:
        yield from (RawRow(n, {"document": line}, line) for n, line in enumerate(documents, 1) if line.strip())
        return
    for number, pair in enumerate(zip_longest(documents, _lines_of(target)), 1):
        if not any(line and line.strip() for line in pair):
            continue
        if None in pair:
            shorter, longer = (file, target) if pair[0] is None else (target, file)
            raise UserError(
                f"{shorter} ends after line {number - 1:,} and {longer} goes on, so they are not aligned. "
                "Give each document and each summary exactly one line."
            )
        yield RawRow(number, {"document": pair[0], **_gold(pair[1])}, pair)


def _gold(summary: object) -> dict[str, object]:
    """A corpus's summary is what `score` asks for as the reference."""
    return {"summary": summary, "reference": summary}


def _lines(blocks: Iterable[str], file: InputFile) -> Iterator[str]:
    # A lone carriage return ends no line here: CNN/DM has them inside articles.
    return (line.rstrip("\r") for line in split_lines(blocks, file))


def _lines_of(file: InputFile) -> Iterator[str]:
    with open_bytes(file) as stream:
        yield from _lines(text_blocks(stream, file), file)
