import shutil
from collections.abc import Iterator
from pathlib import Path

import torch

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.guidance import EntitySettings, QaSettings
from pipeline_steps.config.model import FesSettings, ModelSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.examples import summarizer_example, target_tokens
from pipeline_steps.guidance.rows import guided_rows, require, require_guidance
from pipeline_steps.guidance.window import WindowReader
from pipeline_steps.models.checkpoints import adopt, load_pretrained
from pipeline_steps.models.folder import save_model
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.steps.runner import run_step
from pipeline_steps.tables import Provenance, Row
from pipeline_steps.training.examples import Examples
from pipeline_steps.training.job import TrainingJob
from pipeline_steps.training.lengths import adopt_summary_lengths


def main(
    documents: list[Path],
    output: Path,
    model: ModelSettings,
    fes: FesSettings,
    settings: TrainingSettings,
    seed: int,
    compute: ComputeSettings,
    provenance: Provenance,
    entities: list[Path] | None = None,
    qa_pairs: list[Path] | None = None,
    lm_probs: list[Path] | None = None,
    oracle_labels: list[Path] | None = None,
    extractor: Path | None = None,
    entity_settings: EntitySettings | None = None,
    qa_settings: QaSettings | None = None,
) -> None:
    """Train FES, an ablation or the plain backbone. Each input is two tables: train, then validation.

    The extractor and the entity and QA settings are stored with the model, to guide it on new text.
    """
    torch.manual_seed(seed)
    pretrained = load_pretrained(model.backbone)
    network = SummarizerModel(adopt(pretrained), fes, settings.label_smoothing)

    def examples(
        documents: Path,
        entities: Path | None = None,
        qa_pairs: Path | None = None,
        lm_probs: Path | None = None,
        oracle_labels: Path | None = None,
    ) -> Iterator[Row]:
        sources = WindowReader(model.backbone, model.max_source_tokens)
        targets = WindowReader(model.backbone, model.max_target_tokens)
        for row in guided_rows(
            documents, ["document", "summary"], entities, lm_probs, oracle_labels, qa_pairs=qa_pairs
        ):
            example = summarizer_example(require_guidance(row, fes), sources)
            example["target"] = target_tokens(targets, row["summary"])
            if fes.margin_weight:
                require(row, "token_ids", "--lm-probs")
                if row["token_ids"] != example["target"]:
                    raise UserError(f"{lm_probs} has other tokens. Make it with this backbone and max_target_tokens.")
                example["lm_probs"] = row["probabilities"]
            if fes.sentence_attention:
                require(row, "sentence_labels", "--oracle-labels")
                example["labels"] = row["sentence_labels"][: len(example["sentences"])]
            yield example
        sources.log_truncation()
        targets.log_truncation("summaries")

    def save(folder: Path, training: Examples) -> None:
        adopt_summary_lengths(pretrained.generation_config, training)
        save_model(folder, network, pretrained, model.backbone, provenance)
        if extractor:
            shutil.copytree(extractor, folder / "extractor")

    inputs = {"documents": documents, "entities": entities, "qa_pairs": qa_pairs, "lm_probs": lm_probs}
    inputs["oracle_labels"] = oracle_labels
    TrainingJob(output, inputs, settings, compute, seed, provenance).run(
        network, examples, save, "summary_loss" if fes.summarizes else "answer_loss"
    )


if __name__ == "__main__":
    run_step(main)
