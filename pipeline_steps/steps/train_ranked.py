import shutil
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.metrics import ScoringSettings
from pipeline_steps.config.ranking import RankingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.rows import guided_rows
from pipeline_steps.locations import checkpoints_of
from pipeline_steps.metrics.scorer import Scorer
from pipeline_steps.models.ranked import RankedModel
from pipeline_steps.ranking.blending import Blend
from pipeline_steps.ranking.candidates import with_candidates
from pipeline_steps.ranking.references import unsupported_places
from pipeline_steps.ranking.reward import reward
from pipeline_steps.ranking.validation import RewardValidation
from pipeline_steps.steps.runner import run_step
from pipeline_steps.systems.kinds import find_kind
from pipeline_steps.tables import Provenance, Row, count_rows, read_rows
from pipeline_steps.training.examples import Examples
from pipeline_steps.training.job import TrainingJob, tables_of


def main(
    documents: list[Path],
    candidates: Path,
    output: Path,
    kind: str,
    settings: RankingSettings,
    metrics: list[str],
    scoring: ScoringSettings,
    seed: int,
    compute: ComputeSettings,
    provenance: Provenance,
    options: dict[str, Any] | None = None,
    model: Path | None = None,
    checkpoint: str = "",
    entities: list[Path] | None = None,
    qa_pairs: list[Path] | None = None,
    oracle_labels: list[Path] | None = None,
) -> None:
    """Train a --model or --checkpoint to rank its candidates. The other tables come twice: train, then validation."""
    if not count_rows(candidates):
        raise UserError(f"{candidates} is empty, so there is nothing to rank. Raise ranking.candidates.share.")
    system = find_kind(kind)
    student = system.open_student(str(model or checkpoint))
    inputs = {"documents": documents, "entities": entities, "qa_pairs": qa_pairs, "oracle_labels": oracle_labels}
    validation = list(islice(_rows(**tables_of(inputs, "validation")), settings.validation_documents))

    def examples(**tables: Path) -> Iterator[Row]:
        is_training = tables == tables_of(inputs, "train")
        ranked = with_candidates(_rows(**tables), read_rows(candidates))
        for row, own in ranked if is_training else ((row, []) for row in validation):
            rivals = own if settings.ranking_weight else []
            rewards = [reward(rival, row["summary"], settings) for rival in rivals]
            unlearned = unsupported_places(student, row) if settings.supported_only else []
            example = student.example(row, [one["summary"] for one in (row, *rivals)])
            yield example | {"rewards": rewards, "unlearned": unlearned}

    blend = Blend(student.network, settings.blend)

    def save_blended(folder: Path) -> None:
        with blend.applied():
            student.save(folder, provenance)

    def save(folder: Path, _: Examples) -> None:
        save_blended(folder)
        if model and (model / "extractor").is_dir():
            shutil.copytree(model / "extractor", folder / "extractor")

    measure = RewardValidation(
        validation,
        save_blended,
        partial(system.load, settings=settings.decoding, **options or {}),
        checkpoints_of(output) / provenance.key,
        Scorer(metrics, scoring),
        settings,
    )
    network = RankedModel(student.network, settings.ranking_weight, settings.likelihood_weight)
    job = TrainingJob(output, inputs, settings.training, compute, seed, provenance)
    job.run(network, examples, save, "reward", measure)


def _rows(documents: Path, qa_pairs: Path | None = None, **tables: Path) -> Iterator[Row]:
    return guided_rows(documents, ["document", "summary"], *tables.values(), qa_pairs=qa_pairs)


if __name__ == "__main__":
    run_step(main)
