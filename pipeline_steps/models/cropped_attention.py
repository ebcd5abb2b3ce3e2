"""transformers' own attention, spared the keys that a mask hides.

Given a mask, a CPU's kernel computes every score. In a padded batch that is the future half of each prompt, and the
part of a cache that is still empty.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

_NAME, _QUERIES_AT_ONCE = "cropped_sdpa", 256


def crop_attention(model: Any) -> None:
    if model.config._attn_implementation == "sdpa":
        AttentionInterface.register(_NAME, _attend)
        AttentionMaskInterface.register(_NAME, sdpa_mask)
        model.set_attn_implementation(_NAME)


def _attend(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    if mask is None:
        return sdpa_attention_forward(module, query, key, value, None, **options)
    mixed = []
    for queries, seen in zip(query.split(_QUERIES_AT_ONCE, 2), mask.split(_QUERIES_AT_ONCE, 2), strict=True):
        end = 1 + max(seen.flatten(0, 2).any(0).nonzero()[-1:, 0].tolist(), default=0)
        keys, values = key[:, :, :end], value[:, :, :end]
        mixed.append(sdpa_attention_forward(module, queries, keys, values, seen[..., :end], **options)[0])
    return torch.cat(mixed, 1), None
