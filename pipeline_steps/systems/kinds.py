"""Finding a kind of system: by its name, by its file, or by a model that it trained."""

import json
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from pipeline_steps.config.systems import BUILT_IN
from pipeline_steps.errors import UserError
from pipeline_steps.extensions import defined_in
from pipeline_steps.hub import locate
from pipeline_steps.systems.system import System
from pipeline_steps.tables import RECORD


def file_of_kind(name: str) -> Path:
    return Path(name) if name.endswith(".py") else Path(__file__).with_name(f"{name}.py")


def find_kind(name: str) -> type[System]:
    if name.endswith(".py"):
        return defined_in(name, "KIND")
    if name.isidentifier() and find_spec(module := f"{__package__}.{name}") and hasattr(resolve_name(module), "KIND"):
        return resolve_name(f"{module}:KIND")
    raise UserError(f'There is no kind of system "{name}". Name a Python file that defines one.')


def kind_of_model(model: str) -> type[System]:
    record = locate(model) / RECORD
    step = json.loads(record.read_text())["step"] if record.is_file() else ""
    kinds = (find_kind(row.kind) for row in BUILT_IN.values() if row.kind)
    return next((kind for kind in kinds if kind.trained_by == step), find_kind("pretrained"))
