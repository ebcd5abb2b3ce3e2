"""What `faithsum summarize` reads, prints and writes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain, tee
from pathlib import Path

import pyarrow as pa

from faithsum.outputs import print_above_bar
from faithsum.row_files import write_rows
from faithsum.summarizing import Summarizer
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.corpus.reader import DOCUMENT_COLUMNS, read_records
from pipeline_steps.progress import progress_bar
from pipeline_steps.tables import SUMMARIES, Provenance, Row
from pipeline_steps.text.escaping import for_terminal
from pipeline_steps.text.language import require_english


def read_documents(inputs: Sequence[str], english_only: bool) -> Iterator[tuple[str, str]]:
    """Each id and text."""
    for record in read_records(inputs, DOCUMENT_COLUMNS, "summarize"):
        if english_only:
            require_english(record.document, f"{record.where}: the document")
        yield record.id, record.document


def summary_rows(summarizer: Summarizer, documents: Iterable[list[str]], count: int) -> Iterator[Row]:
    named, again = tee(documents)
    with progress_bar("documents", count) as advance:
        for (name, _), summary in zip(named, summarizer.summarize_all(text for _, text in again), strict=True):
            advance(1)
            extracted = {} if summary.extracted is None else {"extracted": summary.extracted}
            note = {} if summarizer.focus is None else {"note": summary.note}
            yield {"id": name, "summary": summary.text, **extracted, **note}


def printed(rows: Iterable[Row], as_json: bool, with_ids: bool) -> Iterator[Row]:
    for row in rows:
        lines = list(filter(None, [row.get("note"), row["summary"]]))
        if "extracted" in row and "\n".join(row["extracted"]) != row["summary"]:
            lines += ["", "Extracted sentences:", *(f"- {sentence}" for sentence in row["extracted"])]
        if with_ids:
            lines = [f"[{row['id']}]", *lines, ""]
        print_above_bar(json.dumps(row) if as_json else for_terminal("\n".join(lines)))
        yield row


def write(output: Path | None, rows: Iterator[Row], model: str, settings: DecodingSettings) -> None:
    """Use up `rows`, into a file if there is one."""
    first = next(rows)
    extra = [field for field in (("extracted", pa.list_(pa.string())), ("note", pa.string())) if field[0] in first]
    provenance = Provenance("summarize", {"model": model, "settings": asdict(settings)})
    write_rows(output, chain([first], rows), pa.schema([*SUMMARIES, *extra]), provenance)
