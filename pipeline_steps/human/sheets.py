"""A rater's workbook."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from pipeline_steps.human.design import Block
from pipeline_steps.human.protocols import Protocol

_TEXT_WIDTH = 100  # characters, shared by the summaries' columns
_LINE_POINTS, _MOST_LINES = 15, 27  # a spreadsheet's row is at most 409 points high
_PASSAGE_CHARACTERS = 1500
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_DOCUMENT_FILL, _ANSWER_FILL = (PatternFill("solid", fgColor=colour) for colour in ("EDEFF2", "FFF8DC"))


def write_sheet(path: Path, protocol: Protocol, blocks: Sequence[Block]) -> None:
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title = "Evaluation"
    header = ["item", *protocol.texts, *protocol.aspects, *protocol.remarks]
    last_text, width = 1 + len(protocol.texts), _TEXT_WIDTH // len(protocol.texts)
    choices = DataValidation(type="list", formula1=f'"{",".join(protocol.choices)}"', allow_blank=True)
    sheet.add_data_validation(choices)

    def add_across(row: int, text: str, fill: PatternFill | None = None) -> None:
        cell = _put(sheet, row, 2, text)
        cell.fill = fill or PatternFill()
        if last_text > 2:
            sheet.merge_cells(start_row=row, start_column=2, end_row=row, end_column=last_text)
        sheet.row_dimensions[row].height = _height([text], _TEXT_WIDTH)

    for column, name in enumerate(header, 1):
        _put(sheet, 1, column, name).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = width if name in protocol.texts else 20
    sheet.freeze_panes = "A2"
    add_across(2, "\n".join([protocol.task, *(f"{name}: {ask}" for name, ask in protocol.aspects.items())]))
    row = 3
    for number, block in enumerate(blocks, 1):
        for passage in _passages(f"Document {number} of {len(blocks)}\n{block.document}"):
            add_across(row := row + 1, passage, _DOCUMENT_FILL)
        for item in block.items:
            row += 1
            for column, text in enumerate([item.key["item"], *item.texts], 1):
                _put(sheet, row, column, text)
            for column in range(last_text + 1, last_text + 1 + len(protocol.aspects)):
                sheet.cell(row, column).fill = _ANSWER_FILL
                choices.add(sheet.cell(row, column))
            sheet.row_dimensions[row].height = _height(item.texts, width)
        row += 1
    book.save(path)


def _put(sheet: Any, row: int, column: int, text: str) -> Any:
    cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", text).replace("\uffff", " ").replace("\ufffe", " "))
    # Text that begins with "=" stays text, even after it is edited.
    cell.data_type, cell.quotePrefix = "s", True
    cell.alignment = _WRAPPED
    return cell


def _passages(document: str) -> Iterator[str]:
    """Pieces that each fit a row."""
    passage: list[str] = []
    for paragraph in document.splitlines():
        for piece in textwrap.wrap(paragraph, _PASSAGE_CHARACTERS, break_on_hyphens=False):
            if _lines("\n".join([*passage, piece]), _TEXT_WIDTH) >= _MOST_LINES:
                yield "\n".join(passage)
                passage = []
            passage.append(piece)
    yield "\n".join(passage)


def _lines(text: str, width: int) -> int:
    return sum(max(math.ceil(len(line) / width), 1) for line in text.split("\n"))


def _height(texts: Sequence[str], width: int) -> int:
    return _LINE_POINTS * min(1 + max(_lines(text, width) for text in texts), _MOST_LINES)
