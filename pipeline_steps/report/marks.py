"""What the report shows of every summary, whatever the run's metrics: its copy rate and its unsupported spans."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pyarrow as pa

from pipeline_steps.checking.claims import read_mentions, unsupported_mentions
from pipeline_steps.metrics.copying import copy_rate
from pipeline_steps.progress import in_blocks
from pipeline_steps.tables import SPAN, Row, count_rows, read_rows
from pipeline_steps.text.words import words

# Each list has an item for each system.
MARKS_SCHEMA = pa.schema(
    [("id", pa.string()), ("copy_rates", pa.list_(pa.float64())), ("unsupported", pa.list_(pa.list_(SPAN)))]
)


def mark_summaries(documents: Path, summaries: Sequence[Path]) -> Iterator[Row]:
    rows = zip(read_rows(documents), *(read_rows(table, ["summary"]) for table in summaries), strict=True)
    for row, *outputs in chain.from_iterable(in_blocks(rows, 256, count_rows(documents))):
        mentions, source = read_mentions(row["document"]), words(row["document"])
        texts = [output["summary"] or "" for output in outputs]
        yield {
            "id": row["id"],
            "copy_rates": [copy_rate(words(text), source) for text in texts],
            "unsupported": [list(map(vars, unsupported_mentions(text, mentions))) for text in texts],
        }
