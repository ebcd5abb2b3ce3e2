"""The one reader of users' files. It streams, and imports a format's library only when it meets the format.

A location is a file, folder, glob or hf:// path, or "-" for standard input. Whatever cannot be read raises
`UserError` with the file, the row and the remedy.

`score` gets one record per input row, in order, repeated texts and ids included. An empty summary is "":

    for record in read_records([path], scoring_columns(reference=True, document=False)):
        record.id, record.summary, record.references, record.document

`summarize` reads tables, documents and folders alike, and needs no summaries:

    for record in read_records(inputs, DOCUMENT_COLUMNS, "summarize"):
        record.id, record.document

In both, `id` is the row's own, a text file's name, or else the row's place in the input, from "1". A bad row
raises when it is reached, so make a list first to learn of it before any slow work.

`check` takes a file as one text, with its headings, lists and tables as Markdown: `read_text(path)`.

`ingest` calls `scan`, which yields bad rows instead of raising.
"""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from pipeline_steps.corpus.columns import (
    DOCUMENT_NAMES,
    GOLD_NAMES,
    ID_NAMES,
    OUTPUT_NAMES,
    REFERENCE_NAMES,
    Column,
    Columns,
    RawRow,
    plain_name,
)
from pipeline_steps.corpus.documents.choice import Use
from pipeline_steps.corpus.formats.choice import one_text, raw_rows
from pipeline_steps.corpus.hub_data import download_files
from pipeline_steps.corpus.limits import MAX_DOCUMENT_CHARACTERS, too_long
from pipeline_steps.corpus.sources import CORPUS_SUFFIXES, DOCUMENT_KINDS, HUB_PREFIX, InputFile, find_files, suffix_of
from pipeline_steps.errors import UserError

log = logging.getLogger(__name__)

ID_COLUMN = Column("id", ID_NAMES, required=False)
DOCUMENT_COLUMN = Column("document", DOCUMENT_NAMES)
DOCUMENT_COLUMNS = (ID_COLUMN, DOCUMENT_COLUMN)

_LINE_END = re.compile(r"\r\n?")


@dataclass(frozen=True, slots=True)
class Record:
    """A row's texts, each "" where the row has none."""

    file: InputFile
    row: int | None  # as an editor or a spreadsheet numbers it; None for a file that is one document
    id: str = ""
    document: str = ""
    summary: str = ""
    references: tuple[str, ...] = ()
    split: str = ""
    question: str = ""
    answer: str = ""
    numbered: bool = False  # the id is only the row's place
    problem: str | None = None  # only `scan` yields such a record
    original: Any = ""

    @property
    def where(self) -> str:
        return f"{self.file}, row {self.row}" if self.row else str(self.file)

    @property
    def original_text(self) -> str:
        """The row as it was read, with any undecodable byte spelled out."""
        row = self.original
        text = row if isinstance(row, str) else json.dumps(row, ensure_ascii=False, default=str)
        return text.encode(errors="backslashreplace").decode()


def scoring_columns(*, reference: bool, document: bool) -> Columns:
    """A system's output, and what the metrics compare it with. Other columns are not looked at."""
    return [
        ID_COLUMN,
        Column("summary", OUTPUT_NAMES, GOLD_NAMES, may_be_empty=True),
        *([Column("reference", REFERENCE_NAMES, GOLD_NAMES)] if reference else []),
        *([DOCUMENT_COLUMN] if document else []),
    ]


def read_records(locations: Iterable[str | Path], columns: Columns, use: Use = "corpus") -> Iterator[Record]:
    """Every row, or a `UserError` at the first bad one."""
    locations = list(locations)
    place = 0
    for place, record in enumerate(scan(locations, columns, use), 1):
        if record.problem:
            raise _refusal(record, "Mend or remove it")
        yield record if record.id else replace(record, id=str(place), numbered=True)
    if not place:
        names = ", ".join(str(InputFile(Path(location), "")) for location in locations)
        raise UserError(f"There are no rows in {names}. Check that it is the right file.")


def scan(locations: Iterable[str | Path], columns: Columns, use: Use = "corpus") -> Iterator[Record]:
    """Every row that is not blank. A bad one has a `problem`."""
    for file in [file for location in locations for file in _files(location, use)]:
        for raw in raw_rows(file, columns, use):
            yield _record(raw, file, columns)


