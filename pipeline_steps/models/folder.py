"""A trained model's folder: a Hugging Face checkpoint, the layers we added, and how it was made."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn
from transformers import AutoTokenizer

from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.models.checkpoints import Pretrained
from pipeline_steps.tables import FORMAT_VERSION, RECORD, Provenance

NEW_LAYERS = "new_layers.safetensors"
# The name of a weight that transformers does not expect, and so prints when it loads the folder.
_WARNING = "THIS IS ONLY THE BACKBONE, AND WRITES OTHER SUMMARIES: LOAD THE FOLDER WITH faithsum"


def is_new_layer(parameter_name: str) -> bool:
    return "backbone" not in parameter_name.split(".")


def save_model(folder: Path, model: nn.Module, pretrained: Pretrained, origin: str, record: Provenance | None) -> None:
    """`model.backbone` was adopted from `pretrained`, which was loaded from `origin`."""
    added = {name: value.cpu() for name, value in model.state_dict().items() if is_new_layer(name)}
    if added:
        pretrained.register_buffer(_WARNING, torch.zeros(1))
    pretrained.save_pretrained(folder)
    AutoTokenizer.from_pretrained(locate(origin), trust_remote_code=False).save_pretrained(folder)
    if added:
        save_file(added, folder / NEW_LAYERS)
    if record:
        (folder / RECORD).write_text(json.dumps(asdict(record), indent=2))


def ranked_record(trained: Provenance, ranking: Provenance) -> Provenance:
    """A ranked model is built and guided as the one that it began as, so its folder keeps that one's settings."""
    settings = trained.settings | {"ranking": ranking.settings}
    return replace(ranking, step=trained.step, settings=settings, models=trained.models | ranking.models)


def read_record(folder: Path, step: str) -> Provenance:
    if not (folder / RECORD).is_file():
        raise UserError(f"{folder} has no {RECORD}. Name a model folder that `{step}` wrote.")
    stored = json.loads((folder / RECORD).read_text())
    if stored["format_version"] > FORMAT_VERSION:
        raise UserError(f"{folder} was written by a newer faithsum. Upgrade to open it.")
    if stored["step"] != step:
        raise UserError(f"{folder} was written by `{stored['step']}`. Name a model folder that `{step}` wrote.")
    return Provenance(**stored)


def load_new_layers(model: nn.Module, folder: Path) -> None:
    kept = {name: value for name, value in model.state_dict().items() if not is_new_layer(name)}
    model.load_state_dict(kept | load_file(folder / NEW_LAYERS))
