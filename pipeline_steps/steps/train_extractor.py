import logging
from collections.abc import Iterator
from pathlib import Path

import torch

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import ExtractorSettings
from pipeline_steps.guidance.examples import extractor_example
from pipeline_steps.guidance.ranking import ENCODER_TOKENS
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.answer_extractor import AnswerExtractor
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import save_model
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, join_rows, read_rows
from pipeline_steps.training.job import TrainingJob

log = logging.getLogger("pipeline_steps")


def main(
    documents: list[Path],
    entities: list[Path],
    oracle_labels: list[Path],
    output: Path,
    backbone: str,
    max_source_tokens: int,
    pairs: int,
    settings: ExtractorSettings,
    seed: int,
    compute: ComputeSettings,
    provenance: Provenance,
) -> None:
    """Train the answer extractor. Each input is two tables: train, then validation."""
    torch.manual_seed(seed)
    origin = settings.encoder or backbone
    pretrained = load_pretrained(origin, without="decoder")
    model = AnswerExtractor(adopt(pretrained), pairs)

    def examples(**tables: Path) -> Iterator[Row]:
        reader = WindowReader(backbone, max_source_tokens)
        encoder = WindowReader(origin, ENCODER_TOKENS) if settings.encoder else None
        for row in join_rows(*map(read_rows, tables.values())):
            example = extractor_example(row, reader.read(row["document"]), encoder)
            yield example | {"labels": [row["candidate_labels"][index] for index in example["candidates"]]}
        reader.log_truncation()

    inputs = {"documents": documents, "entities": entities, "oracle_labels": oracle_labels}
    job = TrainingJob(output, inputs, settings, compute, seed, provenance)
    state = job.run(model, examples, lambda folder, _: save_model(folder, model, pretrained, origin, provenance))
    kept = state.validation_at(state.best_step)
    log.info(
        "Precision at %d on validation: %.3f; the first %d: %.3f; the most frequent %d: %.3f.",
        *(pairs, kept["precision_at_k"], pairs, kept["precision_of_first_k"]),
        *(pairs, kept["precision_of_most_frequent_k"]),
    )


if __name__ == "__main__":
    run_step(main)