def read_document(path: str | Path, *, markdown: bool = False) -> str:
    """One document's text as `summarize` reads it, or with `markdown` as `check` does."""
    if markdown:
        return read_text(path)
    record, *others = islice(read_records([path], DOCUMENT_COLUMNS, "summarize"), 2)
    if others:
        raise UserError(f"{path} holds several documents. Name a file that is one.")
    return record.document


def read_text(path: str | Path) -> str:
    """The text of one file, or of standard input for "-"."""
    file, *others = find_files(path)
    if others or Path(path).is_dir():
        raise UserError(f"{path} is not a single file. Name one text file.")
    raw = one_text(file)
    if raw.values.get("document") == "":
        raw = raw._replace(problem="the file is empty")
    record = _record(raw, file, [DOCUMENT_COLUMN])
    if record.problem:
        raise _refusal(record, "Mend it or name another")
    return record.document


def _refusal(record: Record, remedy: str) -> UserError:
    """The problem of an unreadable document comes with its own remedy, as a second sentence."""
    has_remedy = record.row is None and ". " in str(record.problem)
    return UserError(f"{record.where}: {record.problem}." + ("" if has_remedy else f" {remedy}."))


def _files(location: str | Path, use: Use) -> list[InputFile]:
    # A Path has collapsed the double slash.
    address = re.sub(r"^hf:/+", HUB_PREFIX, str(location))
    if address.startswith(HUB_PREFIX):
        return download_files(address)
    files = find_files(location)
    notes = [file for file in files if suffix_of(file.path) in DOCUMENT_KINDS]
    # A corpus often comes with its paper or its data sheet.
    if use == "corpus" and notes and any(suffix_of(file.path) in CORPUS_SUFFIXES for file in files):
        more = f" and {len(notes) - 1:,} more" if notes[1:] else ""
        log.warning("%s holds a corpus, so its other documents are left out: %s%s.", location, notes[0], more)
        return [file for file in files if suffix_of(file.path) not in DOCUMENT_KINDS]
    return files


class _NotTextError(Exception):
    """A value that cannot be taken as a text. The message continues "the document ..."."""


def _record(raw: RawRow, file: InputFile, columns: Columns) -> Record:
    texts: dict[str, Any] = {}
    problem = raw.problem
    for column in columns:
        role, value = column.role, raw.values.get(column.role)
        try:
            found = _references(raw) if role == "reference" else (_text(value, role),)
        except _NotTextError as error:
            problem = problem or f"the {role} {error}"
            continue
        if any(len(text) > MAX_DOCUMENT_CHARACTERS for text in found):
            raise too_long(Record(file, raw.number).where, role)
        if column.required and role not in raw.values:
            problem = problem or f"the row has no {role}"
        elif column.required and not column.may_be_empty and not any(found):
            problem = problem or f"the {role} is empty"
        texts.update({"references": found} if role == "reference" else {role: found[0]})
    return Record(file, raw.number, problem=problem, original=raw.original, **texts)


def _references(raw: RawRow) -> tuple[str, ...]:
    """A list holds sentences under `highlights`, and several references under `references`.

    Under `reference` it holds several, unless the summary beside it is a list of sentences too.
    """
    value: Any = raw.values.get("reference")
    name = plain_name((raw.names or {}).get("reference"))
    several = isinstance(value, list) and (
        name == "references"
        or (name == "reference" and not isinstance(raw.values.get("summary"), list))
        or any(isinstance(item, list) for item in value)
    )
    return tuple(filter(None, (_text(item, "reference") for item in (value if several else [value]))))


def _text(value: Any, role: str) -> str:
    if not isinstance(value, str):
        value = _as_string(value, role)
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError as error:
            raise _NotTextError(
                f"has a broken character at position {error.start + 1} (the file should be all UTF-8)"
            ) from None
    if "\r" in value:
        value = _LINE_END.sub("\n", value)
    return value.strip() if role == "id" or value.isspace() else value


def _as_string(value: Any, role: str) -> str:
    if value is None or value != value:  # NaN is how pandas stores a gap
        return ""
    if isinstance(value, list) and role != "id" and all(isinstance(item, str | None) for item in value):
        sentences = (item.strip() for item in value if item)
        return (" " if role == "document" else "\n").join(filter(None, sentences))
    if isinstance(value, list | dict) or (isinstance(value, bool) and role != "id"):
        raise _NotTextError("is not a text" + (" or a list of sentences" if role != "id" else ""))
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    # One gap turns a column of whole numbers into floats.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
