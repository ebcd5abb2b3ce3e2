"""What `faithsum summarize` reads, prints and writes."""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain, tee
from pathlib import Path

import pyarrow as pa

from faithsum.outputs import prepare_output
from faithsum.summarizing import Summarizer
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.corpus.reader import DOCUMENT_COLUMNS, read_records
from pipeline_steps.corpus.sources import HUB_PREFIX, find_files
from pipeline_steps.files import atomically
from pipeline_steps.progress import progress_bar
from pipeline_steps.tables import SUMMARIES, Provenance, Row, write_table
from pipeline_steps.text.escaping import for_spreadsheet, for_terminal
from pipeline_steps.text.language import require_english


def check_output(output: Path, inputs: Sequence[str]) -> None:
    files = (file.path for name in inputs if not name.startswith(HUB_PREFIX) for file in find_files(name))
    prepare_output("--output", output, files, (".parquet", ".jsonl", ".csv"))


@contextmanager
def spooled_documents(inputs: Sequence[str], english_only: bool) -> Iterator[tuple[int, Iterator[list[str]]]]:
    """The count, and each id and text. All are read first, onto disk, so a bad row costs no model time."""
    with tempfile.TemporaryFile("w+") as spool:
        count = 0
        for record in read_records(inputs, DOCUMENT_COLUMNS):
            if english_only:
                require_english(record.document, f"{record.where}: the document")
            print(json.dumps([record.id, record.document]), file=spool)
            count += 1
        spool.seek(0)
        yield count, map(json.loads, spool)


def summary_rows(summarizer: Summarizer, documents: Iterable[list[str]], count: int) -> Iterator[Row]:
    named, again = tee(documents)
    with progress_bar("documents", count) as advance:
        for (name, _), summary in zip(named, summarizer.summarize_all(text for _, text in again), strict=True):
            advance(1)
            extracted = {} if summary.extracted is None else {"extracted": summary.extracted}
            yield {"id": name, "summary": summary.text, **extracted}


def printed(rows: Iterable[Row], as_json: bool, with_ids: bool) -> Iterator[Row]:
    for row in rows:
        lines = [row["summary"]]
        if "extracted" in row and "\n".join(row["extracted"]) != row["summary"]:
            lines += ["", "Extracted sentences:", *(f"- {sentence}" for sentence in row["extracted"])]
        if with_ids:
            lines = [f"[{row['id']}]", *lines, ""]
        print(json.dumps(row) if as_json else for_terminal("\n".join(lines)), flush=True)
        yield row


def write(output: Path | None, rows: Iterator[Row], model: str, settings: DecodingSettings) -> None:
    """Use up `rows`, into a file if there is one."""
    first = next(rows)
    rows = chain([first], rows)
    if output is None:
        for _ in rows:
            pass
    elif output.suffix.lower() == ".parquet":
        extra = [("extracted", pa.list_(pa.string()))] if "extracted" in first else []
        provenance = Provenance("summarize", {"model": model, "settings": asdict(settings)})
        write_table(output, rows, pa.schema([*SUMMARIES, *extra]), provenance)
    elif output.suffix.lower() == ".jsonl":
        with atomically(output) as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    else:
        # Excel reads UTF-8 only after a byte-order mark.
        with atomically(output) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(first)
            for row in rows:
                cells = (cell if isinstance(cell, str) else "\n".join(cell) for cell in row.values())
                table.writerow(map(for_spreadsheet, cells))
