from pathlib import Path

from pipeline_steps.report.marks import MARKS_SCHEMA, mark_summaries
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, write_table


def main(documents: Path, summaries: list[Path], output: Path, provenance: Provenance) -> None:
    """Find each system's copy rate and unsupported names and numbers, for the report."""
    write_table(output, mark_summaries(documents, summaries), MARKS_SCHEMA, provenance)


if __name__ == "__main__":
    run_step(main)
