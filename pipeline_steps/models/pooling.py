"""Vectors for spans of a document."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from torch import Tensor
from torch.nn.functional import embedding_bag

from pipeline_steps.models.packing import to_device
from pipeline_steps.models.transformer import Encoded

# A node is the [first, past the last] token spans that it stands for.
Node = Sequence[Sequence[int]]


def mean_pool(encoded: Encoded, nodes: Sequence[Sequence[Node]]) -> Tensor:
    """[all nodes, width]: the mean state of each node's tokens. `nodes[i]` belong to sequence i."""
    states, packing = encoded
    tokens: list[int] = []
    firsts = []
    for offset, of_example in zip(accumulate(packing.lengths, initial=0), nodes, strict=False):
        for node in of_example:
            firsts.append(len(tokens))
            for start, end in node:
                tokens += range(offset + start, offset + end)
    if not firsts:
        return states[:0]
    indices, offsets = (to_device(np.array(values, dtype=np.int64), states.device) for values in (tokens, firsts))
    return embedding_bag(indices, states, offsets, mode="mean")
