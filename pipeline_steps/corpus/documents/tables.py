"""From a grid of cells to a header and rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pipeline_steps.corpus.documents.outline import Part

_PERIOD = re.compile(r"\b(?:FY ?)?(?:19|20)\d\d\b|\b[QH][1-4]\b")


def table_parts(grid: Sequence[Sequence[str]], headers: int = 0, quoted: int = 0) -> Iterator[Part]:
    """`headers` is how many rows the file itself marks as such."""
    headers = headers or int(_opens_with_names(grid))
    names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip_longest(*grid[:headers], fillvalue="")]
    rows = [row for row in grid[headers:] if any(row)]
    width = max(map(len, grid), default=0)
    if not headers or not rows:
        for row in filter(any, grid):
            first, *rest = filter(None, row)
            yield Part("prose", f"{first.rstrip(':')}: {'; '.join(rest)}" if rest else first, quoted=quoted)
        return
    for place, row in enumerate([names, *rows]):
        yield Part("row" if place else "header", cells=[*row, *[""] * (width - len(row))], quoted=quoted)


def _opens_with_names(grid: Sequence[Sequence[str]]) -> bool:
    """Names hold no figures, and stand over a column of them. A wrong guess would pair cells that do not belong."""
    if len(grid) < 2 or any(_has_figure(_PERIOD.sub("", cell)) or cell.endswith(":") for cell in grid[0]):
        return False
    if len(grid) == len(grid[0]) == 2:  # as likely two labels with their values
        return False
    columns = list(zip_longest(*grid[1:], fillvalue=""))[1:]
    return any(any(column) and all(map(_has_figure, filter(None, column))) for column in columns)


def _has_figure(cell: str) -> bool:
    return any(map(str.isdigit, cell))
