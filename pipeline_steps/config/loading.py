"""From the user's keys to a checked config: the defaults, then the preset, then the keys."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from pipeline_steps.config.data import SPLITS
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.systems import (
    BUILT_IN,
    ORACLE_ROOTS,
    PARTS,
    ROOTS,
    UNIFIED_ROOTS,
    SystemRow,
    variant_suffix,
)
from pipeline_steps.config.validation import suggestion, validate
from pipeline_steps.errors import UserError
from pipeline_steps.locations import PRESETS

DEMO_CORPUS = {split: f"data/demo/{split}.jsonl" for split in SPLITS}


@dataclass(frozen=True)
class System:
    lineage: tuple[str, ...]  # from its root to its own name; the first with its model names the folder
    config: RunConfig
    named_pairs: str | None = None
    checkpoint: str | None = None
    outside: SystemRow | None = None  # its summaries come from a file

    @property
    def pairs(self) -> str:
        return self.named_pairs or "extractor"

    @property
    def guided(self) -> bool:
        """Whether it reads QA pairs."""
        return bool(self.named_pairs) if self.checkpoint else self.trains_backbone and self.config.fes.questions

    @property
    def trains_backbone(self) -> bool:
        """FES, an ablation of it, or the baseline."""
        return self.lineage[0] == "fes" and not self.checkpoint

    @property
    def trained(self) -> bool:
        return self.trains_backbone or (self.lineage[0] in UNIFIED_ROOTS and self.lineage[0] != "oracle_sentences")

    def summarizes(self, split: str) -> bool:
        if self.outside:
            return split in self.outside.files
        return not self.trains_backbone or self.config.fes.summarizes

    @property
    def upper_bound(self) -> bool:
        """Whether it reads the reference of the document that it summarizes."""
        return self.lineage[0] in ORACLE_ROOTS or (self.guided and self.pairs == "oracle")


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.yaml"))


def read_preset(name: str) -> dict[str, Any]:
    if name not in preset_names():
        raise UserError(f'There is no preset "{name}". {suggestion(str(name), preset_names())}')
    return yaml.safe_load((PRESETS / f"{name}.yaml").read_text(encoding="utf-8"))


def load_config(keys: dict[str, Any], file: Path | None = None) -> RunConfig:
    """`file` is the user's `--configfile`, which names the run if nothing else does.

    The demo's schedule and name apply only where no corpus is named, so a user's corpus never inherits them.
    """
    source = str(file or "config.yaml")
    # A section whose keys are all commented out reads as null.
    keys = {key: value for key, value in keys.items() if value is not None}
    preset = read_preset(keys["preset"]) if "preset" in keys else {}
    own_corpus = _names_corpus(keys)
    if not own_corpus and not _names_corpus(preset):
        keys = {"preset": "demo"} | keys
        preset = overlay(read_preset(keys["preset"]), {"data": DEMO_CORPUS})
    if own_corpus:
        name = file.stem if file and file.stem not in ("config", *preset_names()) else "run"
    else:
        name = keys["preset"]
    keys = {"name": "_".join(name.split())} | keys
    if isinstance(keys["name"], int | float):
        keys["name"] = str(keys["name"])
    for key in ("systems", "metrics", "evaluate"):
        if isinstance(keys.get(key), str):
            keys[key] = keys[key].replace(",", " ").split()
    config = validate(RunConfig, overlay(preset, keys), source)
    # Now the defaults too. If 5 were 5.0 only in a system's copy, it would share no stage with the run.
    config = validate(RunConfig, asdict(config), source)
    for system in (*config.systems, *(config.custom_systems or {}), *(row.system for row in config.sweeps)):
        resolve_system(config, system)
    if config.scoring.baseline not in (None, *config.systems):
        hint = suggestion(str(config.scoring.baseline), list(config.systems))
        raise UserError(f'{source}: scoring.baseline "{config.scoring.baseline}" is not among the systems. {hint}')
    if baseline := config.scoring.baseline:
        for split in config.evaluate:
            if not resolve_system(config, baseline).summarizes(split):
                raise UserError(f'{source}: scoring.baseline "{baseline}" has no {split} summaries. Name another.')
    return config


def resolve_system(config: RunConfig, name: str, descendants: tuple[str, ...] = ()) -> System:
    custom = config.custom_systems or {}
    if name in custom and name in (*ROOTS, *BUILT_IN, *PARTS):
        raise UserError(f'custom_systems: the name "{name}" is taken. Choose another.')
    if name in descendants:
        raise UserError(f'custom_systems: "{name}" is its own base. Start it from a built-in system.')
    if name in ROOTS:
        return System((name,), config)
    rows = BUILT_IN | custom
    if name not in rows:
        variations = [(row.setting, value) for row in config.sweeps for value in row.values]
        for key, value in [*variations, *(("seed", seed) for seed in config.seeds)]:
            if name.endswith(suffix := variant_suffix(key, value)):
                return _varied(config, name.removesuffix(suffix), key, value, (*descendants, name))
        raise UserError(f'There is no system "{name}". {suggestion(name, [*ROOTS, *rows])}')
    row = rows[name]
    if row.files:
        return System((name,), config, outside=row)
    base = resolve_system(config, row.base, (*descendants, name))
    if base.outside:
        raise UserError(f'custom_systems.{name}: "{row.base}" is a file of outputs. Choose another base.')
    if base.lineage[0] in UNIFIED_ROOTS and (row.pairs or row.checkpoint):
        raise UserError(f'custom_systems.{name}: "{row.base}" takes no pairs or checkpoint. Remove that key.')
    own = validate(RunConfig, overlay(asdict(base.config), row.settings or {}), f"custom_systems.{name}.settings")
    return replace(
        base,
        lineage=(*base.lineage, name),
        config=own,
        named_pairs=row.pairs or base.named_pairs,
        checkpoint=row.checkpoint or base.checkpoint,
    )


def _varied(config: RunConfig, name: str, key: str, value: Any, descendants: tuple[str, ...]) -> System:
    """Its ancestors are varied too, so that `fes_oracle-seed-2` finds its model in `fes-seed-2`."""
    base, change = resolve_system(config, name, descendants), value
    if base.outside:
        raise UserError(f'sweeps: "{name}" is a file of outputs, and has no settings. Name another system.')
    for part in reversed(key.split(".")):
        change = {part: change}

    def changed(system: System) -> RunConfig:
        return validate(RunConfig, overlay(asdict(system.config), change), f"sweeps, {key} of {name}")

    lineage = list(base.lineage)
    for ancestor in base.lineage[:-1]:
        with suppress(UserError):  # the value may clash with an ancestor's other settings
            changed(resolve_system(config, ancestor))
            lineage.append(ancestor + variant_suffix(key, value))
    return replace(base, lineage=(*lineage, name + variant_suffix(key, value)), config=changed(base))


def overlay(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for key, value in above.items():
        nested = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = overlay(below[key], value) if nested else value
    return merged


def _names_corpus(keys: dict[str, Any]) -> bool:
    data = keys.get("data")
    return isinstance(data, dict) and any(data.get(key) for key in (*SPLITS, "corpus"))
