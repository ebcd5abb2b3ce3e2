"""Linear layers on oneDNN, which multiplies fp32 matrices up to twice as fast as PyTorch's default on a CPU.

The operators are those that `torch.compile` emits; calling them directly spares users a compiler.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from pipeline_steps.config.precision import Precision
from pipeline_steps.cores import fit_threads
from pipeline_steps.hardware import has_native_bf16, resolve_dtype
from pipeline_steps.models.narrow_linear import HalfLinear, Int8Linear, fits_half, has_fbgemm, multiplies_int8

_OPERATORS = ("_linear_pointwise", "_reorder_linear_weight", "_is_mkldnn_bf16_supported")
_FEW_OUTPUTS = 16  # such a layer is a classifier's, and costs no time


@cache
def _onednn_multiplies(dtype: torch.dtype) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")):
        return False
    # They are private, so a later torch may lack them.
    if not all(hasattr(torch.ops.mkldnn, name) for name in _OPERATORS):
        return False
    return dtype == torch.float32 or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _on_onednn(weight: Tensor) -> bool:
    return weight.is_cpu and _onednn_multiplies(weight.dtype)


def _multiply(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return _multiply(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        inputs, weight = ctx.saved_tensors
        rows, input_rows = gradient.flatten(0, -2), inputs.flatten(0, -2)
        bias_gradient = rows.sum(0) if ctx.needs_input_grad[2] else None
        return _multiply(gradient, weight.t()), _multiply(rows.t(), input_rows.t()), bias_gradient


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`inputs @ weight.T + bias`, with gradients."""
    # With AVX2 alone, oneDNN gains only on weights that were packed for it.
    gains = _on_onednn(weight) and torch.backends.cpu.get_cpu_capability() != "AVX2"
    if not inputs.numel() or not gains or torch.is_autocast_enabled("cpu"):
        return functional.linear(inputs, weight, bias)
    return _Product.apply(inputs, weight, bias) if torch.is_grad_enabled() else _multiply(inputs, weight, bias)


class FastLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


class PackedLinear(nn.Module):
    """For inference only: multiplies in `dtype`, with the weight laid out once as the kernels read it."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype, self.weight = dtype, linear.weight.detach().to(dtype)
        self.bias = None if linear.bias is None else linear.bias.detach().to(dtype, copy=True)
        if _on_onednn(self.weight):
            self.weight = torch.ops.mkldnn._reorder_linear_weight(self.weight, 64)

    def forward(self, inputs: Tensor) -> Tensor:
        fit_threads()
        inputs = inputs.to(self.dtype)
        if not inputs.numel():
            return inputs.new_zeros(*inputs.shape[:-1], self.weight.shape[0])
        return (_multiply if self.weight.is_mkldnn else functional.linear)(inputs, self.weight, self.bias)


def speed_up_linears(model: nn.Module) -> None:
    for module in model.modules():
        if type(module) is nn.Linear:
            module.__class__ = FastLinear


def pack_linears(model: nn.Module, precision: Precision) -> None:
    """Ready a model for inference, after it has been moved to its device."""
    for name, child in model.named_children():
        if isinstance(child, nn.Linear):
            setattr(model, name, packed_linear(child, precision))
        else:
            pack_linears(child, precision)


def product_dtype(precision: Precision, device: torch.device) -> torch.dtype:
    """The number format that a linear layer multiplies in, at inference."""
    if precision == "fast" and _is_plain_cpu(device) and multiplies_int8():
        return torch.int8
    return resolve_dtype(precision, device)


def _is_plain_cpu(device: torch.device) -> bool:
    return device.type == "cpu" and has_fbgemm() and not has_native_bf16(device)


def packed_linear(linear: nn.Linear, precision: Precision) -> nn.Module:
    dtype = product_dtype(precision, linear.weight.device)
    if dtype == torch.int8:
        return Int8Linear(linear) if linear.out_features > _FEW_OUTPUTS else PackedLinear(linear, torch.float32)
    if dtype == torch.float32 and _is_plain_cpu(linear.weight.device) and fits_half(linear.weight.detach()):
        return HalfLinear(linear)
    return PackedLinear(linear, dtype)
