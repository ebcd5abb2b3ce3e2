"""Beam search with a `Transformer` over many inputs, in batches that fit the hardware."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import torch

from pipeline_steps.batching import map_by_length
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import cache_budget, tokens_per_pass
from pipeline_steps.models.packing import Packing
from pipeline_steps.models.transformer import Encoded, Transformer

T = TypeVar("T")
R = TypeVar("R")


def map_searches(
    function: Callable[[list[T]], Iterable[R]],
    items: Sequence[T],
    source_length: Callable[[T], int],
    model: Transformer,
    search: Search,
    are_prompts: bool = False,
) -> list[R]:
    """Apply `function` to batches whose caches fit in memory."""
    bytes_per_token = 2 * len(model.decoder.layers) * model.width * model.dtype.itemsize
    most_beams = 256 if model.device.type == "cpu" else 4096  # more are no quicker, and logits take memory
    return map_by_length(
        function,
        items,
        lambda item: source_length(item) + search.beams * search.max_length,
        cache_budget(model.device, are_prompts) // bytes_per_token,
        max(1, most_beams // search.beams),
    )


def encode_in_passes(model: Transformer, sources: Sequence[Sequence[int]]) -> Encoded:
    def encode(batch: list[Sequence[int]]) -> Iterable[torch.Tensor]:
        states, packing = model.encode(batch)
        return states.split(packing.lengths)

    states = map_by_length(encode, sources, len, tokens_per_pass(model.device))
    return torch.cat(states), Packing([len(source) for source in sources], model.device)
