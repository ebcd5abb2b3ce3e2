"""The encoder-decoder behind BART, PEGASUS and T5. `checkpoints.py` fills it with pretrained weights."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from pipeline_steps.models.attention import Attention
from pipeline_steps.models.dropout import dropout
from pipeline_steps.models.linear import apply_each
from pipeline_steps.models.mixed_precision import narrowed, normalized, trains_in_bf16, weights_in_bf16
from pipeline_steps.models.packing import Packing, pack

Encoded = tuple[Tensor, Packing]
# Added to the scores of cross-attention: [layers, documents, heads or 1, longest source].
SourceBias = Tensor


class Context(Protocol):
    """What the layers attend to: whole sequences in training, a cache in beam search."""

    def attend_self(self, layer: int, attention: Attention, states: Tensor) -> Tensor: ...

    def attend_source(self, layer: int, attention: Attention, states: Tensor) -> Tensor: ...


# Given a layer's index and its states after self-attention, what to add to them.
Guide = Callable[[int, Tensor], Tensor]


class FeedForward(nn.Module):
    def __init__(
        self,
        up: nn.Linear,
        down: nn.Linear,
        activation: nn.Module,
        rate: float,
        gate: nn.Linear | None = None,
    ) -> None:
        super().__init__()
        self.up, self.down, self.gate, self.activation, self.dropout_rate = up, down, gate, activation, rate

    def forward(self, states: Tensor) -> Tensor:
        hidden, *gates = apply_each([self.up] if self.gate is None else [self.up, self.gate], states)
        hidden = self.activation(hidden) * gates[0] if gates else self.activation(hidden)
        return self.down(dropout(hidden, self.dropout_rate, self.training))


class Residual(nn.Module):
    """A skip connection, normalised before its branch (PEGASUS, T5) or after it (BART)."""

    def __init__(self, norm: nn.Module, pre_norm: bool, dropout_rate: float) -> None:
        super().__init__()
        self.norm, self.pre_norm, self.dropout_rate = norm, pre_norm, dropout_rate

    def forward(self, states: Tensor, branch: Callable[[Tensor], Tensor]) -> Tensor:
        update = branch(normalized(self.norm, states) if self.pre_norm else states)
        states = states + dropout(update, self.dropout_rate, self.training)
        return states if self.pre_norm else normalized(self.norm, states)


class Layer(nn.Module):
    def __init__(self, attentions: list[Attention], feed_forward: FeedForward, residuals: list[Residual]) -> None:
        super().__init__()
        self.self_attention = attentions[0]
        self.source_attention = attentions[1] if len(attentions) > 1 else None
        self.feed_forward = feed_forward
        self.residuals = nn.ModuleList(residuals)

    def forward(self, index: int, states: Tensor, context: Context, guide: Guide | None) -> Tensor:
        with weights_in_bf16(self) if trains_in_bf16(states) else nullcontext():
            states = self.residuals[0](states, lambda x: context.attend_self(index, self.self_attention, x))
            if guide is not None:
                states = states + guide(index, states)
            if (attention := self.source_attention) is not None:
                states = self.residuals[1](states, lambda x: context.attend_source(index, attention, x))
            return self.residuals[-1](states, self.feed_forward)


class Embedding(nn.Module):
    def __init__(
        self,
        tokens: nn.Parameter,
        scale: float,
        positions: nn.Parameter | None,
        first_position: int,
        norm: nn.Module,
        dropout_rate: float,
    ) -> None:
        super().__init__()
        self.tokens, self.positions, self.norm = tokens, positions, norm
        self.scale, self.first_position, self.dropout_rate = scale, first_position, dropout_rate

    def forward(self, tokens: Tensor, positions: Tensor) -> Tensor:
        states = nn.functional.embedding(tokens, self.tokens) * self.scale
        if self.positions is not None:
            states = states + nn.functional.embedding(positions + self.first_position, self.positions)
        return dropout(self.norm(states), self.dropout_rate, self.training)


class Stack(nn.Module):
    """An encoder or a decoder. `position_bias(n)` is T5's [1, heads, n, n] term of self-attention."""

    def __init__(
        self,
        embedding: Embedding,
        layers: list[Layer],
        final_norm: nn.Module,
        position_bias: nn.Module | None = None,
    ) -> None:
        super().__init__()
        self.embedding, self.layers, self.final_norm = embedding, nn.ModuleList(layers), final_norm
        self.position_bias = position_bias
        self.recompute = False  # gradient checkpointing

    def forward(self, tokens: Tensor, positions: Tensor, context: Context, guide: Guide | None = None) -> Tensor:
        states = narrowed(self.embedding(tokens, positions))
        for index, layer in enumerate(self.layers):
            if self.recompute and self.training:
                states = checkpoint(layer, index, states, context, guide, use_reentrant=False)
            else:
                states = layer(index, states, context, guide)
        return self.final_norm(states.float())


class WholeSequences:
    """The context of a pass over all positions at once. Without a source, cross-attention adds nothing."""

    def __init__(
        self,
        stack: Stack,
        packing: Packing,
        causal: bool,
        source: Encoded | None = None,
        source_bias: SourceBias | None = None,
    ) -> None:
        self.packing, self.causal = packing, causal
        self.source = None if source is None else (narrowed(source[0]), source[1])
        self.source_bias = source_bias
        self.bias = None if stack.position_bias is None else stack.position_bias(packing.longest)

    def attend_self(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        return attention(states, self.packing, states, self.packing, self.bias, self.causal)

    def attend_source(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        if self.source is None:
            return torch.zeros_like(states)
        bias = None if self.source_bias is None else self.source_bias[layer, :, :, None]
        return attention(states, self.packing.by_document, *self.source, bias)


class Transformer(nn.Module):
    def __init__(
        self, encoder: Stack, decoder: Stack, head: nn.Module, start_token: int, output_scale: float = 1.0
    ) -> None:
        super().__init__()
        self.encoder, self.decoder, self.head = encoder, decoder, head
        self.start_token, self.output_scale = start_token, output_scale

    @property
    def device(self) -> torch.device:
        return self.encoder.embedding.tokens.device

    @property
    def width(self) -> int:
        return self.encoder.embedding.tokens.shape[1]

    @property
    def dtype(self) -> torch.dtype:
        """The number format of its products, and so of attention's keys and values."""
        return self.decoder.get_submodule("layers.0.self_attention.key").weight.dtype  # type: ignore[return-value]

    def encode(self, sequences: Sequence[Sequence[int]]) -> Encoded:
        """States [tokens, width] of all sequences, end to end."""
        tokens, packing = pack(sequences, self.device)
        return self.encoder(tokens, packing.positions, WholeSequences(self.encoder, packing, False)), packing

    def shift_right(self, targets: Sequence[Sequence[int]]) -> tuple[Tensor, Packing]:
        """The decoder's inputs under teacher forcing."""
        return pack([[self.start_token, *target[:-1]] for target in targets], self.device)

    def decode(
        self,
        inputs: tuple[Tensor, Packing],
        source: Encoded | None,
        guide: Guide | None = None,
        source_bias: SourceBias | None = None,
    ) -> Tensor:
        """Logits [tokens, vocabulary] of the token after each input."""
        tokens, packing = inputs
        context = WholeSequences(self.decoder, packing, True, source, source_bias)
        return self.logits(self.decoder(tokens, packing.positions, context, guide))

    def logits(self, states: Tensor) -> Tensor:
        return self.head(states * self.output_scale)
