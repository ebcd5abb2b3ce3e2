"""From a file to lines of text, a block at a time."""

import codecs
import gzip
import io
import logging
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from typing import IO

import chardet

from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, MAX_ROW_CHARACTERS, too_long
from pipeline_steps.corpus.sources import STANDARD_INPUT, InputFile
from pipeline_steps.errors import UserError

log = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 16
SAMPLE_BYTES = chardet.DEFAULT_MAX_BYTES  # these decide the encoding
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]

Stream = io.BufferedReader | gzip.GzipFile


@contextmanager
def open_bytes(file: InputFile) -> Iterator[Stream]:
    """The file's bytes, unpacked if gzipped. It is read once from the start, so a pipe will do."""
    try:
        with ExitStack() as stack:
            piped = file.path == STANDARD_INPUT
            stream = stack.enter_context(open(sys.stdin.fileno() if piped else file.path, "rb", closefd=not piped))
            yield gzip.GzipFile(fileobj=stream) if stream.peek().startswith(b"\x1f\x8b") else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{file} is damaged or cut short ({error}). Copy or compress it again.") from None
    except (PermissionError, FileNotFoundError) as error:
        raise UserError(f"{file} cannot be read ({error.strerror}). Check the file and its rights.") from None


def text_blocks(stream: IO[bytes] | gzip.GzipFile, file: InputFile) -> Iterator[str]:
    """Bytes that fit no character become lone surrogates, so that only their row is lost."""
    head = stream.read(SAMPLE_BYTES)
    found = chardet.detect(head, include_encodings=ENCODINGS)["encoding"]
    if found is None and b"\0" in head:
        raise UserError(f"{file} is not text. Save it as JSONL, CSV, xlsx, Parquet, DOCX, PDF or plain text.")
    encoding = "utf-8" if found in (None, "ascii") else str(found)
    if "1252" in encoding:
        log.warning("%s is not UTF-8, so it is read as Windows-1252.", file)
    whole = chain(iter(partial(io.BytesIO(head).read, BLOCK_BYTES), b""), iter(partial(stream.read, BLOCK_BYTES), b""))
    try:
        yield from codecs.iterdecode(whole, encoding, "surrogateescape")
    except UnicodeError:
        raise UserError(f"{file} is damaged {encoding} text. Save it again as UTF-8.") from None


def with_unix_line_ends(blocks: Iterable[str]) -> Iterator[str]:
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    for block in blocks:
        yield translator.decode(block)
    yield translator.decode("", final=True)


def split_lines(blocks: Iterable[str], file: InputFile) -> Iterator[str]:
    """Lines without their ends. Only a line feed ends one: a form feed or U+2028 is part of a text."""
    started: list[str] = []
    length, count = 0, 0
    for block in blocks:
        *complete, rest = block.split("\n")
        if complete:
            complete[0] = "".join([*started, complete[0]])
            started, length, count = [], 0, count + len(complete)
            yield from complete
        started.append(rest)
        length += len(rest)
        if length > MAX_ROW_CHARACTERS:
            raise too_long(f"{file}, line {count + 1}", "line")
    if length:
        yield "".join(started)


def whole_text(blocks: Iterable[str], file: InputFile) -> str:
    parts, length = [], 0
    for block in blocks:
        parts.append(block)
        length += len(block)
        if length > 2 * MAX_DOCUMENT_CHARACTERS:  # it may hold a summary too
            raise too_long(str(file), "text")
    return "".join(parts)
