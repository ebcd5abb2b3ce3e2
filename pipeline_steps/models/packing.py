"""Sequences laid end to end, so that no layer works on padding."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np
import torch
from torch import Tensor


class Packing:
    """The layout of `len(lengths)` sequences along the first axis of a tensor."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self._by_document: Packing | None = None
        self.lengths = list(lengths)
        self.longest = max(self.lengths, default=0)
        self.device = device
        self._filled = np.arange(self.longest) < np.array(self.lengths, dtype=np.int64)[:, None]

    @property
    def by_document(self) -> "Packing":
        """The same tokens, with a document's summaries as one sequence: they share its keys and values."""
        return self._by_document or self

    def group(self, counts: Sequence[int]) -> None:
        """Say how many of the sequences each document has, if not one."""
        lengths = iter(self.lengths)
        self._by_document = Packing([sum(islice(lengths, count)) for count in counts], self.device)

    @cached_property
    def mask(self) -> Tensor:
        """[sequences, longest], true where a padded row has a token."""
        return to_device(self._filled, self.device)

    @cached_property
    def positions(self) -> Tensor:
        """[tokens], each token's place in its sequence."""
        return to_device(self._filled.nonzero()[1], self.device)

    @cached_property
    def bounds(self) -> Tensor:
        """[sequences + 1], where each starts and the last ends."""
        return to_device(np.cumsum([0, *self.lengths], dtype=np.int32), self.device)

    @cached_property
    def _slots(self) -> Tensor:
        return to_device(np.flatnonzero(self._filled), self.device)

    def pad(self, packed: Tensor) -> Tensor:
        """[tokens, ...] to [sequences, longest, ...], with zeros as padding."""
        if len(packed) < self._filled.size:
            packed = packed.new_zeros(self._filled.size, *packed.shape[1:]).index_copy_(0, self._slots, packed)
        return packed.unflatten(0, self._filled.shape)

    def unpad(self, padded: Tensor) -> Tensor:
        flat = padded.flatten(0, 1)
        return flat if self._filled.all() else flat.index_select(0, self._slots)


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    """A copy from memory that is not pinned would first wait for the GPU to finish its work."""
    tensor = torch.from_numpy(np.ascontiguousarray(array))
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def pack(sequences: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Packing]:
    tokens = np.fromiter(chain.from_iterable(sequences), dtype=np.int64)
    return to_device(tokens, device), Packing([len(sequence) for sequence in sequences], device)
