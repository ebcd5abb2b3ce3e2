from pathlib import Path
from typing import Any

from pipeline_steps.config.lineup import Lineup
from pipeline_steps.errors import UserError
from pipeline_steps.report.page.costs import cost_grids
from pipeline_steps.report.page.page import write_report
from pipeline_steps.report.page.run import Run
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, provenance_of


def main(
    documents: Path,
    output: Path,
    exports: Path,
    config: dict[str, Any],
    lineup: Lineup,
    provenance: Provenance,
    summaries: list[Path] | None = None,
    scores: list[Path] | None = None,
    guided: tuple[str, ...] = (),
    qa_pairs: list[Path] | None = None,
    entities: Path | None = None,
    metrics: Path | None = None,
    analyses: Path | None = None,
    trained: list[Path] | None = None,
    marks: Path | None = None,
    split: str = "",
) -> None:
    """Write the report's page, and its tables and figures into the folder --exports.

    A folder of --summaries or --scores is named after its system. --guided names the system of each of
    --qa-pairs. Without --marks, those are found here. Times and memory are those of the jobs that are
    recorded in the page's folder.
    """
    summarized, scored = ({table.name: table for table in tables or []} for tables in (summaries, scores))
    if summarized.keys() != scored.keys() or len(guided) != len(qa_pairs or []):
        raise UserError("Give --scores for each of --summaries, and --qa-pairs for each of --guided.")
    pairs = dict(zip(guided, qa_pairs or [], strict=True))
    run = Run(
        split or documents.name,
        config,
        lineup,
        documents,
        summarized,
        scored,
        pairs,
        entities,
        metrics,
        analyses,
        trained or [],
        marks,
    )
    made = map(provenance_of, [*run.trained, *pairs.values(), *summarized.values(), *scored.values()])
    models = {name: revision for one in (*made, provenance) if one for name, revision in one.models.items()}
    write_report(output, exports, run, cost_grids(output.parent), models)


if __name__ == "__main__":
    run_step(main)
