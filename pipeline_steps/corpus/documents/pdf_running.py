"""A PDF's running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pipeline_steps.corpus.documents.pdf_lines import Line

# A number that merely rises with the pages, as in "Day 2", is not set off like this.
_PAGE_NUMBER = re.compile(
    r"(?:(?:^|\t| [|·•–—-] )[-– ]{0,2}|\bpage )(\d{1,4})(?: ?(?:of|/) ?\d{1,4})?(?:[-– ]{0,2}$|\t| [|·•–—-] )",
    re.IGNORECASE,
)
_EDGE_LINES = 3


def without_running_lines(pages: list[list[Line]], heading_size: float) -> tuple[list[list[Line]], list[str]]:
    """The pages without them, and what they say. Such a line stands apart, at one place on many pages."""
    found: dict[tuple[int, str, int | None], dict[int, Line]] = defaultdict(dict)
    for number, page in enumerate(pages, 1):
        for line in _edge_lines(page):
            if line.size < heading_size:
                for text, first_page in _readings(line.text, number):
                    found[round(line.baseline / 3), text, first_page][number] = line
    dropped: set[tuple[int, Line]] = set()
    texts = []
    for (_, text, first_page), lines in found.items():
        needed = max(2, 0.4 * len(pages)) if first_page is None else 2
        says_so = first_page is not None and any("page " in line.text.lower() for line in lines.values())
        if len(lines) >= needed or (says_so and not text):
            dropped.update(lines.items())
            texts.append(text)
    kept = [[line for line in page if (number, line) not in dropped] for number, page in enumerate(pages, 1)]
    return kept, list(filter(None, dict.fromkeys(texts)))


def _edge_lines(page: list[Line]) -> Iterator[Line]:
    ordered = sorted(page, key=lambda line: line.baseline)
    for edge in (ordered[: _EDGE_LINES + 1], ordered[: -_EDGE_LINES - 2 : -1]):
        for count, (one, other) in enumerate(pairwise(edge), 1):
            if one.text.count("\t") == other.text.count("\t") > 0:  # rows of a table
                break
            if abs(one.baseline - other.baseline) > 1.8 * one.size:
                yield from edge[:count]
                break


def _readings(text: str, page: int) -> Iterator[tuple[str, int | None]]:
    """The line as it is, and without each number that may count pages, with where that count would start."""
    yield text, None
    for number in _PAGE_NUMBER.finditer(text):
        yield f"{text[: number.start()]} {text[number.end() :]}".strip(" ,|·•–—-\t"), int(number[1]) - page
