from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch
from transformers import GenerationConfig

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.config.unified import Design
from pipeline_steps.errors import UserError
from pipeline_steps.models.unified.folder import save_unified, start_from
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.reading import Reader
from pipeline_steps.models.unified.vocabulary import END, Vocabulary
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row, join_rows, read_rows
from pipeline_steps.training.examples import Examples
from pipeline_steps.training.job import TrainingJob
from pipeline_steps.training.lengths import adopt_summary_lengths
from pipeline_steps.training.unified_examples import unified_examples

# The paper's batches of 16 fit in one pass, which recurrent layers need to run at speed.
TOKENS_PER_BATCH = 16_384


def main(
    documents: list[Path],
    entities: list[Path],
    vocabulary: Path,
    output: Path,
    design: Design,
    settings: TrainingSettings,
    seed: int,
    compute: ComputeSettings,
    provenance: Provenance,
    oracle_labels: list[Path] | None = None,
    start: list[Path] | None = None,
) -> None:
    """Run one training regime of the unified model, from the weights of the `--start` models.

    Each table is given twice: train, then validation.
    """
    if not design.extractor and not design.abstracter:
        raise UserError("--design has neither an extractor nor an abstracter. Give it one.")
    if design.needs_oracle and not oracle_labels:
        raise UserError("This regime needs --oracle-labels. Pass those tables.")
    torch.manual_seed(seed)
    words = Vocabulary.load(vocabulary)
    model = UnifiedModel(len(words), design)
    for folder in start or []:
        start_from(model, words, folder)

    def examples(documents: Path, entities: Path, oracle_labels: Path | None = None) -> Iterator[Row]:
        labels = [read_rows(oracle_labels, ["id", "sentence_labels"])] if oracle_labels else []
        rows = join_rows(read_rows(documents), read_rows(entities, ["id", "sentences"]), *labels)
        reader = Reader(design, words)
        yield from unified_examples(rows, reader, model)
        reader.log_truncation()

    def save(folder: Path, training: Examples) -> None:
        save_unified(folder, model, words, provenance)
        if design.abstracter:
            search = GenerationConfig(num_beams=4, early_stopping=True, eos_token_id=END)
            adopt_summary_lengths(search, training)
            search.save_pretrained(folder)

    compute = replace(compute, tokens_per_batch=compute.tokens_per_batch or TOKENS_PER_BATCH)
    inputs = {"documents": documents, "entities": entities, "oracle_labels": oracle_labels}
    job = TrainingJob(output, inputs, settings, compute, seed, provenance)
    job.run(model, examples, save)


if __name__ == "__main__":
    run_step(main)
