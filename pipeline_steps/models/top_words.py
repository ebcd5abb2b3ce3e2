"""Finding the highest scores in a vocabulary."""

import torch
from torch import Tensor

_BLOCK = 256


def top_words(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(count)`, or all of a smaller vocabulary."""
    vocabulary = scores.shape[-1]
    if vocabulary <= count * _BLOCK:
        return scores.topk(min(count, vocabulary))
    # The best words lie in the blocks with the highest maxima, and maxima are far cheaper than top-k.
    whole = vocabulary - vocabulary % _BLOCK
    blocks = scores[..., :whole].unflatten(-1, (-1, _BLOCK)).amax(-1).topk(count, sorted=False).indices
    in_blocks = (blocks[..., None] * _BLOCK + torch.arange(_BLOCK, device=scores.device)).flatten(-2)
    rest = torch.arange(whole, vocabulary, device=scores.device).expand(*scores.shape[:-1], -1)
    words = torch.cat([in_blocks, rest], -1)
    best, places = scores.gather(-1, words).topk(count)
    return best, words.gather(-1, places)
