"""Layers that train in bf16 on a GPU, from weights that stay in fp32.

Autocast alone casts each weight with a kernel of its own, and takes the states to fp32 and back around every norm.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


def trains_in_bf16(states: Tensor) -> bool:
    return states.is_cuda and torch.is_autocast_enabled("cuda")


def narrowed(states: Tensor) -> Tensor:
    return states.bfloat16() if trains_in_bf16(states) else states


def normalized(norm: nn.Module, states: Tensor) -> Tensor:
    """The kernel sums in fp32 whatever it is given, so autocast's copies gain nothing."""
    if not (trains_in_bf16(states) and states.dtype == norm.weight.dtype):
        return norm(states)
    with torch.autocast("cuda", enabled=False):
        return norm(states)


@contextmanager
def weights_in_bf16(layer: nn.Module) -> Iterator[None]:
    """Within it, the layer holds copies of its weights, through which the gradients reach the weights."""
    places = [
        (module._parameters, name, weight)
        for module in layer.modules()
        for name, weight in module._parameters.items()
        if weight is not None
    ]
    for (held, name, _), copy in zip(places, _Narrow.apply(*(weight for *_, weight in places)), strict=True):
        held[name] = copy
    try:
        yield
    finally:
        for held, name, weight in places:
            held[name] = weight


class _Narrow(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *weights: Tensor) -> tuple[Tensor, ...]:
        ctx.set_materialize_grads(False)  # a weight that was not used gets no gradient, and so no decay
        return tuple(_cast(weights, torch.bfloat16))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        widened = iter(_cast([gradient for gradient in gradients if gradient is not None], torch.float32))
        return tuple(None if gradient is None else next(widened) for gradient in gradients)


def _cast(tensors: Sequence[Tensor], dtype: torch.dtype) -> list[Tensor]:
    """With one kernel for all."""
    copies = [torch.empty_like(tensor, dtype=dtype) for tensor in tensors]
    if copies:
        torch._foreach_copy_(copies, list(tensors))
    return copies
