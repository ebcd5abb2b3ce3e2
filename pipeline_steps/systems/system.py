"""What every kind of system tells the workflow. Importing a kind must load no model library."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic_core import to_jsonable_python

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.systems import SystemRow
from pipeline_steps.ranking.student import Student
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.systems.paths import Paths

TRAINING_SPLITS = ("train", "validation")


@dataclass(frozen=True, eq=False)
class Training:
    """One model in models/: its step's settings, and its inputs as paths in the run's folder."""

    rule: str
    name: str
    settings: dict[str, Any]
    inputs: dict[str, list[str]]
    start: Sequence["Training"] = ()  # the run's own models whose weights it begins with
    pretrained: Sequence[str] = ()
    unused_code: Sequence[str] = ()

    @property
    def path(self) -> str:
        return f"models/{self.name}"

    @cached_property
    def identity(self) -> str:
        """Equal for trainings that would give the same model."""
        start = [model.identity for model in self.start]
        return json.dumps(to_jsonable_python([self.rule, self.settings, self.inputs, start]), sort_keys=True)

    def with_earlier(self) -> Iterator["Training"]:
        for model in self.start:
            yield from model.with_earlier()
        yield self


@dataclass(frozen=True, eq=False)
class System:
    """A kind of system is a subclass, which its file names as `KIND`. It must define `load`."""

    name: str
    config: RunConfig  # the run's, with this system's settings laid over it
    row: SystemRow  # with what it takes over from its bases
    run_config: RunConfig
    ancestors: tuple["System", ...] = ()  # the earliest that trains the same model names its folder

    uses_gpu: ClassVar[bool] = False
    takes_pairs: ClassVar[bool] = False
    can_be_ranked: ClassVar[bool] = False  # it defines `open_student`, and its writer `samples`
    trained_by: ClassVar[str | None] = None  # the step whose folders `faithsum summarize` opens with this kind

    @staticmethod
    def load(model: str, settings: DecodingSettings, **options: Any) -> Writer:
        """`model` is the folder of its `training`, or its row's checkpoint."""
        raise NotImplementedError

    @staticmethod
    def open_student(model: str) -> Student:
        """The same model, for the ranking stage."""
        raise NotImplementedError

    @property
    def reads(self) -> Sequence[str]:
        """The tables, such as `entities`, whose columns are joined to each document that it summarizes."""
        return ()

    @property
    def training(self) -> Training | None:
        return None

    @property
    def options(self) -> dict[str, Any]:
        """For `load`."""
        return self.row.options or {}

    @property
    def decoding(self) -> DecodingSettings | None:
        """None if it does not search, so that those settings redo nothing."""
        return None

    @property
    def unused_code(self) -> Sequence[str]:
        """Packages that it imports, but whose edits cannot change its summaries."""
        return ()

    @property
    def adopted(self) -> dict[str, str]:
        """The checkpoints that it trains or steers, which must be of our own families, by their config keys."""
        return {}

    @property
    def probed_with(self) -> Sequence[str] | None:
        """The tables that the `probe` rule needs to look into its model. None if it has no such model."""
        return None

    @property
    def has_fes_parts(self) -> bool:
        """Whether its run is to be probed."""
        return False

    def summarizes(self, split: str) -> bool:
        return True

    @property
    def model_name(self) -> str:
        """For the folder of its `training`, if no ancestor has that model."""
        return f"{self.name}-unranked" if self.row.ranked else self.name

    @property
    def paths(self) -> Paths:
        return Paths(self.config, self.run_config)

    @property
    def pairs_table(self) -> str | None:
        return next((table for table in self.reads if table.startswith("qa_pairs")), None)

    @property
    def upper_bound(self) -> bool:
        """Whether it reads the reference of the document that it summarizes."""
        return not {"oracle_labels", "qa_pairs_oracle"}.isdisjoint(self.reads)

    def reads_file(self, split: str) -> Path | None:
        """A user's file that its summaries of the split depend on, which `load` gets as the option `file`."""
        return None

    def options_for(self, split: str) -> dict[str, Any] | None:
        file = self.reads_file(split)
        return self.options | ({"file": str(file)} if file else {}) or None
