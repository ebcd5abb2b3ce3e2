"""Markdown files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pipeline_steps.corpus.documents.html_parts import html_parts, parse_html
from pipeline_steps.corpus.documents.outline import Part
from pipeline_steps.corpus.documents.wrapping import rejoined

_FRONT_MATTER = re.compile(r"---[ \t]*\n(\w[\w-]*:.*\n(?:.+\n)*?)---[ \t]*\n")
_INLINE_TAG = re.compile(
    r"<!--|</?(?:a|b|br|code|del|details|div|em|font|i|img|kbd|li|mark|ol|p|small|span|strong|sub|summary|sup|u|ul)\b(?!-)",
    re.IGNORECASE,
)


def read_markdown(text: str) -> list[Part]:
    """Front matter goes to the end, since summarizers favour what they read first."""
    text = text.replace("\xa0", " ")  # Markdown knows no heading or bullet before a no-break space
    front = _FRONT_MATTER.match(text)
    parser = MarkdownIt("js-default", {"html": True, "breaks": True})
    parser.add_render_rule("html_inline", _tag_or_text)
    html = parser.render(text[front.end() :] if front else text)
    parts = html_parts(parse_html(html), marks=False)
    parts = [replace(part, text=rejoined(part.text)) if part.kind in ("prose", "item") else part for part in parts]
    return [*parts, Part("prose", front[1].strip())] if front else parts


def _tag_or_text(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A placeholder such as <name> is text."""
    content = tokens[index].content
    return content if _INLINE_TAG.match(content) else escape(content)
