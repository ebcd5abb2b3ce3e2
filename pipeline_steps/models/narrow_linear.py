"""Linear layers whose weights are stored in 16 or 8 bits, for x86 CPUs that have no bf16.

A step of a search reads every weight to multiply a few rows, so its time goes with the weights' size. The kernels are
FBGEMM's. oneDNN's int8 is as quick on many rows, but takes up to four times as long on a few.
"""

import math
import warnings
from functools import cache

import torch
from torch import Tensor, nn

from pipeline_steps.cores import fit_threads

_BLOCK = 64  # features that one rotation mixes


@cache
def has_fbgemm() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def multiplies_int8() -> bool:
    """torch has announced the end of the quantized tensors that FBGEMM's weights are packed from."""
    return has_fbgemm() and hasattr(torch, "quantize_per_channel")


def fits_half(weight: Tensor) -> bool:
    """Whether fp16 rounds no weight by more than fp32 rounds the largest, as in a model that was saved in 16 bits."""
    limit = torch.finfo(torch.float32).eps * max(weight.max(), -weight.min())
    return all(bool((rows.half() - rows).abs().max() <= limit) for rows in weight.split(256))


class _Narrow(nn.Module):
    """For inference only. It takes and gives fp32."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.empty(0)  # models read their number format from it
        self.bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias.detach().clone()


class HalfLinear(_Narrow):
    """Only the storage is fp16: products and sums are fp32."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self.packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach(), self.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        fit_threads()
        rows = inputs.reshape(-1, inputs.shape[-1])
        products = torch.ops.quantized.linear_dynamic_fp16(rows, self.packed) if len(rows) else self.bias[None][:0]
        return products.view(*inputs.shape[:-1], len(self.bias))


class RotatedRows:
    """A few features of a Transformer are huge, and would leave the others no bits. Rotating the inputs and the
    weights alike spreads them out and leaves the product as it was. Each row has its own scale, so a result does not
    depend on what else is in the batch.
    """

    def __init__(self, inputs: Tensor) -> None:
        *self.shape, width = inputs.shape
        rotation = _hadamard(math.gcd(width, _BLOCK))
        rows = (inputs.reshape(-1, len(rotation)) @ rotation).view(-1, width)
        self.scales = torch.maximum(rows.amax(1, True), rows.amin(1, True).neg_()).clamp_min_(1e-20)
        self.rows = rows.div_(self.scales)  # from -1 to 1


class Int8Linear(_Narrow):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        weight = RotatedRows(linear.weight.detach())
        # AVX2 adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
        steps, zeros = weight.scales[:, 0].double() / 63, torch.zeros(linear.out_features, dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            rounded = torch.quantize_per_channel(weight.rows.mul_(weight.scales), steps, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)

    def forward(self, inputs: Tensor | RotatedRows) -> Tensor:
        fit_threads()
        ready = inputs if isinstance(inputs, RotatedRows) else RotatedRows(inputs)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        products = multiply(ready.rows, 1 / 127, 128, self.packed) if len(ready.rows) else self.bias[None][:0]
        return torch.addcmul(self.bias, products, ready.scales, out=products).view(*ready.shape, len(self.bias))


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
