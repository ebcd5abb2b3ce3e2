"""A text's lines as Markdown sees them: headings, list items, table rows, code and prose."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from pipeline_steps.text.markup import PARSER, Excerpt, whole, without_markup

Kind = Literal["heading", "prose", "item", "header", "row", "code"]

BOLD_LEVEL = 7  # a line in bold is a heading below all others
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_OTHER_BULLET = re.compile(r"(?<![^\r\n])([ \t]*)[•◦▪●‣·–](?=[ \t])")
_ALL_BOLD = re.compile(r"(\*\*|__)[^*_]*[^*_.!?]\1:?")
# Chat models wrap whole answers so.
_ALL_FENCED = re.compile(r"\s*```(?:markdown|md|text)?(\r?\n(?:(?!```).)*)```\s*", re.DOTALL)
_CELL_BORDER = re.compile(r"(?<!\\)\|")


@dataclass(frozen=True)
class Block:
    kind: Kind
    content: Excerpt  # with its line breaks and inline marks
    depth: int = 0  # a heading's level, or how many lists it is in
    quoted: int = 0  # how many block quotes it is in
    cells: Sequence[str] = ()


def read_blocks(text: str) -> Iterator[Block]:
    """Every line that holds a word is in one block."""
    if found := _ALL_FENCED.fullmatch(text):
        text = " " * found.start(1) + found[1]
    source = whole(_OTHER_BULLET.sub(r"\1-", text).replace("\0", " ").replace("\ufeff", " "))
    lines = [source[slice(*line.span(1))] for line in _LINE.finditer(source.text)]
    tokens: list[Token] = []
    PARSER.block.parse("\n".join(line.text for line in lines), PARSER, {}, tokens)
    inside: Counter[str] = Counter()
    read = 0
    for number, token in enumerate(tokens):
        inside[token.tag] += token.nesting
        if token.map and token.type in ("heading_open", "paragraph_open", "tr_open", "fence"):
            first, last = token.map
            yield from _passed_over(lines[read:first])
            read, own = last, lines[first:last]
            if token.type == "fence":
                yield Block("code", _located(token.content, own[1:]))
            elif token.type == "tr_open":
                cells = _CELL_BORDER.split(own[0].text.strip().removeprefix("|").removesuffix("|"))
                yield _row("header" if inside["thead"] else "row", own[0], cells)
            elif token.type == "heading_open":
                yield Block("heading", _located(tokens[number + 1].content, own), int(token.tag[1]))
            else:
                yield from _paragraph(tokens[number + 1].content, own, inside["li"], inside["blockquote"])
    yield from _passed_over(lines[read:])


def _passed_over(lines: Sequence[Excerpt]) -> Iterator[Block]:
    """The parser gives up on what is nested very deeply."""
    return (Block("prose", line) for line in lines if any(map(str.isalpha, line.text)))


def _paragraph(content: str, lines: Sequence[Excerpt], lists: int, quoted: int) -> Iterator[Block]:
    texts = content.split("\n")
    start = 0
    if lists:
        # Markdown lets an item run on without indentation, but in notes such a line is a new thought.
        start = next((n for n, line in enumerate(lines) if n and line.text[:1].isupper()), len(lines))
        yield Block("item", _located("\n".join(texts[:start]), lines), lists, quoted)
    elif _is_tab_table(texts):
        yield from (_row("row" if n else "header", line, line.text.split("\t")) for n, line in enumerate(lines))
        return
    for end, text in enumerate([*texts[start:], None], start):
        if text is None or _ALL_BOLD.fullmatch(text.strip()):
            if start < end:
                yield Block("prose", _located("\n".join(texts[start:end]), lines[start:end]), 0, quoted)
            if text:
                yield Block("heading", _located(text, lines[end : end + 1]), BOLD_LEVEL, quoted)
            start = end + 1


def _is_tab_table(lines: Sequence[str]) -> bool:
    """As pasted from a spreadsheet. A tab after a colon only sets off a label."""
    tabs = {line.strip().count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and tabs != {0} and ":\t" not in lines[0]


def _row(kind: Kind, line: Excerpt, cells: Sequence[str]) -> Block:
    return Block(kind, line, cells=[without_markup(whole(cell)).text.strip() for cell in cells])


def _located(content: str, lines: Sequence[Excerpt]) -> Excerpt:
    """A block's content is its lines, less the marks of the lists and quotes around it."""
    texts, offsets = [], []
    for text, line in zip(map(str.strip, content.split("\n")), lines, strict=False):
        if text and (start := line.text.rfind(text)) >= 0:
            texts.append(text)
            offsets += [*line.offsets[start : start + len(text)], line.offsets[start + len(text) - 1] + 1]
    return Excerpt("\n".join(texts), offsets[:-1])
