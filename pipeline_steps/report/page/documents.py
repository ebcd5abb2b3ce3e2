"""The document view's data, compressed to fit the page.

An entry holds a document's opening, its reference and the summaries. A source holds its whole text, QA pairs
and attention. A corpus too large for both keeps its entries and as many sources as fit.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from pipeline_steps.guidance.selected_pairs import with_selected_pairs
from pipeline_steps.report.marks import mark_summaries
from pipeline_steps.report.page.run import CLEAN, Run
from pipeline_steps.tables import Row, count_rows, join_rows, read_rows, shard_files

OPENING_CHARACTERS = 200
_SHARE_FOR_ENTRIES = 0.9
_ATTENTION = ("sentence_probabilities", "word_attention")


@dataclass(frozen=True)
class Packed:
    text: str  # JSON lines, deflated, in base64
    count: int


class DocumentView:
    def __init__(self, run: Run, budget: int) -> None:
        """The two packed texts take at most `budget` characters together."""
        self.run = run
        self.total = count_rows(run.documents)
        # Each summary's measures of faithfulness that need no model, by system.
        self.tallies: dict[str, dict[str, list[float]]] = {
            system: {"copy_rate": [], CLEAN: []} for system in run.summaries
        }
        self.metrics = run.metric_names()
        self.attention = {
            system: columns for system, table in run.summaries.items() if (columns := _present(table, _ATTENTION))
        }
        entries = self._entries()
        self.entries = pack(entries, int(budget * _SHARE_FOR_ENTRIES))
        for _ in entries:  # the tallies cover every document
            pass
        sources = (source for source, _ in zip(self._sources(), range(self.entries.count), strict=False))
        self.sources = pack(sources, budget - len(self.entries.text))

    def _entries(self) -> Iterator[Row]:
        run = self.run
        systems = [
            join_rows(
                read_rows(table, ["id", "summary"]),
                read_rows(run.scores[system], ["id", *_present(run.scores[system], self.metrics)]),
            )
            for system, table in run.summaries.items()
        ]
        marks = read_rows(run.marks) if run.marks else mark_summaries(run.documents, list(run.summaries.values()))
        for row, *outputs in zip(join_rows(read_rows(run.documents), marks), *systems, strict=True):
            shown = []
            found = zip(self.tallies.values(), outputs, row["copy_rates"], row["unsupported"], strict=True)
            for tally, output, copied, unsupported in found:
                tally[CLEAN].append(0.0 if unsupported else 100.0)
                tally["copy_rate"].append(copied)
                spans = [(span["start"], span["end"]) for span in unsupported]
                shown.append([output["summary"] or "", spans, [_rounded(output.get(name)) for name in self.metrics]])
            opening = row["document"][:OPENING_CHARACTERS]
            yield {"id": row["id"], "text": opening, "reference": row["summary"], "outputs": shown}

    def _sources(self) -> Iterator[Row]:
        run = self.run
        pairs = [with_selected_pairs(read_rows(run.documents, ["id"]), read_rows(t)) for t in run.qa_pairs.values()]
        attention = [read_rows(run.summaries[system], columns) for system, columns in self.attention.items()]
        rows = read_rows(run.documents, ["id", "document"])
        if attention:
            rows = join_rows(rows, read_rows(run.entities or [], ["id", "sentences"]))
        for row in rows:
            yield {
                "text": row["document"],
                "pairs": [[(p["question"], p["answer"]) for p in next(table)["pairs"]] for table in pairs],
                "attention": [_attention(row["sentences"], next(table)) for table in attention],
            }


def pack(rows: Iterable[Row], budget: int) -> Packed:
    """The first rows, for as long as the text stays within `budget` characters."""
    room = budget // 4 * 3 - 16  # base64's toll, and the stream's last bytes
    compressor, packed, count, pending = zlib.compressobj(), bytearray(), 0, 0
    for row in rows:
        line = json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        if len(packed) + pending + len(line) > room:
            packed += compressor.flush(zlib.Z_SYNC_FLUSH)  # now the size is exact
            pending = 0
            if len(packed) + len(line) > room:
                break
        packed += compressor.compress(line)
        pending, count = pending + len(line), count + 1
    return Packed(base64.b64encode(packed + compressor.flush()).decode(), count)


def _attention(sentences: list[Row], row: Row) -> dict[str, list[Any]]:
    """Spans with their weights. The extractor reads only so many sentences."""
    scored = zip(sentences, row.get("sentence_probabilities") or [], strict=False)
    attended = (word for word in row.get("word_attention") or [] if word["weight"] >= 0.02)
    return {
        "sentences": [(span["start"], span["end"], round(beta, 2)) for span, beta in scored],
        "words": [(word["start"], word["end"], round(word["weight"], 2)) for word in attended],
    }


def _present(table: Path, columns: Iterable[str]) -> list[str]:
    names = pq.read_schema(shard_files(table)[0]).names
    return [name for name in columns if name in names]


def _rounded(score: float | None) -> float | None:
    return None if score is None or score != score else round(score, 1)
