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

    def forward(self, inputs: Tensor) -> Tensor:
        fit_threads()
        rows = inputs.reshape(-1, inputs.shape[-1])
        return (self._multiply(rows) if len(rows) else self.bias[None][:0]).view(*inputs.shape[:-1], len(self.bias))

    def _multiply(self, rows: Tensor) -> Tensor:
        raise NotImplementedError


class HalfLinear(_Narrow):
    """Only the storage is fp16: products and sums are fp32."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self.packed = torch.ops.quantized.linear_prepack_fp16(linear.weight.detach(), self.bias)

    def _multiply(self, rows: Tensor) -> Tensor:
        return torch.ops.quantized.linear_dynamic_fp16(rows, self.packed)


class Int8Linear(_Narrow):
    """A few features of a Transformer are huge, and would leave the others no bits. Rotating the inputs and the
    weights alike spreads them out and leaves the product as it was. Each row has its own scale, so a result does not
    depend on what else is in the batch.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self.rotation = _hadamard(math.gcd(linear.in_features, _BLOCK))
        weight, scales = self._rotated(linear.weight.detach())
        # AVX2 adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
        steps, zeros = scales[:, 0].double() / 63, torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):
            rounded = torch.quantize_per_channel(weight, steps, zeros, 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)

    def _multiply(self, rows: Tensor) -> Tensor:
        rows, scales = self._rotated(rows)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        products = multiply(rows.div_(scales), 1 / 127, 128, self.packed)
        return torch.addcmul(self.bias, products, scales, out=products)

    def _rotated(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """With the largest size in each."""
        rotated = (rows.reshape(-1, len(self.rotation)) @ self.rotation).view_as(rows)
        return rotated, rotated.abs().amax(1, keepdim=True).clamp_min_(1e-20)


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
