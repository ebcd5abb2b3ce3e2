"""HTML as parts. Pages, Markdown, Word files and e-mails all pass through here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import TypeAlias

from lxml import etree

from pipeline_steps.corpus.documents.outline import Kind, Part, UnreadableError, tidy
from pipeline_steps.corpus.documents.tables import table_parts
from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, MAX_MARKUP_PIECES, TooLongError

Element: TypeAlias = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = (
    *HEADINGS,
    *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div"),
    *("dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main"),
    *("menu", "nav", "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
)
# Not `head`: where a page leaves out <body>, the parser may put its content there.
_NOT_SHOWN = {"script", "style", "template", "svg", "iframe", "noframes", "video", "audio", "annotation"}
_HIDDEN_STYLE = re.compile(r"(?<![\w-])display\s*:\s*none", re.IGNORECASE)
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_NOTE_NUMBER = re.compile(r"\[?\d{1,3}\]?|\[\w\]")
_LONGEST_CELL = 1000  # characters; a table with a longer one lays out a page
_LONGEST_HIDDEN = 200
_WIDEST_SPAN = 100


def parse_html(html: str) -> Element:
    if html.count("<") > MAX_MARKUP_PIECES:
        raise TooLongError
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(html.replace("\f", " ").encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        cause = fatal[0].message.partition(",")[0].strip()
        raise UnreadableError(f"the HTML cannot be read to its end ({cause}). Save it as plain text")
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings()))  # what follows </html>
    for element in list(root.iter(*_NOT_SHOWN)):
        remove(element)
    walk = etree.iterwalk(root, ("start",))
    hidden = []
    for _, element in walk:
        if element.get("hidden") not in (None, "until-found") or _HIDDEN_STYLE.search(element.get("style", "")):
            hidden.append(element)
            if not holds_content(element):
                walk.skip_subtree()
    for element in filterfalse(_is_revealed, hidden):
        remove(element)
    return root


def remove(element: Element) -> None:
    element.clear(keep_tail=True)


def text_of(element: Element) -> str:
    return tidy(" ".join(element.itertext()))


def holds_content(element: Element) -> bool:
    return next(element.iter("body", "main", "article", "h1"), None) is not None


def html_parts(root: Element, marks: bool) -> list[Part]:
    """With `marks`, a footnote's number stays, as [1]."""
    return _Walk(marks).read(root)


def _is_revealed(hidden: Element) -> bool:
    """A folded panel or a closed tab is content, as is a long text that a script shows later."""
    is_panel = hidden.get("role") in ("tabpanel", "region") or bool(hidden.get("aria-labelledby"))
    return is_panel or holds_content(hidden) or len(text_of(hidden)) > _LONGEST_HIDDEN


