"""The `score` rule."""

from collections.abc import Iterator
from itertools import chain, tee
from pathlib import Path

import pyarrow.parquet as pq

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.catalog import SYSTEM_COLUMNS, stand_ins
from pipeline_steps.metrics.copying import is_document
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.results import scores_schema
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, count_rows, join_rows, read_rows, shard_files, write_table


def main(
    documents: Path,
    summaries: Path,
    output: Path,
    metrics: list[str],
    settings: ScoringSettings,
    provenance: Provenance,
) -> None:
    """Score one shard of a system's summaries. Metrics that need a reference are null without one."""
    scorer = Scorer(metrics, settings)
    present = {name for file in shard_files(summaries) for name in pq.read_schema(file).names}
    passed_on = [name for name in SYSTEM_COLUMNS if name in present]
    marks = ["cut_off"] if "cut_off" in present else []
    rows, originals = tee(join_rows(_sources(documents), read_rows(summaries, ["id", "summary", *passed_on, *marks])))
    examples = (Example(r["id"], r["summary"] or "", r["references"], r["document"]) for r in rows)
    scored = (row | scores | _marks(row) for row, (_, scores) in zip(originals, scorer.score(examples), strict=True))
    schema = scores_schema([*scorer.columns, *passed_on, *marks, "is_document"], stand_ins(metrics, settings))
    write_table(output, chain.from_iterable(in_blocks(scored, 1, count_rows(documents))), schema, provenance)


def _marks(row: Row) -> Row:
    whole = is_document(row["summary"] or "", row["document"])
    return {"cut_off": 100.0 if row.get("cut_off") else 0.0, "is_document": 100.0 if whole else 0.0}


def _sources(documents: Path) -> Iterator[Row]:
    for row in read_rows(documents, ["id", "document", "summary"]):
        yield row | {"references": [row["summary"]] if row["summary"] else []}


if __name__ == "__main__":
    run_step(main)
