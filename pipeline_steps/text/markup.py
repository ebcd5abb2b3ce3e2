"""Text without Markdown's inline marks, which still knows where each of its characters came from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt

from pipeline_steps.text.sentences import Span

# Without these rules every word of a text is in a token, as it was written.
PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference", "entity", "image"])
_INLINE = MarkdownIt("zero").enable(["emphasis", "link", "escape", "backticks"]).disable("text_join")
_MAY_BE_MARKED = re.compile(r"[*_\\]|\]\(")
_LINK_TARGET = re.compile(r"\]\((?:[^()]|\([^()]{0,200}\)){0,2000}\)")
_REFERENCE = r"(?:\^|source |doc(?:ument)? )?\d{1,3}"
_CITATION = re.compile(
    rf" ?(?:\[{_REFERENCE}(?: ?[,;–-] ?{_REFERENCE}){{0,20}}\](?:\([^()\s]{{1,500}}\))?"
    r"|【[^【】]{1,80}】"
    r"|\((?:source: |see )?(?:\[[^\[\]]{1,200}\]\([^()\s]{1,500}\)[,;]? ?){1,10}\))",
    re.IGNORECASE,
)
_CLOSING = re.compile(rf"(?:[*_]|{_LINK_TARGET.pattern}|{_CITATION.pattern})+", re.IGNORECASE)


@dataclass(frozen=True)
class Excerpt:
    text: str
    offsets: Sequence[int]  # of each character, in the source

    def __getitem__(self, part: slice) -> "Excerpt":
        return Excerpt(self.text[part], self.offsets[part])

    def place(self, start: int = 0, end: int = 0) -> Span:
        """Where a part, or the whole, lies in the source."""
        return Span(self.offsets[start], self.offsets[end - 1] + 1)

    def only(self, parts: Iterable[tuple[int, int]]) -> "Excerpt":
        kept = [self[start:end] for start, end in parts]
        return Excerpt("".join(part.text for part in kept), [offset for part in kept for offset in part.offsets])


def whole(text: str) -> Excerpt:
    return Excerpt(text, range(len(text)))


def without_markup(marked: Excerpt) -> Excerpt:
    """Without emphasis, link targets and citations such as [1]."""
    if cited := [edge for found in _CITATION.finditer(marked.text) for edge in found.span()]:
        edges = [0, *cited, len(marked.text)]
        marked = marked.only(zip(edges[::2], edges[1::2], strict=True))
    return marked.only(_visible(marked.text)) if _MAY_BE_MARKED.search(marked.text) else marked


def with_marks(source: str, span: Span) -> Span:
    """Widened over the marks that touch it, so that to cut it out leaves none behind."""
    start = span.start
    while start and source[start - 1] in "*_[\\":
        start -= 1
    closing = _CLOSING.match(source, span.end)
    return Span(start, closing.end() if closing else span.end)


def _visible(text: str) -> Iterator[tuple[int, int]]:
    """The parser gives no offsets, so its tokens are followed through the text."""
    at = 0
    for token in _INLINE.parseInline(text)[0].children or ():
        start = at
        if token.type == "link_open":
            at += 1
        elif token.type == "link_close":
            target = _LINK_TARGET.match(text, at)
            if not target:
                break
            at = target.end()
        elif token.type == "code_inline":
            at = text.index(token.markup, at + len(token.markup) + len(token.content)) + len(token.markup)
            yield start, at
        elif token.type == "text_special":
            at += len(token.markup)
            yield at - len(token.content), at
        elif token.nesting:
            at += len(token.markup)
            if _within_a_word(text, start, at):  # 5*3*2 is not 532
                yield start, at
        else:
            at += len(token.content)
            yield start, at
    yield at, len(text)


def _within_a_word(text: str, start: int, end: int) -> bool:
    return start > 0 and text[start - 1].isalnum() and text[end : end + 1].isalnum()
