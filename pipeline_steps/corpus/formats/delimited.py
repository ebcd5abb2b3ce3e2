"""CSV and TSV. The separator is the one under which a row names the columns."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from pipeline_steps.corpus.columns import Columns, RawRow
from pipeline_steps.corpus.formats.grid import HEADER_SEARCH_ROWS, Header, find_header, rows_under
from pipeline_steps.corpus.limits import MAX_ROW_CHARACTERS, too_long
from pipeline_steps.corpus.sources import InputFile, suffix_of
from pipeline_steps.corpus.streams import split_lines
from pipeline_steps.errors import UserError

SEPARATORS = ",\t;|"
_HEADER_CHARACTERS = 100_000

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))


def read_delimited(blocks: Iterable[str], file: InputFile, columns: Columns) -> Iterator[RawRow]:
    lines = split_lines(blocks, file)
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    # With one column no separator shows, and the suffix decides.
    separator, header = sniff_header(head, columns, ("\t" if suffix_of(file.path) == ".tsv" else "") + SEPARATORS)
    padded = bool(header.names[1:]) and all(cell.startswith(" ") for cell in head[header.position].split(separator)[1:])
    records = _records(chain(head[header.position + 1 :], lines), header, separator, padded, file)
    return rows_under(header, records, str(file), columns)


def sniff_header(lines: list[str], columns: Columns, separators: str = SEPARATORS) -> tuple[str, Header]:
    def header_under(separator: str) -> Header:
        starts = ([line[:_HEADER_CHARACTERS]] for line in lines)
        rows = [next(csv.reader(start, delimiter=separator, skipinitialspace=True), []) for start in starts]
        return find_header(rows, columns)

    options = [(separator, header_under(separator)) for separator in separators]
    return max(options, key=lambda option: (option[1].rank, len(option[1].names)))


def _records(
    lines: Iterator[str], header: Header, separator: str, padded: bool, file: InputFile
) -> Iterator[tuple[int, list[str]] | RawRow]:
    """Rows numbered as a spreadsheet shows them: a quoted line break starts no new row."""
    taken: list[str] = []
    put_back: deque[str] = deque()

    def is_bare_row(line: str) -> bool:
        """Many TSV files quote nothing, though a text may begin with a quotation mark."""
        return separator == "\t" and line.count("\t") == len(header.names) - 1

    def feed() -> Iterator[str]:
        length = 0
        while (line := put_back.popleft() if put_back else next(lines, None)) is not None:
            length = (length if taken else 0) + len(line) + 1
            taken.append(line)
            if length > MAX_ROW_CHARACTERS:
                raise too_long(f"{file}, row {number}", hint="A quotation mark left open looks the same.")
            yield line + "\n"

    def start_reader() -> Iterator[list[str]]:
        return csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True)

    reader = start_reader()
    quotes_breaks = False  # whether the file has shown a line break in a quoted cell
    for number in count(header.position + 2):
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if is_bare_row(taken[0]):
                put_back.extendleft(reversed(taken[1:]))
                yield number, taken[0].split(separator)
            elif len(taken) == 1 and taken[0].count('"') % 2 == 0:
                yield RawRow(number, {}, taken[0], "a quotation mark inside a quoted cell is not doubled")
            else:
                raise UserError(
                    f"{file}, row {number}: a quotation mark is left open or not doubled, so the rows "
                    'after it cannot be told apart. Close the cell, and write "" for each " inside it.'
                ) from None
            reader = start_reader()
        else:
            if len(taken) > 1 and len(cells) > 1 and not quotes_breaks and all(map(is_bare_row, taken)):
                problem = f"a quotation mark joins {len(taken)} lines that each look like a row (quote the cells)"
                yield RawRow(number, {}, "\n".join(taken), problem)
            else:
                quotes_breaks |= len(taken) > 1
                yield number, cells
