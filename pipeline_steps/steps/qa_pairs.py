import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pipeline_steps.config.guidance import QaSettings
from pipeline_steps.decoding.inference import documents_per_block
from pipeline_steps.guidance.pairs import PairMaker
from pipeline_steps.guidance.selected_pairs import PAIRS_SCHEMA
from pipeline_steps.progress import in_blocks
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, count_rows, join_rows, read_rows, write_table

log = logging.getLogger("pipeline_steps")


def main(
    documents: Path, entities: Path, ranks: Path, output: Path, settings: QaSettings, provenance: Provenance
) -> None:
    """Ask about the candidates in the order of `ranks` (oracle_labels or answer_ranks), and verify each pair."""
    maker = PairMaker.load(settings)
    rows = join_rows(read_rows(documents, ["id", "document"]), read_rows(entities), read_rows(ranks))
    total = count_rows(documents)
    tally: Counter[str] = Counter()

    def pairs() -> Iterator[Row]:
        for block in in_blocks(rows, documents_per_block(), total):
            for attempts in maker.make(block):
                verified = sum(pair["verified"] for pair in attempts)
                tally.update(verified=verified, short=verified < settings.pairs, without=not verified)
                yield from attempts

    tried = write_table(output, pairs(), PAIRS_SCHEMA, provenance)
    log.info(
        "%d of %d pairs passed. Of %d documents, %d have fewer than %d, and %d have none.",
        *(tally["verified"], tried, total, tally["short"], settings.pairs, tally["without"]),
    )


if __name__ == "__main__":
    run_step(main)
