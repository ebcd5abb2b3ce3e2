"""From a system's name to the system: its rows laid over each other, and the variations of sweeps and seeds."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from pipeline_steps.config.loading import overlay
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.systems import BUILT_IN, PARTS, variant_suffix
from pipeline_steps.config.validation import suggestion, validate
from pipeline_steps.errors import UserError
from pipeline_steps.systems.kinds import find_kind
from pipeline_steps.systems.system import System


def resolve_system(config: RunConfig, name: str, descendants: tuple[str, ...] = ()) -> System:
    custom = config.custom_systems or {}
    if name in custom and name in (*BUILT_IN, *PARTS):
        raise UserError(f'custom_systems: the name "{name}" is taken. Choose another.')
    if name in descendants:
        raise UserError(f'custom_systems: "{name}" is its own base. Start it from a built-in system.')
    rows = BUILT_IN | custom
    if name not in rows:
        variations = [(row.setting, value) for row in config.sweeps for value in row.values]
        for key, value in [*variations, *(("seed", seed) for seed in config.seeds)]:
            if name.endswith(suffix := variant_suffix(key, value)):
                return _varied(resolve_system(config, name.removesuffix(suffix), (*descendants, name)), key, value)
        raise UserError(f'There is no system "{name}". {suggestion(name, list(rows))}')
    row, base_config, ancestors = rows[name], config, tuple[System, ...]()
    if not row.stands_alone:
        base = resolve_system(config, row.base, (*descendants, name))
        if base.row.files:
            raise UserError(f'custom_systems.{name}: "{row.base}" is a file of outputs. Choose another base.')
        if not base.takes_pairs and (row.pairs or row.checkpoint):
            raise UserError(f'custom_systems.{name}: "{row.base}" takes no pairs or checkpoint. Remove that key.')
        row, base_config, ancestors = row.over(base.row), base.config, (*base.ancestors, base)
    changed = _changed(base_config, row.settings or {}, f"custom_systems.{name}.settings")
    return find_kind(row.kind_name)(name, changed, row, config, ancestors)


def _varied(system: System, key: str, value: Any) -> System:
    """Its ancestors are varied too, so that `fes_oracle-seed-2` finds its model in `fes-seed-2`."""
    if system.row.files:
        raise UserError(f'sweeps: "{system.name}" is a file of outputs, and has no settings. Name another system.')
    change = value
    for part in reversed(key.split(".")):
        change = {part: change}

    def vary(original: System) -> System:
        config = _changed(original.config, change, f"sweeps, {key} of {system.name}")
        return replace(original, name=original.name + variant_suffix(key, value), config=config)

    ancestors = [*system.ancestors, system]
    for ancestor in system.ancestors:
        with suppress(UserError):  # the value may clash with an ancestor's other settings
            ancestors.append(replace(vary(ancestor), ancestors=tuple(ancestors)))
    return replace(vary(system), ancestors=tuple(ancestors))


def _changed(config: RunConfig, settings: dict[str, Any], source: str) -> RunConfig:
    return validate(RunConfig, overlay(asdict(config), settings), source) if settings else config
