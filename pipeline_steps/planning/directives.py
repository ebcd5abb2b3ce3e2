"""The words that rules are written in. Most give a function of a job's wildcards, as Snakemake takes it.

A table's name, such as `oracle_labels`, stands for the table under the settings of the job's system or variant.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from pipeline_steps.cache.call import Call
from pipeline_steps.locations import PACKAGE, for_split, is_shard, split_of
from pipeline_steps.planning.comparison import Comparison
from pipeline_steps.planning.plan import Plan, Wildcards, split_of_job
from pipeline_steps.systems.system import TRAINING_SPLITS, System
from pipeline_steps.tables import shard_name
from pipeline_steps.text.spacy_models import DEFAULT_MODEL

Paths = Callable[[Wildcards], list[str]]
# Snakemake knows these only as whole folders, since one job writes all of their shards.
_WRITTEN_WHOLE = ("documents/", "supplied/")


class Directives:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.results = plan, plan.folder.path
        self.fetched_names: dict[str, tuple[str, str]] = {}
        # `fetch` must know every label before any job names it, since a job on Slurm sees only its own rule.
        for config in (plan.config, *(system.config for system in plan.systems.values())):
            self.fetch(
                config.model.backbone, config.extractor.encoder, config.qa.generator.model, config.qa.answerer.model
            )
        self.fetch(*(system.row.checkpoint for system in plan.systems.values()))
        self.fetch(plan.config.entities.spacy_model, DEFAULT_MODEL, kind="spacy")

    def setting(self, key: str) -> Callable[[Wildcards], Any]:
        """Of the config, with dots between its parts."""
        return lambda wildcards: attrgetter(key)(self.plan.paths_of(wildcards).config)

    def shard(self, table: Any) -> Paths:
        """The job's own shard of a table, or of each of several."""

        def shards(wildcards: Wildcards) -> list[str]:
            paths, split = self.plan.paths_of(wildcards), split_of_job(wildcards)
            tables = (paths.table(name, split) for name in _listed(_value(table, wildcards)))
            return [self._file(path, f"{wildcards.shard}.parquet") for path in tables]

        return shards

    def whole(self, table: str, splits: Sequence[str] = TRAINING_SPLITS) -> Paths:
        """Every shard of a table, in each of these splits."""
        return lambda wildcards: self.files(self.plan.paths_of(wildcards).table(table, split) for split in splits)

    def model(self, name: str) -> Paths:
        """A model that systems share, such as `extractor`."""
        return lambda wildcards: [f"{self.results}/{self.plan.paths_of(wildcards).model(name)}"]

    def pretrained(self, *names: Any) -> Paths:
        return lambda wildcards: self.fetch(*(one for name in names for one in _listed(_value(name, wildcards))))

    def of_system(self, pick: Callable[[Any], Any]) -> Callable[[Wildcards], Any]:
        return lambda wildcards: pick(self.plan.system_of(wildcards))

    def trains_on(self, option: str) -> Paths:
        """That input of the job's model, if its kind of system needs it."""
        return lambda wildcards: self.files(self.plan.training_of(wildcards).inputs.get(option, ()))

    def trained_with(self, option: str) -> Callable[[Wildcards], Any]:
        return lambda wildcards: self.plan.training_of(wildcards).settings.get(option)

    def compared(self, pick: Callable[[Comparison], Any]) -> Callable[[Wildcards], Any]:
        return lambda wildcards: pick(self.plan.comparisons[split_of_job(wildcards)])

    def of_each(self, group: str, table: Any) -> Paths:
        """A whole table for each system of a `Comparison`'s group."""

        def path(system: System, split: str) -> str:
            if table in ("summaries", "scores", "probes"):
                return f"{for_split(table, split)}/{system.name}"
            return system.paths.table(_value(table, system), split)

        return self.compared(lambda found: self.files(path(one, found.split) for one in getattr(found, group)))

    def names_of(self, group: str) -> Callable[[Wildcards], list[str]]:
        return self.compared(lambda comparison: [system.name for system in getattr(comparison, group)])

    def files(self, paths: Iterable[str]) -> list[str]:
        """What Snakemake knows of these tables and models."""
        files = []
        for path in paths:
            split = None if path.startswith(_WRITTEN_WHOLE) else split_of(Path(path))
            files += [self._file(path, shard) for shard in self.plan.shards(split)] if split else [self._file(path)]
        return files

    def fetch(self, *names: str | None, kind: str = "transformers") -> list[str]:
        """A local model is an input as it is. For another, the `fetch` rule records a revision."""
        paths = []
        for name in dict.fromkeys(filter(None, names)):
            label = re.sub(r"\W", "_", Path(name).name) + f"-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
            if kind == "spacy" or label not in self.fetched_names:
                self.fetched_names[label] = name, kind
            paths.append(str(Path(name)) if Path(name).is_dir() else f"{self.results}/fetched/{label}.json")
        return paths

    def step(self, script: str, *, sources: Any = (), code: Any = (), unused_code: Any = (), **settings: Any) -> Any:
        """A rule's work: a built-in step or your own script, with its settings.

        Each of the rule's named inputs and outputs becomes an option, and a lone output is `--output`.
        """

        def call(wildcards: Wildcards, input: Any, output: Any) -> Call:
            given = {name: _value(value, wildcards) for name, value in settings.items()}
            inputs = {name: self._tables(name, _listed(files), wildcards) for name, files in input.items() if files}
            models = inputs.pop("models", [])
            return Call(
                Path(script) if script.endswith(".py") else PACKAGE / "steps" / f"{script}.py",
                to_jsonable_python({name: value for name, value in given.items() if value is not None}),
                inputs,
                {name: Path(path) for name, path in output.items()} or {"output": Path(output[0])},
                models,
                list(map(str, _listed(_value(sources, wildcards)))),
                list(map(Path, _listed(_value(code, wildcards)))),
                _listed(_value(unused_code, wildcards)),
                self.results,
            )

        return call

    def _file(self, path: str, shard: str | Path = "") -> str:
        return str(self.results / path / ("" if path.startswith(_WRITTEN_WHOLE) else shard))

    def _tables(self, option: str, files: list[str], wildcards: Wildcards) -> list[Path]:
        """A job for a shard is given shards, and any other job the folders of whole tables."""
        paths = list(map(Path, files))
        if "shard" not in wildcards.keys():  # noqa: SIM118
            return [path.parent if is_shard(path) else path for path in paths if not _is_later_shard(path)]
        folders = tuple(f"{self.results}/{folder}" for folder in _WRITTEN_WHOLE if option != "all_documents")
        return [path / f"{wildcards.shard}.parquet" if str(path).startswith(folders) else path for path in paths]


def one_of(names: Iterable[str]) -> str:
    """For a wildcard's constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def _is_later_shard(path: Path) -> bool:
    return is_shard(path) and path.name != shard_name(0)


def _value(given: Any, argument: Any) -> Any:
    return given(argument) if callable(given) else given


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | Path) else list(value or ())
