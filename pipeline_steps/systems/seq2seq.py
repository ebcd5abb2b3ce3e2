"""The backbone, fine-tuned with any of FES's parts: FES, its ablations, and the baseline, which has none."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from pipeline_steps.systems.pretrained import PAIRS_TABLES, Pretrained
from pipeline_steps.systems.system import TRAINING_SPLITS, Training


class Seq2Seq(Pretrained):
    trained_by = "train_summarizer"

    @property
    def reads(self) -> Sequence[str]:
        if self.config.fes.questions:
            return "entities", PAIRS_TABLES[self.row.pairs or "extractor"]
        return ("entities",) if self.config.fes.has_graph else ()

    @cached_property
    def training(self) -> Training:
        wanted = self._training()
        trainings = (system._training() for system in self.ancestors if isinstance(system, Seq2Seq))
        return next((training for training in trainings if training.identity == wanted.identity), wanted)

    @property
    def unused_code(self) -> Sequence[str]:
        if self.config.fes.sentence_attention:
            return ()
        return ("models.fes.sentence_attention",) if self.has_fes_parts else ("models.fes",)

    @property
    def probed_with(self) -> Sequence[str]:
        return (*self.reads, "lm_probs") if self.config.fes.summarizes else self.reads

    @property
    def has_fes_parts(self) -> bool:
        return self.config.fes.has_graph or bool(self.config.fes.margin_weight)

    def summarizes(self, split: str) -> bool:
        return self.config.fes.summarizes

    def _training(self) -> Training:
        config, fes = self.config, self.config.fes
        settings: dict[str, Any] = {"model": config.model, "fes": fes, "settings": config.training, "seed": config.seed}
        tables, inputs, pretrained = {"documents": "documents"}, {}, [config.model.backbone]
        # The model's folder records how its guidance was made, to make it for new text.
        if fes.has_graph:
            tables["entities"], settings["entity_settings"] = "entities", config.entities
            pretrained.append(config.entities.spacy_model)
        if fes.questions:
            tables["qa_pairs"], settings["qa_settings"] = "qa_pairs", config.qa
            pretrained += [config.qa.generator.model, config.qa.answerer.model]
            if self.row.pairs == "random":
                tables["qa_pairs"] = "qa_pairs_random"
            else:
                inputs["extractor"] = [self.paths.model("extractor")]
        if fes.margin_weight:
            tables["lm_probs"] = "lm_probs"
        if fes.sentence_attention:
            tables["oracle_labels"] = "oracle_labels"
        inputs |= {
            name: [self.paths.table(table, split) for split in TRAINING_SPLITS] for name, table in tables.items()
        }
        return Training(self.trained_by, self.model_name, settings, inputs, (), pretrained, self.unused_code)


KIND = Seq2Seq
