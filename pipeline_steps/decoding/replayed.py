"""Decoding steps as one CUDA graph. With few beams, launching a step's kernels takes longer than running them."""

from typing import Any

import torch
from torch import Tensor

from pipeline_steps.decoding.cache import CachedDecoder

MOST_BEAMS = 256  # with more, the GPU is kept busy anyway


def decoder_class(device: torch.device, beams: int) -> type[CachedDecoder]:
    """`beams` counts those of all documents."""
    return ReplayedDecoder if device.type == "cuda" and beams <= MOST_BEAMS else CachedDecoder


class ReplayedDecoder(CachedDecoder):
    """Every step has the same shapes and addresses: it reads the whole cache, and finished documents stay."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        for cache in (*self.keys, *self.values):
            cache.zero_()  # a mask does not hide a NaN
        documents, _, slots, _ = self.keys[0].shape
        self.ancestry = self.ancestry.new_full((documents, self.beams, slots), -1e9)
        self.tokens, self.parents = torch.zeros(2, documents, self.beams, dtype=torch.long, device=self.model.device)
        self.rows, self.slots = (torch.arange(count, device=self.model.device) for count in (documents, self.beams))
        self.graph: torch.cuda.CUDAGraph | None = None

    def _advance(self, tokens: Tensor, parents: Tensor) -> Tensor:
        self.tokens[self.rows], self.parents[self.rows] = tokens, parents
        # The first step runs as usual, so that the libraries set themselves up outside the graph.
        if self.position == 0 or not tokens.is_cuda:
            return self._fixed_step()[self.rows]
        if self.graph is None:
            self.graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph, capture_error_mode="thread_local"):
                self.log_probs = self._fixed_step()
        self.graph.replay()
        return self.log_probs[self.rows]

    def _fixed_step(self) -> Tensor:
        self.ancestry.copy_(self.ancestry.take_along_dim(self.parents[..., None], 1))
        self.ancestry.index_copy_(-1, self.slots, self.own_slot.expand(len(self.tokens), -1, -1))
        log_probs = self._log_probs(self.tokens, self.slots[:1] // self.beams)
        self.slots += self.beams
        return log_probs

    def _extended(self, cache: Tensor, new: Tensor) -> Tensor:
        return cache.index_copy_(2, self.slots, new)

    def keep(self, rows: list[int]) -> None:
        self.rows = self.rows[rows]
