"""From the user's keys to a checked config: the defaults, then the preset, then the keys."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from pipeline_steps.config.data import SPLITS
from pipeline_steps.config.run import RunConfig
from pipeline_steps.config.validation import suggestion, validate
from pipeline_steps.errors import UserError
from pipeline_steps.locations import PRESETS

DEMO_CORPUS = {split: f"data/demo/{split}.jsonl" for split in SPLITS}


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
    keys = {"name": _name_after(file) if own_corpus else keys["preset"]} | keys
    if isinstance(keys["name"], int | float):
        keys["name"] = str(keys["name"])
    for key in ("systems", "metrics", "evaluate"):
        if isinstance(keys.get(key), str):
            keys[key] = keys[key].replace(",", " ").split()
    config = validate(RunConfig, overlay(preset, keys), source)
    # Now the defaults too. If 5 were 5.0 only in a system's copy, it would share no stage with the run.
    return validate(RunConfig, asdict(config), source)


def _name_after(file: Path | None) -> str:
    """A config.yaml is named by its folder. A preset's name stays with the preset's own corpus."""
    name = "run" if file is None else file.stem
    if file and name == "config":
        folder = file.resolve().parent
        name = "run" if folder == Path.cwd().resolve() else folder.name
    return re.sub(r"[^\w.-]+", "_", f"my_{name}" if name in preset_names() else name).lstrip(".-")


def overlay(below: dict[str, Any], above: dict[str, Any]) -> dict[str, Any]:
    merged = dict(below)
    for key, value in above.items():
        nested = isinstance(value, dict) and isinstance(below.get(key), dict)
        merged[key] = overlay(below[key], value) if nested else value
    return merged


def _names_corpus(keys: dict[str, Any]) -> bool:
    data = keys.get("data")
    return isinstance(data, dict) and any(data.get(key) for key in (*SPLITS, "corpus"))
