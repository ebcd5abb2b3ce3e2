"""Which systems the metrics, the analyses and the report of one split take in."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from pipeline_steps.config.run import RunConfig
from pipeline_steps.systems.ranked import final_training
from pipeline_steps.systems.system import System


@dataclass(frozen=True)
class Comparison:
    config: RunConfig
    systems: list[System]  # those listed, and those that sweeps and seeds add
    split: str

    @property
    def listed(self) -> list[System]:
        return [system for system in self.systems if system.name in self.config.systems]

    @property
    def scored(self) -> list[System]:
        return [system for system in self.systems if system.summarizes(self.split)]

    @property
    def shown(self) -> list[System]:
        return [system for system in self.listed if system in self.scored]

    @cached_property
    def probed(self) -> list[System]:
        """Each distinct model and guidance. A run of plain backbones has no use for a language model."""
        if not any(system.has_fes_parts for system in self.systems):
            return []

        def inputs(system: System) -> Hashable:
            tables = (system.paths.table(table, self.split) for table in system.probed_with or ())
            return (final := final_training(system)) and final.name, *tables

        return _distinct((system for system in self.systems if system.probed_with is not None), inputs)

    @cached_property
    def ranked(self) -> list[System]:
        """One for each extractor. A model that the oracle guides has an extractor too."""
        with_extractor = (
            system
            for system in self.systems
            if system.pairs_table == "qa_pairs" or (system.training and "extractor" in system.training.inputs)
        )
        return _distinct(with_extractor, lambda system: system.paths.model("extractor"))

    @cached_property
    def guided(self) -> list[System]:
        """One for each table of pairs."""
        return _distinct(
            (system for system in self.listed if system.pairs_table),
            lambda system: system.paths.table(system.pairs_table or "", self.split),
        )

    @property
    def has_repeats(self) -> bool:
        return any(final_training(system) and system.config.seed != self.config.seed for system in self.scored)

    @property
    def is_analysed(self) -> bool:
        return bool(self.probed or self.ranked or self.has_repeats)

    @property
    def models(self) -> list[str]:
        """Those whose loss curves are drawn."""
        paths = [system.paths.model("extractor") for system in self.listed if system in self.ranked]
        paths += [s.paths.model("lm") for s in self.listed if s in self.probed and "lm_probs" in (s.probed_with or ())]
        finals = filter(None, map(final_training, self.listed))
        paths += [model.path for final in finals for model in final.with_earlier()]
        return list(dict.fromkeys(paths))


def _distinct(systems: Iterable[System], work: Callable[[System], Hashable]) -> list[System]:
    first: dict[Hashable, System] = {}
    for system in systems:
        first.setdefault(work(system), system)
    return list(first.values())
