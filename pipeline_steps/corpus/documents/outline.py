"""What every kind of document is read into, and the two ways to write that as text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, TooLongError

Kind = Literal["heading", "prose", "item", "code", "header", "row"]

# Soft hyphens, and the zero-width characters that pad newsletters.
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u034f\u200b\u2060\ufeff]|(?<!\S)\u200c")
_KEPT_TOGETHER = {("item", "item"), ("header", "row"), ("row", "row")}


class UnreadableError(Exception):
    """A file that gives no text. The message says why, and what to do."""


@dataclass(frozen=True)
class Part:
    kind: Kind
    text: str = ""
    depth: int = 0  # a heading's level, or how many lists an item is in
    number: int | None = None  # of an item in a numbered list
    quoted: int = 0  # how many quotations it is in
    cells: Sequence[str] = ()


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def as_text(parts: Iterable[Part], *, marks: bool, quotes: bool) -> str:
    """With `marks`, headings, lists and tables are Markdown. Without, there is nothing but words to copy."""
    pieces: list[str] = []
    previous, length = None, 0
    for part, text in _marked(parts) if marks else _plain(parts):
        if previous:
            together = (previous.kind, part.kind) in _KEPT_TOGETHER and previous.quoted == part.quoted
            pieces.append("\n" if together else "\n\n")
        lead = "> " * part.quoted if quotes else ""
        length += len(text) + len(lead) * (text.count("\n") + 1)
        if length > MAX_DOCUMENT_CHARACTERS:
            raise TooLongError
        pieces.append(lead + text.replace("\n", "\n" + lead))
        previous = part
    return "".join(pieces)


def _marked(parts: Iterable[Part]) -> Iterator[tuple[Part, str]]:
    margins: list[int] = []  # where the text of each open item starts
    for part in parts:
        text = part.text
        del margins[part.depth - 1 if part.kind == "item" else 0 :]
        if part.kind == "heading":
            text = f"{'#' * part.depth} {tidy(text)}"
        elif part.kind == "item":
            bullet = " " * (margins[-1] if margins else 0) + ("- " if part.number is None else f"{part.number}. ")
            margins.append(len(bullet))
            text = bullet + text.replace("\n", "\n" + " " * len(bullet))
        elif part.kind == "code":
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            text = f"{fence}\n{text}\n{fence}"
        elif part.cells:
            text = "| " + " | ".join(cell.replace("|", r"\|") for cell in part.cells) + " |"
            text += "\n|" + "---|" * len(part.cells) if part.kind == "header" else ""
        yield part, text


def _plain(parts: Iterable[Part]) -> Iterator[tuple[Part, str]]:
    """Each cell follows its column's name, so that a row can be read alone."""
    names: Sequence[str] = ()
    for part in parts:
        if part.kind == "header":
            names = part.cells
        elif part.kind == "row":
            pairs = list(zip(names, part.cells, strict=True))
            yield part, "; ".join(f"{name.rstrip(':')}: {cell}" if name else cell for name, cell in pairs if cell)
        else:
            yield part, part.text
