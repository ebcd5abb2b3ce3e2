import logging
from pathlib import Path

from pipeline_steps.guidance.selected_pairs import PAIRS_SCHEMA
from pipeline_steps.guidance.supplied import supplied_pairs
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, join_rows, read_rows, write_table

log = logging.getLogger("pipeline_steps")


def main(entities: Path, supplied: Path, output: Path, provenance: Provenance) -> None:
    """Write a user's own QA pairs as the `qa_pairs` table."""
    pairs = [pair for row in join_rows(read_rows(entities), read_rows(supplied)) for pair in supplied_pairs(row)]
    if refused := [pair for pair in pairs if not pair["selected"]]:
        message = "%d of %d answers are not in their documents, such as %r of %s. Those pairs are not used."
        log.warning(message, len(refused), len(pairs), refused[0]["answer"], refused[0]["id"])
    write_table(output, pairs, PAIRS_SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
