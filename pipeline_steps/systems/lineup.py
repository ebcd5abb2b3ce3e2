"""The systems that a run compares: those listed, each sweep's values, and their repeats with other seeds."""

from dataclasses import replace
from functools import reduce
from typing import Any

from pipeline_steps.config.lineup import Lineup, Sweep
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.systems import SweepRow, variant_suffix
from pipeline_steps.errors import UserError
from pipeline_steps.systems.ranked import final_training
from pipeline_steps.systems.resolving import resolve_system


def compared_systems(config: RunConfig) -> list[str]:
    lineup = _without_bounds(config)
    swept = [name for sweep in lineup.sweeps for name in sweep.names]
    repeated = [name for names in (lineup.repeats or {}).values() for name in names]
    return list(dict.fromkeys([*config.systems, *swept, *repeated]))


def lineup_of(config: RunConfig) -> Lineup:
    bounds = tuple(name for name in compared_systems(config) if resolve_system(config, name).upper_bound)
    return replace(_without_bounds(config), upper_bounds=bounds)


def _without_bounds(config: RunConfig) -> Lineup:
    sweeps = tuple(_sweep(config, row) for row in config.sweeps)
    repeats = {}
    for name in dict.fromkeys([*config.systems, *(name for sweep in sweeps for name in sweep.names)]):
        if config.seeds and final_training(resolve_system(config, name)):
            names = tuple(dict.fromkeys([name, *(_variant(config, name, "seed", s)[0] for s in config.seeds)]))
            if len(names) > 1:
                repeats[name] = names
    return Lineup(listed=config.systems, repeats=repeats, sweeps=sweeps)


def _sweep(config: RunConfig, row: SweepRow) -> Sweep:
    names, values = zip(*(_variant(config, row.system, row.setting, v) for v in row.values), strict=True)
    if len(set(names)) < len(names) or len(set(values)) < len(values):
        raise UserError(f"sweeps: two values of {row.setting} are the same, or differ only in punctuation. Remove one.")
    return Sweep(system=row.system, setting=row.setting, values=values, names=names)


def _variant(config: RunConfig, system: str, setting: str, value: Any) -> tuple[str, Any]:
    """Its name, and the value as the setting's type. With the system's own value, it is the system itself."""
    name = system + variant_suffix(setting, value)
    if name in (config.custom_systems or {}):
        raise UserError(f'custom_systems: the name "{name}" is taken by a sweep or a seed. Choose another.')
    varied, unvaried = (reduce(_part, setting.split("."), resolve_system(config, one).config) for one in (name, system))
    return system if varied == unvaried else name, varied


def _part(settings: Any, key: str) -> Any:
    """A column that a reward does not name has weight 0."""
    return settings.get(key, 0) if isinstance(settings, dict) else getattr(settings, key)
