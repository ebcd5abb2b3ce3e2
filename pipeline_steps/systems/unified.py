"""Hsu et al.'s systems. The option `regime` names the training that gives the model, and `extract` runs only
that model's extractor. Each regime starts from the models before it.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline_steps.cache.digests import digest_of
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.config.unified import AbstracterDesign, Design, ExtractorDesign
from pipeline_steps.errors import UserError
from pipeline_steps.ranking.student import Student
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.systems.paths import Paths
from pipeline_steps.systems.system import TRAINING_SPLITS, System, Training


class Unified(System):
    uses_gpu = can_be_ranked = True
    trained_by = "train_unified"

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        from pipeline_steps.summarizing.unified import UnifiedWriter

        if "prompt" in options:
            raise UserError(f"{model} was trained on documents alone. Remove the prompt.")
        return UnifiedWriter.load(Path(model), settings, options.get("extract", False))

    @staticmethod
    def open_student(model: str) -> Student:
        from pipeline_steps.ranking.unified import UnifiedStudent

        return UnifiedStudent(Path(model))

    @property
    def reads(self) -> Sequence[str]:
        return ("entities", "oracle_labels") if self.options["regime"] == "abstracter" else ("entities",)

    @property
    def decoding(self) -> DecodingSettings | None:
        return None if self.options.get("extract") else self.config.decoding

    @cached_property
    def training(self) -> Training:
        """A built-in system's model has its own folder. Another is named after the system that first has it."""
        run = self.run_config
        ablated = replace(run.unified, weights=replace(run.unified.weights, inconsistency=0.0))
        ablation = regimes(Paths(replace(run, unified=ablated), run))["unified"]
        folders = {ablation.identity: "unified_no_inconsistency"}
        folders |= {regime.identity: regime.name for regime in regimes(Paths(run, run)).values()}
        kin = (*self.ancestors, self)
        final = {system.model_name: regimes(system.paths, folders)[system.options["regime"]] for system in kin}
        wanted = final[self.model_name]
        first = next(name for name, regime in final.items() if regime.identity == wanted.identity)
        return replace(wanted, name=folders.get(wanted.identity, first))


def regimes(paths: Paths, folders: dict[str, str] | None = None) -> dict[str, Training]:
    """By name. Given `folders`, by identity, a regime that is not among them gets a folder of its own."""
    settings, found = paths.config.unified, dict[str, Training]()
    widths, limits, steps = settings.widths, settings.limits, settings.steps

    def add(name: str, design: Design, step_count: int, *start: str) -> None:
        regime = _regime(paths, name, design, step_count, [found[earlier] for earlier in start])
        if folders is not None:
            regime = replace(regime, name=folders.get(regime.identity, f"{name}-{digest_of(regime.identity)[:8]}"))
        found[name] = regime

    def add_abstracter(name: str, reads: Any, step_count: int, coverage_steps: int) -> None:
        sizes = {"embedding_width": widths.embedding, "width": widths.abstracter}
        plain = AbstracterDesign(
            reads=reads, source_words=limits.source_words, summary_words=limits.summary_words, coverage=False, **sizes
        )
        add(first := f"{name}_before_coverage", Design(abstracter=plain), step_count)
        found[name] = found[first]
        if coverage_steps:
            weights = replace(
                Design().weights, abstracter=settings.weights.abstracter, coverage=settings.weights.coverage
            )
            add(name, Design(abstracter=replace(plain, coverage=True), weights=weights), coverage_steps, first)

    extractor = ExtractorDesign(
        embedding_width=widths.embedding,
        width=widths.extractor,
        sentences=limits.sentences,
        sentence_words=limits.sentence_words,
    )
    add("sentence_extractor", Design(extractor=extractor), steps.extractor)
    add_abstracter("abstracter", "oracle", steps.abstracter, steps.coverage)
    add_abstracter("pointer_generator", "article", steps.pointer_generator, steps.pointer_generator_coverage)

    both = replace(found["abstracter"].settings["design"], extractor=extractor)
    two_stage = replace(both, abstracter=replace(both.abstracter, reads="extracted"))
    add("unified_two_stage", two_stage, steps.two_stage, "sentence_extractor", "abstracter")
    whole_article = replace(both.abstracter, reads="article", source_words=limits.end_to_end_words)
    end_to_end = replace(both, abstracter=whole_article, weights=settings.weights, top_words=settings.top_words)
    add("unified", end_to_end, steps.end_to_end, "sentence_extractor", "abstracter")
    return found


def _regime(paths: Paths, name: str, design: Design, steps: int, start: list[Training]) -> Training:
    settings = paths.config.unified
    rate = settings.end_to_end_learning_rate if design.end_to_end else settings.learning_rate
    alone = settings.batch_size.abstracter if design.abstracter else settings.batch_size.extractor
    training = TrainingSettings(
        steps=steps,
        batch_size=settings.batch_size.end_to_end if design.end_to_end else alone,
        optimizer=settings.optimizer,
        schedule="constant",
        learning_rate=rate,
        new_layers_learning_rate=rate,
        warmup_steps=0,
        weight_decay=0,
        max_gradient_norm=settings.max_gradient_norm,
        label_smoothing=0,
        validate_every=settings.validate_every,
        patience=settings.patience,
        precision=settings.precision,
    )
    tables = ["documents", "entities", "oracle_labels"] if design.needs_oracle else ["documents", "entities"]
    inputs = {table: [paths.table(table, split) for split in TRAINING_SPLITS] for table in tables}
    inputs["vocabulary"] = [paths.model("vocabulary")]
    options = {"design": design, "settings": training, "seed": paths.config.seed}
    return Training(Unified.trained_by, name, options, inputs, start)


KIND = Unified
