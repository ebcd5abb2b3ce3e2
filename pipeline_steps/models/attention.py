"""Multi-head attention over packed sequences."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, scaled_dot_product_attention

from pipeline_steps.models.dropout import dropout
from pipeline_steps.models.linear import apply_each, gains_from_onednn, linear
from pipeline_steps.models.packing import Packing

LONG_SEQUENCE = 192  # from about here on, a CPU is quicker with our own products than with the fused kernel
_BIAS_COLUMNS = 8  # FlashAttention takes heads whose width is a multiple of this


class Attention(nn.Module):
    def __init__(self, projections: list[nn.Linear], heads: int, scale: float, dropout_rate: float) -> None:
        super().__init__()
        self.query, self.key, self.value, self.output = projections
        self.heads, self.scale, self.dropout_rate = heads, scale, dropout_rate

    @classmethod
    def new(cls, width: int, heads: int, dropout_rate: float) -> "Attention":
        projections = [nn.Linear(width, width, bias=False) for _ in range(4)]
        return cls(projections, heads, (width // heads) ** -0.5, dropout_rate)

    def split_heads(self, states: Tensor) -> Tensor:
        """[..., positions, width] to [..., heads, positions, head width]."""
        return states.unflatten(-1, (self.heads, -1)).transpose(-3, -2)

    def merge_heads(self, states: Tensor) -> Tensor:
        return states.transpose(-3, -2).flatten(-2)

    def project(self, states: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Queries, keys and values."""
        if memory is not states:
            return self.query(states), self.key(memory), self.value(memory)
        queries, keys, values = apply_each([self.query, self.key, self.value], states)
        return queries, keys, values

    def mix(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
        """Attention's weighted sum. Takes [batch, heads, positions, head width], and merges the heads."""
        rate = self.dropout_rate if self.training else 0.0

        def weigh(scores: Tensor, bias: Tensor | None) -> Tensor:
            return dropout((scores if bias is None else scores + bias).softmax(-1), rate, True)

        # PyTorch's fused CPU kernel has no dropout, and on long sequences it is slower than oneDNN's products.
        if not queries.is_cpu or not (rate or (keys.shape[-2] >= LONG_SEQUENCE and gains_from_onednn(keys))):
            return self.merge_heads(scaled_dot_product_attention(queries, keys, values, bias, rate, scale=self.scale))
        queries = queries * self.scale
        if len(queries) > 1 or queries.shape[-2] < LONG_SEQUENCE:
            return self.merge_heads(weigh((keys @ queries.mT).mT, bias) @ values)
        # A head at a time, the scores stay in the CPU's cache.
        biases = [None] * self.heads if bias is None else bias[0].expand(self.heads, -1, -1)
        by_head = zip(*(part[0].contiguous() for part in (queries, keys, values.mT)), biases, strict=True)
        return torch.cat([linear(weigh(linear(q, k), head_bias), v) for q, k, v, head_bias in by_head], -1)[None]

    def forward(
        self,
        states: Tensor,
        packing: Packing,
        memory: Tensor,
        memory_packing: Packing,
        bias: Tensor | None = None,
        causal: bool = False,
    ) -> Tensor:
        """Each sequence of `states` [tokens, width] attends to its own sequence of `memory`.

        `bias` [sequences or 1, heads or 1, longest or 1, longest memory] is added to the scores.
        """
        projected = self.project(states, memory)
        is_by_key = bias is None or bias.shape[-2] == 1
        if is_by_key and _suits_flash(projected[0], self.heads) and all(packing.lengths + memory_packing.lengths):
            return self.output(self._mix_flash(*projected, packing, memory_packing, bias, causal))
        if causal:
            earlier = torch.ones(1, 1, packing.longest, packing.longest, dtype=torch.bool, device=states.device).tril()
            bias = mask_to_bias(earlier, torch.float32) + (0 if bias is None else bias)
        mix = self._mix_each if states.is_cpu else self._mix_padded
        bias = None if bias is None else bias.to(projected[0].dtype)
        return self.output(mix(*projected, packing, memory_packing, bias))

    def _mix_each(
        self,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        packing: Packing,
        memory: Packing,
        bias: Tensor | None,
    ) -> Tensor:
        """A call per sequence does no padded work."""
        mixed = []
        parts = queries.split(packing.lengths), keys.split(memory.lengths), values.split(memory.lengths)
        biases = [None] * len(packing.lengths) if bias is None else bias.expand(len(packing.lengths), -1, -1, -1)
        for query, key, value, sequence_bias in zip(*parts, biases, strict=True):
            cropped = None if sequence_bias is None else sequence_bias[None, :, : len(query), : len(key)]
            query, key, value = (self.split_heads(part[None]) for part in (query, key, value))
            mixed.append(self.mix(query, key, value, cropped)[0])
        return torch.cat(mixed)

    def _mix_flash(
        self,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        packing: Packing,
        memory: Packing,
        bias: Tensor | None,
        causal: bool,
    ) -> Tensor:
        """One call and no padding. PyTorch's public `varlen_attn` calls this operator too, but offers no dropout."""
        queries, keys, values = (part.unflatten(-1, (self.heads, -1)) for part in (queries, keys, values))
        width = values.shape[-1]
        if bias is not None:
            # The operator takes no bias. So each key carries its own in further columns, which every query averages.
            by_key = memory.unpad(bias[:, :, 0].mT.expand(len(memory.lengths), -1, self.heads)) / self.scale
            keys = torch.cat([keys, by_key.to(keys.dtype)[..., None].expand(-1, -1, _BIAS_COLUMNS)], -1)
            queries, values = pad(queries, (0, _BIAS_COLUMNS), value=1 / _BIAS_COLUMNS), pad(values, (0, _BIAS_COLUMNS))
        layout = packing.bounds, memory.bounds, packing.longest, memory.longest
        rate = self.dropout_rate if self.training else 0.0
        mixed, *_ = torch.ops.aten._flash_attention_forward(
            queries, keys, values, *layout, rate, causal, False, scale=self.scale
        )
        return (mixed if bias is None else mixed[..., :width]).flatten(-2)

    def _mix_padded(
        self,
        queries: Tensor,
        keys: Tensor,
        values: Tensor,
        packing: Packing,
        memory: Packing,
        bias: Tensor | None,
    ) -> Tensor:
        """One call for all, since launching kernels costs a GPU more than padding does."""
        padding = mask_to_bias(memory.mask, queries.dtype)[:, None, None]
        keys, values = self.split_heads(memory.pad(keys)), self.split_heads(memory.pad(values))
        bias = padding if bias is None else padding + bias
        return packing.unpad(self.mix(self.split_heads(packing.pad(queries)), keys, values, bias))


def _suits_flash(queries: Tensor, heads: int) -> bool:
    if not (queries.is_cuda and queries.dtype == torch.bfloat16 and len(queries)):
        return False
    return queries.shape[-1] // heads in range(8, 129, 8) and _has_flash(queries.device)


@cache
def _has_flash(device: torch.device) -> bool:
    if not hasattr(torch.ops.aten, "_flash_attention_forward"):  # it is private
        return False
    return torch.backends.cuda.is_flash_attention_available() and torch.cuda.get_device_capability(device) >= (8, 0)


def mask_to_bias(allowed: Tensor, dtype: torch.dtype) -> Tensor:
    """Scores to add: finite, so that a row with nothing allowed gives no NaN."""
    return torch.zeros_like(allowed, dtype=dtype).masked_fill_(~allowed, -1e9)
