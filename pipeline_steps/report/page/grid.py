"""A table for reading, and the same as CSV, Markdown and LaTeX."""

import csv
import io
import re
from dataclasses import dataclass, field

from pipeline_steps.tables import Row
from pipeline_steps.text.escaping import for_spreadsheet

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": "$<$", ">": "$>$", "|": "$|$", "±": r"$\pm$", "†": r"$^\dagger$", "[": "{[}", "]": "{]}"}
_LATEX |= {character: f"\\{character}" for character in "&%$#_{}"}


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None  # what it sorts by, if not its text
    stars: str = ""
    note: str = ""  # an interval, or a tag beside a name
    best: bool = False
    bar: tuple[float, float, float] | None = None  # low, mean and high, from 0 to 100 within the column
    hint: str = ""
    test: str = ""  # its p-value


@dataclass(frozen=True)
class Grid:
    name: str  # of its exported files
    headers: list[str]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    records: list[Row] = field(default_factory=list)  # the same rows as plain numbers
    text_columns: int = 1  # how many columns at the left hold names


def as_csv(grid: Grid) -> str:
    stream = io.StringIO()
    columns = dict.fromkeys(column for record in grid.records for column in record)
    writer = csv.DictWriter(stream, list(columns), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: for_spreadsheet(value) for key, value in record.items()} for record in grid.records)
    return stream.getvalue()


def as_markdown(grid: Grid) -> str:
    def text(words: str) -> str:
        return re.sub(r"[\\`*|<\[\]]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(words.split()))

    def cell(entry: Cell) -> str:
        shown = f"**{text(entry.text)}**" if entry.best else text(entry.text)
        return shown + text(entry.stars) + (f" ({text(entry.note)})" if entry.note else "")

    sides = [":--" if place < grid.text_columns else "--:" for place in range(len(grid.headers))]
    rows = [list(map(text, grid.headers)), sides, *(list(map(cell, row)) for row in grid.rows)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + "".join(f"\n{text(n)}\n" for n in grid.notes)


def as_latex(grid: Grid) -> str:
    """Needs the booktabs package."""

    def text(words: str) -> str:
        return "".join(_LATEX.get(character, character) for character in " ".join(words.split()))

    def cell(entry: Cell) -> str:
        shown = rf"\textbf{{{text(entry.text)}}}" if entry.best else text(entry.text)
        note = rf" {{\scriptsize({text(entry.note)})}}"
        return shown + (f"$^{{{entry.stars}}}$" if entry.stars else "") + (note if entry.note else "")

    sides = "l" * grid.text_columns + "r" * (len(grid.headers) - grid.text_columns)
    lines = [
        *(r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{sides}}}", r"\toprule"),
        " & ".join(map(text, grid.headers)) + r" \\",
        r"\midrule",
        *(" & ".join(map(cell, row)) + r" \\" for row in grid.rows),
        *(r"\bottomrule", r"\end{tabular}", rf"\caption{{{text(' '.join(grid.notes))}}}", r"\end{table}"),
    ]
    return "".join(f"{line}\n" for line in lines)


FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
