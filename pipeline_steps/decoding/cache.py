"""A `Transformer`'s decoder, run one token at a time for beam search."""

from collections.abc import Iterator
from typing import Any, cast

import torch
from torch import Tensor, nn

from pipeline_steps.models.attention import LONG_SEQUENCE, Attention, mask_to_bias
from pipeline_steps.models.linear import apply_each
from pipeline_steps.models.transformer import Encoded, SourceBias, Transformer


def _keys_and_values(attentions: list[Attention], states: Tensor) -> Iterator[tuple[Attention, Tensor, Tensor]]:
    """A layer at a time."""
    projected = apply_each([layer for attention in attentions for layer in (attention.key, attention.value)], states)
    return zip(attentions, projected, projected, strict=True)


class Memory:
    """Keys and values of what every step attends to, kept once per document: its beams are the queries."""

    def __init__(self, attentions: list[Attention], encoded: Encoded, bias: SourceBias | None = None) -> None:
        states, packing = encoded
        self.keys: list[Tensor] = []
        self.values: list[Tensor] = []
        for attention, keys, values in _keys_and_values(attentions, states):
            self.keys.append(attention.split_heads(packing.pad(keys)).contiguous())
            self.values.append(attention.split_heads(packing.pad(values)).contiguous())
        padding = mask_to_bias(packing.mask, self.keys[0].dtype)[None, :, None, None]
        self.bias = padding if bias is None else padding + bias[:, :, :, None].to(padding.dtype)

    def attend(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        queries = attention.split_heads(attention.query(states))
        bias = self.bias.expand(len(self.keys), -1, -1, -1, -1)[layer]
        return attention.output(attention.mix(queries, self.keys[layer], self.values[layer], bias))

    def keep(self, rows: list[int]) -> None:
        self.keys, self.values = _keep(self.keys, rows), _keep(self.values, rows)
        self.bias = self.bias[:, rows]


class UnpaddedMemory:
    """The same for long documents on a CPU, where reading this memory is what attention costs."""

    def __init__(self, attentions: list[Attention], encoded: Encoded, bias: SourceBias | None = None) -> None:
        states, packing = encoded
        self.documents: list[list[tuple[Tensor, Tensor, Tensor | None]]] = []
        for document, document_states in enumerate(states.split(packing.lengths)):
            self.documents.append([])
            for layer, (attention, *projected) in enumerate(_keys_and_values(attentions, document_states)):
                keys, values = map(attention.split_heads, projected)
                added = None if bias is None else bias[layer, document, :, : len(document_states), None].to(keys.dtype)
                self.documents[-1].append((keys.contiguous(), values.mT.contiguous(), added))

    def attend(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        queries = attention.split_heads(attention.query(states) * attention.scale).contiguous().mT
        mixed = []
        for layers, document_queries in zip(self.documents, queries, strict=True):
            keys, values, bias = layers[layer]
            # Both products have the large matrix on the left, the order that BLAS streams fastest.
            scores = torch.bmm(keys, document_queries) if bias is None else torch.bmm(keys, document_queries).add_(bias)
            mixed.append(torch.bmm(values, scores.mT.softmax(-1).mT))
        return attention.output(attention.merge_heads(torch.stack(mixed).mT))

    def keep(self, rows: list[int]) -> None:
        self.documents = [self.documents[row] for row in rows]


class CachedDecoder:
    """Self-attention's cache is never reordered: each step appends its beams, and a beam sees its ancestors.

    `branches` are modules with a `norm` and an `attention`, one a layer, that attend to `guidance`.
    """

    def __init__(
        self,
        model: Transformer,
        source: Encoded,
        beams: int,
        max_length: int,
        branches: nn.ModuleList | None = None,
        guidance: Encoded | None = None,
        source_bias: SourceBias | None = None,
    ) -> None:
        self.model, self.beams, self.position = model, beams, 0
        source = source[0].to(model.dtype), source[1]
        states, packing = source
        attentions = [cast(Attention, layer.source_attention) for layer in model.decoder.layers]
        unpadded = states.is_cpu and packing.longest >= LONG_SEQUENCE
        self.source = (UnpaddedMemory if unpadded else Memory)(attentions, source, source_bias)
        self.branches: list[Any] = list(branches or ())
        self.guidance = None
        if self.branches and guidance is not None and guidance[1].longest:
            self.guidance = Memory([branch.attention for branch in self.branches], guidance)
        documents, heads = len(packing.lengths), attentions[0].heads
        head_width = attentions[0].key(states[:1]).shape[-1] // heads
        self.keys = [states.new_empty(documents, heads, max_length * beams, head_width) for _ in attentions]
        self.values = [torch.empty_like(keys) for keys in self.keys]
        self.ancestry = states.new_zeros(documents, beams, 0)
        self.own_slot = mask_to_bias(torch.eye(beams, dtype=torch.bool, device=states.device), states.dtype)
        relative = model.decoder.position_bias
        self.position_bias = None if relative is None else relative(max_length).to(states).repeat_interleave(beams, -1)
        self.first_log_probs = torch.empty(0)

    def step(self, tokens: Tensor, parents: Tensor) -> Tensor:
        log_probs = self._advance(tokens, parents)
        if self.position == 0:
            self.first_log_probs = log_probs[:, 0].clone()
        self.position += 1
        return log_probs

    def _advance(self, tokens: Tensor, parents: Tensor) -> Tensor:
        inherited = self.ancestry.take_along_dim(parents[..., None], 1)
        self.ancestry = torch.cat([inherited, self.own_slot.expand(len(tokens), -1, -1)], -1)
        return self._log_probs(tokens, tokens.new_full((1,), self.position))

    def _log_probs(self, tokens: Tensor, position: Tensor) -> Tensor:
        self.bias = self.ancestry[:, None]
        if self.position_bias is not None:
            self.bias = self.bias + self.position_bias.index_select(2, position)[..., : self.bias.shape[-1]]
        guide = None if self.guidance is None else self._attend_guidance
        states = self.model.decoder(tokens, position, self, guide)
        return self.model.logits(states).log_softmax(-1, dtype=torch.float32)

    def attend_self(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        queries, keys, values = map(attention.split_heads, attention.project(states, states))
        keys, values = self._extended(self.keys[layer], keys), self._extended(self.values[layer], values)
        return attention.output(attention.mix(queries, keys, values, self.bias))

    def _extended(self, cache: Tensor, new: Tensor) -> Tensor:
        filled = cache[:, :, : self.ancestry.shape[-1]]
        filled[:, :, -self.beams :] = new
        return filled

    def attend_source(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        return self.source.attend(layer, attention, states)

    def _attend_guidance(self, layer: int, states: Tensor) -> Tensor:
        assert self.guidance is not None
        branch = self.branches[layer]
        return self.guidance.attend(layer, branch.attention, branch.norm(states))

    def keep(self, rows: list[int]) -> None:
        filled = self.ancestry.shape[-1]
        self.keys, self.values = _keep(self.keys, rows, filled), _keep(self.values, rows, filled)
        self.ancestry = self.ancestry[rows]
        self.source.keep(rows)
        if self.guidance is not None:
            self.guidance.keep(rows)


def _keep(caches: list[Tensor], rows: list[int], filled: int | None = None) -> list[Tensor]:
    """Move documents within each [documents, heads, positions, head width] cache, copying only those that move."""
    moves = [(to, origin) for to, origin in enumerate(rows) if to != origin]
    if moves:
        to, origin = torch.tensor(moves, device=caches[0].device).unbind(1)
        for cache in caches:
            cache[to, :, :filled] = cache[origin, :, :filled]
    return [cache[: len(rows)] for cache in caches]
