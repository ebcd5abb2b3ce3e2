"""Choosing a file's parser, by its first bytes and its suffix."""

import gzip
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

from pipeline_steps.corpus.columns import Columns, RawRow
from pipeline_steps.corpus.documents.choice import Use, document_text, is_pasted_mail, kind_of, pasted_mail_text
from pipeline_steps.corpus.documents.outline import UnreadableError
from pipeline_steps.corpus.formats import plain
from pipeline_steps.corpus.formats.delimited import read_delimited, sniff_header
from pipeline_steps.corpus.formats.json_rows import is_json, read_json, read_json_lines
from pipeline_steps.corpus.sources import InputFile, suffix_of, target_of
from pipeline_steps.corpus.streams import open_bytes, text_blocks, whole_text, with_unix_line_ends
from pipeline_steps.errors import UserError

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_JSON_START = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
_ONE_DOCUMENT = {".story": plain.parse_story, ".summary": plain.parse_xsum}
_ZIP = b"PK\x03\x04"
_GIT_LFS_POINTER = b"version https://git-lfs"


def raw_rows(file: InputFile, columns: Columns, use: Use = "corpus") -> Iterator[RawRow]:
    with open_bytes(file) as stream:
        start = stream.peek(len(_GIT_LFS_POINTER))
        if start.startswith(_GIT_LFS_POINTER):
            raise UserError(f"{file} is a Git LFS pointer, not the data. Run `git lfs pull`.")
        if kind := kind_of(stream, file, use):
            yield _document_row(kind, stream, file, columns, use)
        elif start.startswith(b"PAR1\x15") or suffix_of(file.path) == ".parquet":
            from pipeline_steps.corpus.formats.parquet import read_parquet

            with _seekable(stream) as copy:
                yield from read_parquet(copy, file, columns)
        elif start.startswith(_ZIP) or suffix_of(file.path) == ".xlsx":
            from pipeline_steps.corpus.formats.workbook import read_workbook

            with _seekable(stream) as copy:
                if _is_word_file(copy):
                    yield _document_row("word", copy, file, columns, use)
                else:
                    yield from read_workbook(copy, file, columns)
        else:
            yield from _text_rows(text_blocks(stream, file), file, columns, use)


def one_text(file: InputFile) -> RawRow:
    """For `check`, which takes a table too as a text."""
    with open_bytes(file) as stream:
        if kind := kind_of(stream, file, "check") or ("word" if stream.peek(4).startswith(_ZIP) else None):
            return _document_row(kind, stream, file, (), "check")
        return plain.parse_text(whole_text(with_unix_line_ends(text_blocks(stream, file)), file), file)


def _document_row(kind: str, stream: Any, file: InputFile, columns: Columns, use: Use) -> RawRow:
    _require_no_more(file, columns, False, "It is read as one document. Give a table")
    try:
        return plain.parse_text(document_text(kind, stream, file, use), file)
    except UnreadableError as error:
        return RawRow(None, {"id": file.name}, problem=str(error))


def _is_word_file(stream: IO[bytes]) -> bool:
    """For one that is piped, or has lost its suffix."""
    try:
        return "word/document.xml" in zipfile.ZipFile(stream).namelist()
    except (zipfile.BadZipFile, OSError, ValueError):
        return False
    finally:
        stream.seek(0)


def _text_rows(blocks: Iterator[str], file: InputFile, columns: Columns, use: Use) -> Iterator[RawRow]:
    suffix = suffix_of(file.path)
    if suffix == ".source":
        target = target_of(file.path)
        _require_no_more(file, columns, bool(target), "Put a .target file of summaries beside it")
        return plain.read_aligned(blocks, file, InputFile(target, file.name) if target else None)
    if suffix == ".target":
        raise UserError(f"{file} holds only summaries. Name the .source file: this one is then read with it.")
    blocks = with_unix_line_ends(blocks)
    head = list(islice(blocks, 2))
    blocks, start = chain(head, blocks), "".join(head).lstrip()
    first_lines = start.split("\n", 2)[:2]
    if suffix in (".csv", ".tsv"):
        return read_delimited(blocks, file, columns)
    if suffix in _JSON_SUFFIXES or _JSON_START.match(start):
        by_line = suffix in (".jsonl", ".ndjson") or any(line[:1] == "{" and is_json(line) for line in first_lines)
        spread_out = re.match(r"\[\s*[{\]]|\{\s*\n", start)
        return (read_json_lines if by_line and not spread_out else read_json)(blocks, file, columns)
    # Excel's "Unicode Text" is a table in a .txt file, and a pipe has no suffix at all.
    if suffix not in _ONE_DOCUMENT and sniff_header(first_lines[:1], columns)[1].known > 1:
        return read_delimited(blocks, file, columns)
    _require_no_more(file, columns, suffix in _ONE_DOCUMENT, "It is read as one plain text. Give a table")
    text = whole_text(blocks, file)
    if use == "summarize" and suffix not in _ONE_DOCUMENT and is_pasted_mail(start):
        text = pasted_mail_text(text, file)
    return iter([_ONE_DOCUMENT.get(suffix, plain.parse_text)(text, file)])


def _require_no_more(file: InputFile, columns: Columns, has_summary: bool, remedy: str) -> None:
    """Refuse a format without columns if it cannot hold all that is needed."""
    gold = "summary" if any(column.role == "summary" for column in columns) else "reference"
    held = ("id", "document", gold) if has_summary else ("id", "document")
    if missing := [column.role for column in columns if column.required and column.role not in held]:
        needed = " and ".join(column.role for column in columns if column.required)
        remedy = "Give a table" if set(missing) - {"summary"} else remedy
        raise UserError(f"{file} holds no {missing[0]}. {remedy}, so that each row has its {needed}.")


@contextmanager
def _seekable(stream: IO[bytes] | gzip.GzipFile) -> Iterator[IO[bytes]]:
    """Parquet and xlsx are read from the end, which a pipe or a gzipped file does not allow."""
    if not isinstance(stream, gzip.GzipFile) and stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        yield copy
