from itertools import chain, tee
from pathlib import Path

import pyarrow as pa

from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.metrics.catalog import stand_ins
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.results import scores_schema
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.progress import in_blocks
from pipeline_steps.ranking.candidates import SCHEMA, with_candidates
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, count_rows, read_rows, write_table


def main(
    documents: Path, drafts: Path, output: Path, metrics: list[str], settings: ScoringSettings, provenance: Provenance
) -> None:
    """Score each candidate against its document and its reference."""
    scorer = Scorer(metrics, settings)
    rows = chain.from_iterable(in_blocks(read_rows(documents), 1, count_rows(documents)))
    pairs, originals = tee((row, draft) for row, own in with_candidates(rows, read_rows(drafts)) for draft in own)
    examples = (Example(row["id"], draft["summary"], [row["summary"]], row["document"]) for row, draft in pairs)
    scored = (draft | scores for (_, draft), (_, scores) in zip(originals, scorer.score(examples), strict=True))
    columns = scores_schema(scorer.columns, stand_ins(metrics, settings))
    write_table(output, scored, pa.unify_schemas([SCHEMA, columns]), provenance)


if __name__ == "__main__":
    run_step(main)
