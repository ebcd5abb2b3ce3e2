"""Recurrent layers."""

import torch
from torch import Tensor, nn

from pipeline_steps.hardware import has_native_bf16
from pipeline_steps.models.linear import linear
from pipeline_steps.models.packing import Packing


class BothWays(nn.Module):
    """Two one-way layers on padded rows: PyTorch's packed sequences miss the CPU's fused kernels."""

    def __init__(self, kind: type[nn.GRU] | type[nn.LSTM], input_width: int, width: int) -> None:
        super().__init__()
        self.ahead, self.back = (kind(input_width, width, batch_first=True) for _ in range(2))

    def forward(self, inputs: Tensor, packing: Packing) -> Tensor:
        """[tokens, input width] to [tokens, 2 x width]. Padding comes last both ways."""
        ahead = packing.unpad(_states(self.ahead, packing.pad(inputs)))
        # Flipping the tokens reverses each sequence, and their order too.
        flipped = Packing(packing.lengths[::-1], packing.device)
        back = flipped.unpad(_states(self.back, flipped.pad(inputs.flip(0)))).flip(0)
        return torch.cat([ahead, back], -1)


def run_recurrent(layer: nn.RNNBase, inputs: Tensor, state: tuple[Tensor, ...] | None = None) -> Tensor:
    """Autocast would hand oneDNN a bf16 LSTM even on a CPU for which it has none."""
    if inputs.is_cpu and torch.is_autocast_enabled("cpu") and not has_native_bf16(inputs.device):
        with torch.autocast("cpu", enabled=False):
            return layer(inputs.float(), state and tuple(part.float() for part in state))[0]
    return layer(inputs, state)[0]


def _states(layer: nn.RNNBase, inputs: Tensor) -> Tensor:
    """[rows, positions, width]. PyTorch has no fused GRU for CPUs, and this loop is up to twice as quick."""
    plain_cpu = inputs.is_cpu and inputs.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if not (isinstance(layer, nn.GRU) and plain_cpu):
        return run_recurrent(layer, inputs)
    input_weight, state_weight, input_bias, state_bias = layer.parameters()
    parts = [2 * layer.hidden_size, layer.hidden_size]
    states = [inputs.new_zeros(len(inputs), layer.hidden_size)]
    for given in linear(inputs.transpose(0, 1).contiguous(), input_weight, input_bias):
        given_gates, given_new = given.split(parts, 1)
        state_gates, state_new = linear(states[-1], state_weight, state_bias).split(parts, 1)
        reset, update = (given_gates + state_gates).sigmoid().chunk(2, 1)
        new = 2 * (2 * given_new.addcmul(reset, state_new)).sigmoid() - 1  # tanh
        states.append(new.lerp(states[-1], update))
    return torch.stack(states[1:], 1)
