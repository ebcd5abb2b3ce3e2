"""Prints the lines of each PDF on standard input: a row of JSON a page, and then a row with an exit code.

PDFium unpacks whatever it is given, so each file gets a process of its own, with bounded memory and time. That
process is a fork of this one, since starting Python takes longer than reading a few pages.
"""

import ctypes
import json
import math
import os
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

MAX_MEMORY_BYTES = 10**9
MAX_SECONDS = 60
NEEDS_PASSWORD, DAMAGED, TOO_LONG = 3, 4, 5  # exit codes
_CELL_GAP = 1.2  # in heights of the type


class Line(NamedTuple):
    """Measured in points, in the direction of its own writing."""

    text: str  # with a tab for each wide gap
    left: float
    right: float
    baseline: float  # grows down the page
    size: float


class _Word(NamedTuple):
    text: str
    first: int
    last: int


def main(max_characters: int) -> None:
    """A file comes after a line with its size."""
    while size := sys.stdin.buffer.readline():
        data = sys.stdin.buffer.read(int(size))
        if not (child := os.fork()):
            code = 1
            try:
                code = _print_pages(data, max_characters)
                sys.stdout.flush()
            finally:
                os._exit(code)
        print(f"\n{os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])}", flush=True)


def _print_pages(data: bytes, max_characters: int) -> int:
    limits = {resource.RLIMIT_DATA: MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_SECONDS, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # a tighter limit stands already
            resource.setrlimit(kind, (limit, limit))
    try:
        for page in pdfium.PdfDocument(data):
            text = page.get_textpage()
            max_characters -= text.count_chars()
            if max_characters < 0:
                return TOO_LONG
            lines = list(_lines(text))
            print(json.dumps({"lines": lines, "scanned": _is_scan(page, lines), "filled": _has_fields(page)}))
            page.close()
    except pdfium.PdfiumError as error:
        return NEEDS_PASSWORD if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else DAMAGED
    return 0


def _lines(text: Any) -> Iterator[Line]:
    cells: list[str] = []
    placed: list[Line] = []
    for word in (_placed(text, word) for word in _words(text)):
        if placed:
            before = placed[-1]
            size = max(word.size, before.size)
            if abs(word.baseline - before.baseline) > 0.6 * size:
                yield _joined(cells, placed)
                cells, placed = [], []
            else:
                cells.append("\t" if word.left - before.right > _CELL_GAP * size else " ")
        cells.append(word.text)
        placed.append(word)
    if placed:
        yield _joined(cells, placed)


def _joined(cells: list[str], words: list[Line]) -> Line:
    usual = sorted(words, key=lambda word: word.size)[len(words) // 2]
    return Line("".join(cells), words[0].left, words[-1].right, usual.baseline, usual.size)


def _words(text: Any) -> Iterator[_Word]:
    letters: list[str] = []
    count = text.count_chars()
    for index in range(count + 1):
        letter = chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode)) if index < count else " "
        # PDFium puts a code of its own for a hyphen that ends a line, and no break after it.
        hyphen = letter in "\x02\ufffe" and raw.FPDFText_IsHyphen(text, index) == 1
        # A raised digit would change the number before it.
        if letters and letter.isdigit() and _is_raised(text, index):
            letter = "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(letter)] if letter.isdecimal() else letter
        if not letter.isspace():
            letters.append("-" if hyphen else letter)
        if letters and (hyphen or letter.isspace()):
            end = index + hyphen
            yield _Word("".join(letters), end - len(letters), end - 1)
            letters = []


def _is_raised(text: Any, index: int) -> bool:
    start = index
    while start and index - start < 3 and _size(text, start - 1) == _size(text, index):
        start -= 1
    if not start or _size(text, index) > 0.9 * _size(text, start - 1):
        return False
    return _origin(text, start - 1)[1] - _origin(text, index)[1] > 0.2 * _size(text, start - 1)


def _placed(text: Any, word: _Word) -> Line:
    left, baseline = _origin(text, word.first)
    box = text.get_charbox(word.last, loose=True)
    angle = raw.FPDFText_GetCharAngle(text, word.first)
    right = max(_turned(x, y, angle)[0] for x in box[::2] for y in box[1::2])
    return Line(word.text, left, right, baseline, _size(text, word.first))


def _origin(text: Any, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    return _turned(x.value, y.value, raw.FPDFText_GetCharAngle(text, index))


def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """Along the writing and down from it. The angle runs clockwise, and one of slanted type counts as none."""
    angle = round(angle / (math.pi / 2)) * math.pi / 2
    return x * math.cos(angle) - y * math.sin(angle), -x * math.sin(angle) - y * math.cos(angle)


def _size(text: Any, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text, index, matrix)
    scale = math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))
    return round(raw.FPDFText_GetFontSize(text, index) * scale, 1) or 1.0


def _is_scan(page: Any, lines: list[Line]) -> bool:
    """A picture with no more text than a stamp or a page number."""
    return sum(len(line.text) for line in lines) < 40 and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _has_fields(page: Any) -> bool:
    notes = (raw.FPDFPage_GetAnnot(page, index) for index in range(raw.FPDFPage_GetAnnotCount(page)))
    return any(raw.FPDFAnnot_GetSubtype(note) in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) for note in notes)


if __name__ == "__main__":
    main(int(sys.argv[1]))
