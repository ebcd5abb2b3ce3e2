import logging
import math
from collections.abc import Iterator
from pathlib import Path

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.guidance.examples import target_tokens
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import save_model
from pipeline_steps.models.language_model import LanguageModel
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, read_rows
from pipeline_steps.training.job import TrainingJob

log = logging.getLogger("pipeline_steps")


def main(
    documents: list[Path],
    output: Path,
    backbone: str,
    max_target_tokens: int,
    settings: TrainingSettings,
    seed: int,
    compute: ComputeSettings,
    provenance: Provenance,
) -> None:
    """Fine-tune the backbone's decoder on summaries alone. `documents` is two tables: train, then validation."""
    pretrained = load_pretrained(backbone, without="encoder")
    model = LanguageModel(adopt(pretrained))

    def examples(documents: Path) -> Iterator[Row]:
        reader = WindowReader(backbone, max_target_tokens)
        for row in read_rows(documents, ["id", "summary"]):
            yield {"id": row["id"], "target": target_tokens(reader, row["summary"])}
        reader.log_truncation("summaries")

    job = TrainingJob(output, {"documents": documents}, settings, compute, seed, provenance)
    state = job.run(model, examples, lambda folder, _: save_model(folder, model, pretrained, backbone, provenance))
    before, after = (row["loss"] / row["tokens"] for row in map(state.validation_at, (0, state.best_step)))
    log.info("Validation perplexity: %.1f before, %.1f after.", math.exp(before), math.exp(after))


if __name__ == "__main__":
    run_step(main)
