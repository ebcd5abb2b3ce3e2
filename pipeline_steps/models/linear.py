"""Linear layers on oneDNN, which multiplies fp32 matrices up to twice as fast as PyTorch's default on a CPU.

The operators are those that `torch.compile` emits; calling them directly spares users a compiler.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from pipeline_steps.config.precision import Precision
from pipeline_steps.cores import fit_threads
from pipeline_steps.hardware import has_native_bf16, resolve_dtype
from pipeline_steps.models.narrow_linear import (
    HalfLinear,
    Int8Linear,
    RotatedRows,
    fits_half,
    has_fbgemm,
    multiplies_int8,
)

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


def gains_from_onednn(weight: Tensor) -> bool:
    """With AVX2 alone, oneDNN gains only on weights that were packed for it."""
    return _on_onednn(weight) and torch.backends.cpu.get_cpu_capability() != "AVX2"


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`inputs @ weight.T + bias`, with gradients."""
    if not inputs.numel() or not gains_from_onednn(weight) or torch.is_autocast_enabled("cpu"):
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


def apply_each(layers: Sequence[Callable[[Any], Tensor]], inputs: Tensor) -> Iterator[Tensor]:
    """Several linear layers' outputs for the same inputs, which are rotated or rounded for them only once."""
    ready: Tensor | RotatedRows = inputs
    if all(isinstance(layer, Int8Linear) for layer in layers):
        ready = RotatedRows(inputs)
    elif isinstance(layers[0], PackedLinear):
        ready = inputs.to(layers[0].dtype)
    return (layer(ready) for layer in layers)


def speed_up_linears(model: nn.Module) -> None:
    for module in model.modules():
        if type(module) is nn.Linear:
            module.__class__ = FastLinear


def pack_linears(model: nn.Module, precision: Precision) -> None:
    """Ready a model for inference, after it has been moved to its device. One layer's packing uses one core."""
    places = [
        (parent, name)
        for parent in model.modules()
        for name, child in parent.named_children()
        if isinstance(child, nn.Linear)
    ]

    def pack(place: tuple[nn.Module, str]) -> None:
        setattr(*place, packed_linear(getattr(*place), precision))

    # The workers would otherwise leave their own thread count and warning filters to the process.
    threads = torch.get_num_threads()
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(threads, "", torch.set_num_threads, (1,)) as pool:
        list(pool.map(pack, places))
    torch.set_num_threads(threads)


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
