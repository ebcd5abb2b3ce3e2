"""The same documents in each format that faithsum reads."""

import csv
import html
import json
import textwrap
from collections.abc import Callable
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from pipeline_steps.batching import chunks
from pipeline_steps.tables import Row
from tests.corpus import made_files


def jsonl(path: Path, rows: list[Row]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def _csv(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def _xlsx(path: Path, rows: list[Row]) -> None:
    book = openpyxl.Workbook()
    for cells in [rows[0].keys(), *(row.values() for row in rows)]:
        book.active.append(list(cells))
    book.save(path)


def _mail(paragraphs: list[str]) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "ann@example.org", "bo@example.org", "The article"
    message.set_content("\n\n".join(paragraphs))
    return message.as_bytes()


def _pdf(paragraphs: list[str]) -> bytes:
    plain = (text.encode("ascii", "ignore").decode().translate(str.maketrans("()\\", "[]/")) for text in paragraphs)
    lines = [line for text in plain for line in textwrap.wrap(text, 78)]
    return made_files.pdf(*(made_files.lines(*page) for page in chunks(lines, 50)))


TABLES: dict[str, Callable[[Path, list[Row]], None]] = {
    "jsonl": jsonl,
    "csv": _csv,
    "xlsx": _xlsx,
    "parquet": lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
}
DOCUMENTS: dict[str, Callable[[list[str]], bytes]] = {
    "txt": lambda paragraphs: "\n\n".join(paragraphs).encode(),
    "md": lambda paragraphs: "\n\n".join(["# The article", *paragraphs]).encode(),
    "html": lambda paragraphs: "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs).encode(),
    "docx": lambda paragraphs: made_files.docx("".join(made_files.paragraph(html.escape(t)) for t in paragraphs)),
    "pdf": _pdf,
    "eml": _mail,
}


def save(folder: Path, suffix: str, rows: list[Row]) -> Path:
    """One table, or a folder with a file for each document."""
    path = folder / f"{len(rows)}.{suffix}"
    if suffix in TABLES:
        TABLES[suffix](path, rows)
        return path
    (path := path.with_name(f"{len(rows)}_{suffix}")).mkdir()
    for row in rows:
        paragraphs = [" ".join(words) for words in chunks(row["document"].split(), 60)]
        (path / f"{row['id']}.{suffix}").write_bytes(DOCUMENTS[suffix](paragraphs))
    return path
