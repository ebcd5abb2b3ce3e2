from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.ranking import CandidateSettings
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.progress import in_blocks
from pipeline_steps.ranking.candidates import SCHEMA, is_chosen, make_candidates
from pipeline_steps.steps.runner import run_step
from pipeline_steps.systems.kinds import find_kind
from pipeline_steps.tables import Provenance, Row, count_rows, write_table


def main(
    documents: Path,
    output: Path,
    kind: str,
    settings: CandidateSettings,
    decoding: DecodingSettings,
    seed: int,
    provenance: Provenance,
    options: dict[str, Any] | None = None,
    model: Path | None = None,
    checkpoint: str = "",
    entities: Path | None = None,
    qa_pairs: Path | None = None,
    oracle_labels: Path | None = None,
) -> None:
    """Write several summaries of each training document with a --model or --checkpoint. References are not read."""
    writer = find_kind(kind).load(str(model or checkpoint), decoding, **options or {})
    rows = guided_rows(documents, ["document"], entities, oracle_labels, qa_pairs=qa_pairs)

    def candidates() -> Iterator[Row]:
        for block in in_blocks(rows, writer.block_size, count_rows(documents)):
            yield from make_candidates(writer, [row for row in block if is_chosen(row, settings.share)], settings, seed)

    write_table(output, candidates(), SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
