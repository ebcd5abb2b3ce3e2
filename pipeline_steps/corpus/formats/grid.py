"""What CSV files and spreadsheets share: a header somewhere near the top, then rows of cells."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pipeline_steps.corpus.columns import Columns, RawRow, count_known, match_header
from pipeline_steps.text.words import counted

# How far down a title and notes may push the header.
HEADER_SEARCH_ROWS = 30


class Header(NamedTuple):
    known: int  # how many of the wanted columns it names
    position: int
    names: list[str]

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Of rows that name as many columns, a title is one cell, and the header precedes the data."""
        return self.known, sum(map(bool, self.names)) > 1, -self.position


def find_header(rows: Sequence[Sequence[Any]], columns: Columns) -> Header:
    texts = (["" if cell is None else str(cell) for cell in cells] for cells in rows)
    options = [
        Header(count_known(columns, names), position, names)
        for position, names in enumerate(texts)
        if not is_blank(names)
    ]
    return max(options, key=lambda header: header.rank, default=Header(0, len(rows), []))


def is_blank(cells: Sequence[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def rows_under(
    header: Header, rows: Iterable[tuple[int, Sequence[Any]] | RawRow], where: str, columns: Columns
) -> Iterator[RawRow]:
    """Pick each numbered row's values. A `RawRow` is one that its parser has already found wanting."""
    positions = match_header(columns, header.names, where) if header.names else {}
    width, needed = len(header.names), max(positions.values(), default=0) + 1
    for row in rows:
        if isinstance(row, RawRow):
            yield row
            continue
        number, cells = row
        # Files joined end to end repeat their header.
        if is_blank(cells) or (cells[1:] == header.names[1:] and count_known(columns, cells) > 1):
            continue
        if len(cells) < needed or not is_blank(cells[width:]):
            problem = f"{counted(len(cells), 'cell')} where the header has {width}"
            yield RawRow(number, {}, cells, f"{problem} (a text with separators or line breaks needs quotes)")
        else:
            yield RawRow(number, {role: cells[index] for role, index in positions.items()}, cells)
