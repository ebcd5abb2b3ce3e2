"""A run's systems and models, and how a job's wildcards lead to its settings."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pipeline_steps.cache.current import RunFolder
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.validation import suggestion
from pipeline_steps.errors import UserError
from pipeline_steps.locations import RESULTS
from pipeline_steps.metrics.catalog import find_metric
from pipeline_steps.planning.comparison import Comparison
from pipeline_steps.systems.lineup import compared_systems
from pipeline_steps.systems.paths import VARIES_WITH, Paths
from pipeline_steps.systems.ranked import final_training
from pipeline_steps.systems.resolving import resolve_system
from pipeline_steps.systems.system import TRAINING_SPLITS, System, Training
from pipeline_steps.tables import in_shard_order, shard_name

Wildcards = Any


class Plan:
    def __init__(self, config: RunConfig) -> None:
        self.config, self.folder = config, RunFolder(RESULTS / config.name)
        for name in config.metrics:
            find_metric(name)
        compared = compared_systems(config)
        # Their stages can be named as targets even if no listed system needs them.
        self.other_systems = ["fes", "unified"] if set(TRAINING_SPLITS) <= set(config.data.splits) else []
        names = dict.fromkeys([*compared, *(config.custom_systems or {}), *self.other_systems])
        self.systems = {name: resolve_system(config, name) for name in names}
        # A ranked ancestor may give its name to a system's candidates or model.
        kin = {one.name: one for system in self.systems.values() for one in system.ancestors if one.row.ranked}
        self.systems = kin | self.systems
        self.comparisons = {
            split: Comparison(config, [self.systems[name] for name in compared], split)
            for split in ("test", "validation")
        }
        finals = filter(None, map(final_training, self.systems.values()))
        self.trainings = {training.name: training for final in finals for training in final.with_earlier()}
        self._variants = {
            system.paths.variant(name): system.paths for system in self.systems.values() for name in VARIES_WITH
        }
        self._check_baseline()

    def system_of(self, wildcards: Wildcards) -> System | None:
        return self.systems.get(wildcards.get("system") or wildcards.get("ranked"))

    def paths_of(self, wildcards: Wildcards) -> Paths:
        if system := self.system_of(wildcards):
            return system.paths
        return self._variants[variant] if (variant := wildcards.get("variant")) else Paths(self.config, self.config)

    def training_of(self, wildcards: Wildcards) -> Training:
        return self.trainings[wildcards.get("model") or wildcards.ranked]

    def models_of(self, rule: str) -> Iterable[str]:
        return (name for name, training in self.trainings.items() if training.rule == rule)

    def shards(self, split: str) -> list[Path]:
        """Until `ingest` has counted the documents, the first, which every table has."""
        found = self.folder.files_of(self.folder.path / "documents" / split)
        return in_shard_order(Path(name) for name in found if name.endswith(".parquet")) or [Path(shard_name(0))]

    def _check_baseline(self) -> None:
        config = self.config
        if baseline := config.scoring.baseline:
            if baseline not in config.systems:
                hint = suggestion(baseline, list(config.systems))
                raise UserError(f'scoring.baseline "{baseline}" is not among the systems. {hint}')
            for split in config.evaluate:
                if not self.systems[baseline].summarizes(split):
                    raise UserError(f'scoring.baseline "{baseline}" has no {split} summaries. Name another.')


def split_of_job(wildcards: Wildcards) -> str:
    """Evaluations' names end in `_validation`, or for test in nothing. The ranking stage is about training."""
    if wildcards.get("ranked"):
        return "train"
    return wildcards.get("split") or (wildcards.get("suffix") or "_test").removeprefix("_")
