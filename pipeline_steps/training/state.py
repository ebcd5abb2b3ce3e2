"""A run's progress, saved whole so that the next run goes on from it."""

import errno
import math
import pickle
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from pipeline_steps.errors import damaged
from pipeline_steps.files import atomically
from pipeline_steps.tables import Row


@dataclass
class State:
    step: int = 0
    history: list[Row] = field(default_factory=list)
    best_step: int = 0
    best_value: float = math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    validations_since_best: int = 0
    validation_seconds: float = field(default=0.0, compare=False)

    def validation_at(self, step: int) -> Row:
        return next(row for row in self.history if (row["step"], row["split"]) == (step, "validation"))


def weights_of(model: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach() for name, value in model.named_parameters() if value.requires_grad}


def copy_of_weights(model: nn.Module) -> dict[str, Tensor]:
    """Kept off the GPU, whose memory training needs."""
    return {name: value.to("cpu", copy=True) for name, value in weights_of(model).items()}


def set_weights(model: nn.Module, weights: dict[str, Tensor]) -> None:
    for name, value in weights_of(model).items():
        value.copy_(weights[name])


def save_state(path: Path, state: State, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
    """Replaces the last checkpoint only once the new one is complete."""
    with atomically(path) as draft:
        try:
            torch.save({"state": vars(state), "model": weights_of(model), "optimizer": optimizer.state_dict()}, draft)
        except RuntimeError as error:  # how PyTorch reports a failed write
            raise OSError(errno.ENOSPC, "No space left for a checkpoint", str(path)) from error


def load_state(path: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> State:
    if not path.exists():
        return State()
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
        raise damaged(path, error, "Delete it to train from the start.") from None
    set_weights(model, saved["model"])
    optimizer.load_state_dict(saved["optimizer"])
    return State(**saved["state"])
