"""One job's work: a step with its settings and files. A rule and a running step make the same key from it."""

import json
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pipeline_steps.cache.code import identify_code
from pipeline_steps.cache.digests import (
    Files,
    digest_of,
    digest_of_bytes,
    digest_of_contents,
    digest_of_model,
    files_in,
)
from pipeline_steps.config.stored import without_additions
from pipeline_steps.corpus.sources import HUB_PREFIX, TABLE_SUFFIXES, find_files, suffix_of, target_of
from pipeline_steps.locations import PACKAGE

# Where a path's files can be read. A dry run reads those that it would take from the store there.
Finder = Callable[[Path], Files]


@dataclass(frozen=True)
class Call:
    script: Path
    settings: dict[str, Any]  # as JSON holds them
    inputs: dict[str, list[Path]] = field(default_factory=dict)
    outputs: dict[str, Path] = field(default_factory=dict)
    models: Sequence[Path] = ()  # what `fetch` recorded of a hub's model, or a local model's folder
    sources: Sequence[str] = ()  # files, folders or globs that the step reads with the corpus reader
    code: Sequence[Path] = ()  # modules that it loads by name, and other files of the program
    unused_code: Sequence[str] = ()
    run: Path | None = None  # None for a step that runs alone

    @property
    def step(self) -> str:
        return self.script.stem

    @property
    def output(self) -> Path:
        return self.outputs["output"]

    @property
    def keyed_settings(self) -> dict[str, Any]:
        """A run must resume, and keep its models, after `compute` was changed to fit the hardware."""
        return {name: value for name, value in self.settings.items() if name != "compute"}

    @cached_property
    def code_version(self) -> str:
        version = identify_code(self.script, (file for file in self.code if file.suffix == ".py"), self.unused_code)
        others = [digest_of_bytes(file) for file in self.code if file.suffix != ".py"]
        return f"{version}+{digest_of(others)[:16]}" if others else version

    @property
    def sources_digest(self) -> str:
        return digest_of(list(map(digest_of_source, self.sources)))[:16] if self.sources else ""

    def key(self, find: Finder = files_in, code_version: str | None = None) -> str:
        revisions = self.revisions(find)
        contents = {Path(source): digest_of_source(source) for source in self.sources}
        contents |= {model: revisions[str(model)] for model in self.models if model.is_dir()}
        recipe = {
            "step": self.step,
            "code": code_version or self.code_version,
            "settings": _as_keyed(without_additions(self.keyed_settings), contents),
            "inputs": {name: [digest_of_contents(find(path)) for path in paths] for name, paths in self.inputs.items()},
            "models and sources": sorted({*revisions.values(), *contents.values()}),
        }
        return digest_of(recipe)

    def revisions(self, find: Finder = files_in) -> dict[str, str]:
        """Of each model, by name. A folder's is the digest of its files."""
        return dict(
            (str(model), digest_of_model(model)) if model.is_dir() else json.loads(find(model)[""].read_text())
            for model in self.models
        )

    def __str__(self) -> str:
        """The command that does it."""
        built_in = self.script.parent == PACKAGE / "steps"
        words = ["python", "-m", f"pipeline_steps.steps.{self.step}"] if built_in else ["python", str(self.script)]
        for name, value in self.settings.items():
            words.append(f"{option_of(name)}={value if isinstance(value, str) else json.dumps(value)}")
        lists: dict[str, Sequence[Any]] = {**self.inputs, **{name: [path] for name, path in self.outputs.items()}}
        lists |= {"models": self.models, "sources": self.sources, "code": self.code, "unused_code": self.unused_code}
        for name, values in (lists | {"run": [self.run]}).items():
            if any(values):
                words += [option_of(name), *map(str, values)]
        return shlex.join(words)


def source_files(source: str) -> list[Path]:
    """Every file on this machine that is read."""
    files = [] if source.startswith(HUB_PREFIX) else find_files(source)
    return [path for file in files for path in (file.path, target_of(file.path)) if path]


def digest_of_source(source: str) -> str:
    """A file's suffix says how it is read. Its name matters only if it is one document, whose id that is."""
    if source.startswith(HUB_PREFIX):
        return source
    names = [
        suffix_of(path) if suffix_of(path) in TABLE_SUFFIXES else name + suffix_of(path)
        for path, name in find_files(source)
    ]
    return digest_of([names, list(map(digest_of_bytes, source_files(source)))])


def _as_keyed(setting: Any, contents: dict[Path, str]) -> Any:
    """With what a file holds in place of its path, and with 5.0 as 5."""
    if isinstance(setting, dict):
        return {name: _as_keyed(part, contents) for name, part in setting.items()}
    if isinstance(setting, float) and setting.is_integer():
        return int(setting)
    return contents.get(Path(setting), setting) if isinstance(setting, str) and setting else setting


def option_of(name: str) -> str:
    return "--" + name.replace("_", "-")
