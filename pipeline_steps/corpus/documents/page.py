"""Web pages, without what stands around their content. Whatever is in doubt stays."""

import re
from typing import NamedTuple

from pipeline_steps.corpus.documents.decoding import decoded
from pipeline_steps.corpus.documents.html_parts import (
    BLOCKS,
    HEADINGS,
    Element,
    holds_content,
    html_parts,
    parse_html,
    remove,
    text_of,
)
from pipeline_steps.corpus.documents.outline import Part

_CHARSET = re.compile(rb"""<(?:meta|\?xml)[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?(?!utf-?16)([\w-]+)""", re.I)
_MARGIN_TAGS = {"nav", "aside", "footer", "menu", "dialog"}
_MARGIN_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "dialog", "alertdialog"}
_MARGIN_NAME = re.compile(
    r"(?<![a-z])(?:nav(?:bar|igation)?|menu|breadcrumbs?|sidebar|footer|share|sharing|social|related|skip|toc"
    r"|newsletter|subscribe|advert(?:isement)?|ads?)(?![a-z])"
)
_BANNER_NAME = re.compile(r"cookie|consent|gdpr|onetrust")
_BANNER_KIND = re.compile(r"banner|notice|bar\b|popup|consent")
_ABOUT_COOKIES = re.compile(r"\b(?:uses?|using|accept|allow|store|set)\b[^.]{0,60}\bcookies\b", re.IGNORECASE)
_LONGEST_BANNER = 1500
_COPYRIGHT = re.compile(r"(?:©|copyright ?(?:©|\(c\)|\d{4}(?![\w,]))|\(c\) ?\d{4})", re.IGNORECASE)
_LONGEST_NOTICE = 120
_DEEPEST_MARGIN = 60  # a page that nests deeper has left its tags open, so they say nothing of its layout


def read_page(data: bytes, marks: bool) -> list[Part]:
    declared = _CHARSET.search(data[:4096])
    html = decoded(data, declared[1].decode() if declared else None)
    root = parse_html(html)
    title = next(map(text_of, root.iter("title")), "")
    _remove_margins(root, _Place(len(text_of(root))))
    parts = html_parts(root, marks) or html_parts(parse_html(html), marks)
    has_title = any(part.kind == "heading" and (part.depth == 1 or part.text in title) for part in parts)
    return [Part("heading", title, 1), *parts] if parts and title and not has_title else parts


class _Place(NamedTuple):
    page_length: int
    in_margin: bool = False
    in_content: bool = False
    depth: int = 0


def _remove_margins(element: Element, outer: _Place) -> None:
    """A margin loses its links and notices. Its own sentences, such as a footnote or a key fact, stay."""
    in_content = outer.in_content or element.tag in ("main", "article")
    in_margin = element.tag != "main" and (outer.in_margin or _is_margin(element, outer))
    place = _Place(outer.page_length, in_margin, in_content, outer.depth + 1)
    may_go = element.tag != "html" and not holds_content(element)
    if may_go and (_is_control(element, in_margin) or _is_cookie_banner(element)):
        remove(element)
        return
    if place.depth < _DEEPEST_MARGIN:
        for child in element:
            _remove_margins(child, place)
    if may_go and element.tag in BLOCKS and element.tag not in ("td", "th", "pre") and _is_clutter(element, place):
        remove(element)


def _is_margin(element: Element, place: _Place) -> bool:
    if element.tag in _MARGIN_TAGS or element.get("role") in _MARGIN_ROLES:
        return True
    if element.tag == "header":
        return not place.in_content
    # A wrapper's name, as in <div class="with-sidebar">, says nothing of what it wraps.
    named = _MARGIN_NAME.search(_names(element))
    return bool(named) and not holds_content(element) and len(text_of(element)) < place.page_length / 2


def _is_control(element: Element, in_margin: bool) -> bool:
    if element.tag in ("button", "select"):
        # The title over a folded answer is often a button.
        is_title = element.get("aria-expanded") or next(element.iterancestors(*HEADINGS, "td"), None) is not None
        return in_margin or not is_title
    if element.tag == "noscript":
        return len(text := text_of(element)) < 2 * _LONGEST_NOTICE and "javascript" in text.lower()
    if element.tag == "a" and element.get("href", "").startswith("#"):
        return (text := text_of(element)) in ("¶", "#") or text.startswith("Skip to")
    return False


def _is_clutter(element: Element, place: _Place) -> bool:
    """What it holds has been cleared already."""
    if any(map(_has_text, element.iterdescendants(*BLOCKS))):
        return place.in_margin and _only_a_heading_is_left(element)
    text = text_of(element)
    is_notice = _COPYRIGHT.match(text) or (place.in_margin and text.lower().rstrip(".").endswith("rights reserved"))
    if is_notice and len(text) <= _LONGEST_NOTICE and (place.in_margin or not place.in_content):
        return True
    return place.in_margin and _is_mostly_links(element, text)


def _is_cookie_banner(element: Element) -> bool:
    """It asks for consent, unlike a recipe or a section of a privacy policy."""
    names = _names(element)
    if not _BANNER_NAME.search(names) and element.get("role") not in ("dialog", "alertdialog"):
        return False
    asks = _BANNER_KIND.search(names) or next(element.iter("button", "input"), None) is not None
    asks = asks or any(text_of(link).lower().startswith(("accept", "ok", "got it")) for link in element.iter("a"))
    return bool(asks and len(text := text_of(element)) <= _LONGEST_BANNER and _ABOUT_COOKIES.search(text))


def _is_mostly_links(element: Element, text: str) -> bool:
    if next(element.iterancestors("a"), None) is not None:
        return True
    linked = sum(_letters(text_of(link)) for link in element.iter("a", "button", "label"))
    return linked > 0 and linked >= 0.7 * _letters(text)


def _only_a_heading_is_left(element: Element) -> bool:
    """As "Related stories" is, without its links."""
    headings = " ".join(text_of(heading) for heading in element.iterchildren(*HEADINGS[1:]))
    emptied = any(child.tag in BLOCKS and not _has_text(child) for child in element)
    return emptied and bool(headings) and headings == text_of(element)


def _has_text(element: Element) -> bool:
    return any(map(str.strip, element.itertext()))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _names(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".lower()
