"""Giving keys to the results of releases that recorded none, so that an upgrade trains nothing again."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pipeline_steps.cache.call import Call
from pipeline_steps.cache.code import FIRST_VERSION
from pipeline_steps.cache.digests import files_in
from pipeline_steps.cache.store import Result
from pipeline_steps.tables import Provenance, provenance_of


def earlier_key(call: Call, result: Result) -> str | None:
    """The key of what lies at a call's outputs. Other tables are made again, since those releases could keep a
    stale one. A model's inputs are taken to be the tables that still lie beside it.
    """
    if result.record_file.exists() or not all(path.exists() for path in (*call.outputs.values(), *call.models)):
        return None
    if call.step == "fetch":
        return call.key()
    made = _earlier_provenance(call.output)
    inputs = (path for paths in call.inputs.values() for path in paths)
    if not (made and call.step.startswith("train_")):
        return None
    revisions = call.revisions() | {
        str(model): _earlier_digest(sorted(file for file in model.rglob("*") if file.is_file()))
        for model in call.models
        if model.is_dir()
    }
    same_models = all(revisions.get(str(Path(name))) == revision for name, revision in made.models.items())
    if same_models and all(map(_earlier_provenance, inputs)):
        return replace(call, settings=made.settings).key(files_in, FIRST_VERSION)
    return None


def _earlier_provenance(path: Path) -> Provenance | None:
    made = provenance_of(path)
    return made if made and not made.key else None


def _earlier_digest(files: Iterable[Path]) -> str:
    lines = []
    for file in files:
        with file.open("rb") as stream:
            lines.append(f"{file} {hashlib.file_digest(stream, 'sha256').hexdigest()}")
    return hashlib.sha256("\n".join(lines).encode(errors="surrogateescape")).hexdigest()[:16]
