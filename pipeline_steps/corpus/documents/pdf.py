"""PDF files that hold their text as text."""

import json
import logging
import os
import subprocess
import sys
import unicodedata
from collections import defaultdict
from queue import Empty, SimpleQueue
from subprocess import DEVNULL, PIPE

from pipeline_steps.corpus.documents import pdf_lines
from pipeline_steps.corpus.documents.outline import Part, UnreadableError
from pipeline_steps.corpus.documents.pdf_layout import pdf_parts
from pipeline_steps.corpus.documents.pdf_lines import Line
from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, TooLongError

log = logging.getLogger(__name__)

_OCR = "Run text recognition (OCR) on it first"
_FAILURES = {
    pdf_lines.NEEDS_PASSWORD: "the PDF needs a password. Save a copy without one",
    pdf_lines.DAMAGED: "the file is not a readable PDF. Copy or export it again",
}
_STOPPED = (
    f"the PDF is damaged, or needs more than the limit of {pdf_lines.MAX_MEMORY_BYTES // 10**9} GB or "
    f"{pdf_lines.MAX_SECONDS} seconds to unpack. Export it again, or split it"
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


_idle: defaultdict[int, SimpleQueue[subprocess.Popen[bytes]]] = defaultdict(SimpleQueue)  # a fork must not share them


def _unpack(data: bytes) -> tuple[int, list[bytes]]:
    """The exit code and the rows. A helper that was interrupted is not used again, and each ends when we do."""
    try:
        helper = _idle[os.getpid()].get_nowait()
    except Empty:
        # -P keeps this folder's modules from hiding Python's own. Its own session spares it our Ctrl-C.
        command = [sys.executable, "-P", pdf_lines.__file__, str(2 * MAX_DOCUMENT_CHARACTERS)]
        helper = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, start_new_session=True)
    assert helper.stdin and helper.stdout
    helper.stdin.writelines([b"%d\n" % len(data), data])
    helper.stdin.flush()
    rows: list[bytes] = []
    for row in helper.stdout:
        if row.strip().lstrip(b"-").isdigit():
            _idle[os.getpid()].put(helper)
            return int(row), rows
        rows.append(row)
    return 1, []


def read_pdf(data: bytes, where: str) -> list[Part]:
    code, rows = _unpack(data)
    if code == pdf_lines.TOO_LONG:
        raise TooLongError
    if code:
        raise UnreadableError(_FAILURES.get(code, _STOPPED))
    pages = [json.loads(row) for row in rows if row.strip()]
    lines = [[Line(_whole_letters(text), *place) for text, *place in page["lines"]] for page in pages]
    scanned = [number for number, page in enumerate(pages, 1) if page["scanned"]]
    text = "".join(line.text for page in lines for line in page)
    if not text or len(scanned) == len(pages):
        raise UnreadableError(f"the PDF holds no text, and may be a scan. {_OCR}")
    if sum(unicodedata.category(letter) in ("Cc", "Co", "Cn") for letter in text.replace("\t", "")) > len(text) / 5:
        raise UnreadableError(f"the PDF's fonts do not say which letters they draw. {_OCR}")
    if scanned:
        log.warning("%s has pages that are pictures, which are not read: %s.", where, ", ".join(map(str, scanned)))
    if any(page["filled"] for page in pages):
        log.warning("%s has form fields or typed notes, which are not read. Print it to a PDF to include them.", where)
    return pdf_parts(lines)


def _whole_letters(text: str) -> str:
    """PDFium may give a letter as two halves, or a ligature as one."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_LIGATURES)
