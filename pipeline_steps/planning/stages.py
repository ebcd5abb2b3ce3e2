"""The DAG: each stage's settings and inputs. A stage reruns when these, or its code, change."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from pipeline_steps.config.data import split_source
from pipeline_steps.config.loading import System, resolve_system
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.systems import UNIFIED_ROOTS, SystemRow
from pipeline_steps.config.variants import compared_systems
from pipeline_steps.corpus.sources import find_files, local_files
from pipeline_steps.corpus.spacy_models import DEFAULT_MODEL
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import requirements
from pipeline_steps.planning.digests import digest_of_files
from pipeline_steps.planning.stage import TRAINING_SPLITS, Stage, for_split
from pipeline_steps.planning.unified_stages import unified_summaries


class Stages:
    """Builds stages under one system's settings.

    A stage that differs from the run's `main` one gets a folder of its own, so no system disturbs another.
    """

    def __init__(self, config: RunConfig, main: "Stages | None" = None) -> None:
        self.config, self.main = config, main
        self._documents: dict[str, Stage] = {}

    def documents(self, split: str) -> Stage:
        if self.main:
            return self.main.documents(split)
        if split in self._documents:
            return self._documents[split]
        source = split_source(self.config.data, split, self.config.seed)
        self._documents[split] = Stage(
            "ingest",
            f"documents/{split}",
            {"source": source, "shard_size": self.config.compute.shard_size},
            {"training": self.documents("train")} if source.exclude_training else {},
            split=split,
            data_digest=digest_of_files(local_files(source)),
        )
        return self._documents[split]

    def entities(self, split: str) -> Stage:
        settings = self.config.entities
        return self._table(
            "entities",
            "entities",
            split,
            {"settings": settings},
            {},
            [fetched(settings.spacy_model, "spacy")],
        )

    def oracle_labels(self, split: str) -> Stage:
        settings = self._window | {"pairs": self.config.qa.pairs}
        inputs = {"entities": self.entities(split)}
        stage = self._table("oracle_labels", "oracle_labels", split, settings, inputs, [self._backbone])
        return self._apart(stage, self.main.oracle_labels(split) if self.main else None)

    def extractor(self) -> Stage:
        config = self.config
        stage = Stage(
            "train_extractor",
            "models/extractor",
            self._window | {"pairs": config.qa.pairs, "settings": config.extractor, "seed": config.seed},
            {
                "documents": [self.documents(split) for split in TRAINING_SPLITS],
                "entities": [self.entities(split) for split in TRAINING_SPLITS],
                "oracle_labels": [self.oracle_labels(split) for split in TRAINING_SPLITS],
            },
            [self._backbone, *([fetched(config.extractor.encoder)] if config.extractor.encoder else [])],
        )
        return self._apart(stage, self.main.extractor() if self.main else None)

    def ranks(self, split: str, ranker: str) -> Stage:
        if ranker == "oracle":
            return self.oracle_labels(split)
        table, settings, inputs = "answer_ranks", self._window, {"entities": self.entities(split)}
        if ranker == "random":
            table, settings = "answer_ranks_random", settings | {"seed": self.config.seed}
        else:
            inputs["extractor"] = self.extractor()
        stage = self._table("rank_answers", table, split, settings, inputs, [self._backbone])
        return self._apart(stage, self.main.ranks(split, ranker) if self.main else None)

    def qa_pairs(self, split: str, pairs: str = "extractor") -> Stage:
        # Training sees the oracle's pairs. Validation and test do only if the system is the oracle.
        ranker = "oracle" if split == "train" and pairs != "random" else pairs
        table = "qa_pairs" if ranker == ("oracle" if split == "train" else "extractor") else f"qa_pairs_{ranker}"
        qa = self.config.qa
        inputs = {"entities": self.entities(split), "ranks": self.ranks(split, ranker)}
        models = [fetched(qa.generator.model), fetched(qa.answerer.model)]
        stage = self._table("qa_pairs", table, split, {"settings": qa}, inputs, models)
        return self._apart(stage, self.main.qa_pairs(split, pairs) if self.main else None)

    def lm(self) -> Stage:
        config = self.config
        settings = {"backbone": config.model.backbone, "max_target_tokens": config.model.max_target_tokens}
        stage = Stage(
            "train_lm",
            "models/lm",
            settings | {"settings": config.lm, "seed": config.seed},
            {"documents": [self.documents(split) for split in TRAINING_SPLITS]},
            [self._backbone],
        )
        return self._apart(stage, self.main.lm() if self.main else None)

    def lm_probs(self, split: str) -> Stage:
        stage = self._table("lm_probs", "lm_probs", split, {}, {"lm": self.lm()}, [])
        return self._apart(stage, self.main.lm_probs(split) if self.main else None)

    def summarizer(self, name: str, pairs: str) -> Stage:
        config, fes = self.config, self.config.fes
        settings = {"model": config.model, "fes": fes, "settings": config.training, "seed": config.seed}
        inputs: dict[str, Any] = {"documents": [self.documents(split) for split in TRAINING_SPLITS]}
        if fes.has_graph:
            settings["entity_settings"] = config.entities
            inputs["entities"] = [self.entities(split) for split in TRAINING_SPLITS]
        if fes.questions:
            pairs = "random" if pairs == "random" else "extractor"
            settings["qa_settings"] = config.qa
            inputs["qa_pairs"] = [self.qa_pairs(split, pairs) for split in TRAINING_SPLITS]
            if pairs == "extractor":
                inputs["extractor"] = self.extractor()
        if fes.margin_weight:
            inputs["lm_probs"] = [self.lm_probs(split) for split in TRAINING_SPLITS]
        unused: tuple[str, ...] = () if fes.has_graph or fes.margin_weight else ("pipeline_steps.models.fes",)
        if fes.sentence_attention:
            inputs["oracle_labels"] = [self.oracle_labels(split) for split in TRAINING_SPLITS]
        else:
            unused += ("pipeline_steps.models.fes.sentence_attention",)
        return Stage("train_summarizer", f"models/{name}", settings, inputs, [self._backbone], unused_code=unused)

    def summaries(self, system: System, split: str) -> Stage:
        stage, decoding = self._summaries(system, split), system.config.decoding
        if stage.settings.get("settings") is decoding and decoding.faithful:
            return replace(stage, models=[*stage.models, fetched(DEFAULT_MODEL, "spacy")])
        faithful_code = ("pipeline_steps.summarizing.guard", "pipeline_steps.summarizing.support")
        return replace(stage, unused_code=(*stage.unused_code, *faithful_code))

    def _summaries(self, system: System, split: str) -> Stage:
        path = f"{for_split('summaries', split)}/{system.lineage[-1]}"
        if system.outside:
            return self._outside_outputs(system.outside, split, path)
        if system.lineage[0] in UNIFIED_ROOTS:
            return unified_summaries(self, system, split, path)
        inputs: dict[str, Any] = {"documents": self.documents(split)}
        if system.lineage[0] == "lead3":
            return Stage("lead3", path, {}, inputs | {"entities": self.entities(split)}, split=split)
        own, fes = Stages(system.config, self), system.config.fes
        settings: dict[str, Any] = {"settings": system.config.decoding}
        if system.checkpoint:
            settings["checkpoint"] = system.checkpoint
            if system.guided:
                inputs |= {"entities": self.entities(split), "qa_pairs": own.qa_pairs(split, system.pairs)}
            unused = () if system.guided else ("pipeline_steps.models.fes",)
            return Stage("generate", path, settings, inputs, [fetched(system.checkpoint)], split, unused_code=unused)
        inputs["model"] = model = self.trained_model(system)
        if fes.has_graph:
            inputs["entities"] = self.entities(split)
        if fes.questions:
            inputs["qa_pairs"] = own.qa_pairs(split, system.pairs)
        return Stage("generate", path, settings, inputs, split=split, unused_code=model.unused_code)

    def trained_model(self, system: System) -> Stage:
        """Named after the earliest ancestor that trains the same model, as `fes` for `fes_oracle`."""
        ancestors = [resolve_system(self.config, name) for name in system.lineage]
        stages = [Stages(one.config, self).summarizer(one.lineage[-1], one.pairs) for one in ancestors]
        return next(stage for stage in stages if stage.identity == stages[-1].identity)

    def scores(self, name: str, split: str) -> Stage:
        config = self.config
        needs = requirements(config.metrics, config.scoring)
        return Stage(
            "score",
            f"{for_split('scores', split)}/{name}",
            {"metrics": config.metrics, "settings": config.scoring},
            {
                "documents": self.documents(split),
                "summaries": self.summaries(resolve_system(config, name), split),
            },
            [*map(fetched, needs.models), *[fetched(DEFAULT_MODEL, "spacy")] * needs.spacy],
            split,
        )

    def metrics(self, split: str) -> Stage | None:
        """None if no system summarizes the split."""
        systems = {name: resolve_system(self.config, name) for name in compared_systems(self.config)}
        scored = [name for name, system in systems.items() if system.summarizes(split)]
        if not scored:
            return None
        upper_bounds = [name for name in scored if systems[name].upper_bound]
        return Stage(
            "metrics",
            f"{for_split('metrics', split)}.parquet",
            {"settings": self.config.scoring, "seed": self.config.seed, "upper_bounds": upper_bounds},
            {"scores": [self.scores(name, split) for name in scored]},
        )

    def _outside_outputs(self, row: SystemRow, split: str, path: str) -> Stage:
        try:
            digest = digest_of_files(file.path for file in find_files(row.files[split]))
        except UserError as error:
            raise UserError(f"custom_systems.{Path(path).name}: {error}") from None
        settings = {"file": row.files[split], "split": self.config.scoring.sentences == "auto"}
        settings |= {"column": row.outputs_column} if row.outputs_column else {}
        inputs: dict[str, Any] = {"documents": self.documents(split)}
        return Stage("outside_outputs", path, settings, inputs, split=split, data_digest=digest)

    @property
    def _backbone(self) -> Stage:
        return fetched(self.config.model.backbone)

    @property
    def _window(self) -> dict[str, Any]:
        return {
            "backbone": self.config.model.backbone,
            "max_source_tokens": self.config.model.max_source_tokens,
        }

    def _table(
        self,
        step: str,
        table: str,
        split: str,
        settings: dict[str, Any],
        inputs: dict[str, Stage],
        models: list[Stage],
    ) -> Stage:
        return Stage(step, f"{table}/{split}", settings, {"documents": self.documents(split), **inputs}, models, split)

    @staticmethod
    def _apart(stage: Stage, main: Stage | None) -> Stage:
        if main is None or main.identity == stage.identity:
            return stage
        if stage.split is None:
            return replace(stage, path=f"{stage.path}-{stage.identity}")
        return replace(stage, path=stage.path.replace("/", f"-{stage.identity}/", 1))


def fetched(name: str, kind: str = "transformers") -> Stage:
    """A hub model keeps the revision first fetched. A local folder is fetched again when its files change."""
    folder = Path(name)
    digest = digest_of_files(sorted(path for path in folder.rglob("*") if path.is_file())) if folder.is_dir() else ""
    label = "".join(character if character.isalnum() else "_" for character in folder.name)
    path = f"fetched/{label}-{hashlib.sha256(name.encode()).hexdigest()[:6]}.json"
    return Stage("fetch", path, {"name": name, "kind": kind}, data_digest=digest)