@dataclass
class _Walk:
    marks: bool
    parts: list[Part] = field(default_factory=list)
    words: list[str] = field(default_factory=list)  # of the part that is being read
    # How text is written inside each open element, the innermost last.
    styles: list[Part] = field(default_factory=lambda: [Part("prose")])
    counts: list[int | None] = field(default_factory=list)  # the last number of each open list
    item_started: bool = False
    table_size: int = 0  # of all tables so far, in cells and characters

    def read(self, root: Element) -> list[Part]:
        walk = etree.iterwalk(root, ("start", "end"))
        for event, element in walk:
            if event == "end":
                self._close(element)
                self._add(None if element is root else element.tail)
            elif self._open(element):
                self._add(element.text)
            else:
                walk.skip_subtree()
        self._end_part()
        return self.parts

    def _open(self, element: Element) -> bool:
        """Whether what it holds is still to be read."""
        tag = element.tag
        if tag in BLOCKS:
            self._end_part()
            self.styles.append(self._style(element))
        if tag == "br":
            self.words.append("\n")
        elif tag in ("del", "s", "strike"):
            self.words.append("(struck out: ")
        elif tag == "sup" and len(element) < 4:
            self.words.append(self._raised(element))
            return False
        elif tag == "table" and _holds_data(element):
            self._read_table(element)
            return False
        return tag != "title"

    def _close(self, element: Element) -> None:
        if element.tag in BLOCKS:
            self._end_part()
            self.styles.pop()
        if element.tag in ("ol", "ul"):
            self.counts.pop()
        elif element.tag in ("del", "s", "strike"):
            self.words.append(")")

    def _style(self, element: Element) -> Part:
        tag, outer = element.tag, self.styles[-1]
        if tag in ("ol", "ul"):
            self.counts.append(_number(element, "start") - 1 if tag == "ol" else None)
        elif tag == "li":
            if self.counts and self.counts[-1] is not None:
                self.counts[-1] += 1
            self.item_started = False
            return Part("item", "", max(len(self.counts), 1), self.counts[-1] if self.counts else None, outer.quoted)
        elif tag == "blockquote":
            return Part("prose", quoted=outer.quoted + 1)
        elif tag in HEADINGS or tag == "pre":
            kind: Kind = "code" if tag == "pre" else "heading"
            return Part(kind, depth=0 if tag == "pre" else int(tag[1]), quoted=outer.quoted)
        return outer

    def _add(self, text: str | None) -> None:
        if text:
            self.words.append(text if self.styles[-1].kind == "code" else text.replace("\n", " "))

    def _end_part(self) -> None:
        text, style, self.words = "".join(self.words), self.styles[-1], []
        if not text.strip():
            return
        if style.kind == "code":
            self.parts.append(replace(style, text=text.strip("\n").rstrip()))
            return
        for paragraph in filter(None, map(str.strip, "\n".join(map(tidy, text.split("\n"))).split("\n\n"))):
            # An item's later paragraphs get no bullet of their own.
            later = style.kind == "item" and self.item_started
            self.parts.append(replace(Part("prose", quoted=style.quoted) if later else style, text=paragraph))
            self.item_started = True

    def _raised(self, element: Element) -> str:
        """Read in line, 10<sup>6</sup> would be 106."""
        text = "".join(element.itertext()).strip()
        linked = element.find(".//a") is not None or element.getparent().tag == "a"
        if _NOTE_NUMBER.fullmatch(text) and (linked or text.startswith("[")):
            return f"[{text.strip('[]')}]" if self.marks else ""
        return text.translate(_RAISED) if re.fullmatch(r"[+−-]?\d+", text) else "".join(element.itertext())

    def _read_table(self, table: Element) -> None:
        quoted = self.styles[-1].quoted
        self.parts += [Part("prose", self._cell(caption), quoted=quoted) for caption in table.iter("caption")]
        rows = [row for row in table.iter("tr") if _cells_of(row)]
        is_header = (
            row.getparent().tag == "thead" or all(cell.tag == "th" or not text_of(cell) for cell in _cells_of(row))
            for row in rows
        )
        headers = next((place for place, header in enumerate(is_header) if not header), 1)
        headers = headers or int(_is_bold(rows[0]) and not _is_bold(rows[1]))
        self.parts += table_parts(list(self._grid(rows, headers)), headers, quoted)

    def _grid(self, rows: list[Element], headers: int) -> Iterator[list[str]]:
        """A merged cell stands in every row that it spans, and a merged name over every column."""
        above: dict[int, tuple[str, int]] = {}  # by column: a text, and the last row that it reaches
        width = 0
        for number, row in enumerate(rows):
            above = {column: held for column, held in above.items() if held[1] >= number}
            column = 0
            for cell in _cells_of(row):
                text = self._cell(cell)
                for spanned in range(min(_number(cell, "colspan"), _WIDEST_SPAN) or 1):
                    while column in above:
                        column += 1
                    shown = text if not spanned or number < headers else ""
                    above[column] = shown, number + _number(cell, "rowspan") - 1
                if column > MAX_DOCUMENT_CHARACTERS:
                    raise TooLongError
            width = max(width, max(above) + 1)
            self.table_size += width + sum(len(text) for text, _ in above.values())
            if self.table_size > MAX_DOCUMENT_CHARACTERS:
                raise TooLongError
            yield [above.get(column, ("",))[0] for column in range(max(above) + 1)]

    def _cell(self, cell: Element) -> str:
        texts = [tidy(part.text) for part in html_parts(cell, self.marks)]
        return " ".join([*(f"{text}," if text[-1:].isalnum() else text for text in texts[:-1]), *texts[-1:]])


def _holds_data(table: Element) -> bool:
    """Tables also lay out pages and e-mails. Those are read cell after cell, as is one with text outside its cells."""
    if table.get("role") == "presentation" or next(table.iterdescendants("table", *HEADINGS), None) is not None:
        return False
    rows = [_cells_of(row) for row in table.iter("tr")]
    sizes = [_size(cell) for row in rows for cell in row]
    is_grid = len(rows) > 1 and max(map(len, rows)) > 1 and max(sizes) <= _LONGEST_CELL
    return is_grid and sum(sizes) + sum(map(_size, table.iter("caption"))) == _size(table)


def _is_bold(row: Element) -> bool:
    return 0 < _size(row) <= sum(map(_size, row.iter("b", "strong")))


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _cells_of(row: Element) -> list[Element]:
    return list(row.iterchildren("td", "th"))


def _number(element: Element, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else 1
