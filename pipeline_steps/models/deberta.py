"""DeBERTa-v3's classifier on the stock weights, arranged for inference.

transformers projects the relative positions again for every batch and gathers them score by score. Here they
are projected once and read through a strided view, nothing is padded, and the last layer computes one token.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position


def is_deberta_v3(config: Any) -> bool:
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and not getattr(config, "conv_kernel_size", 0)
        and not (config.position_biased_input or config.type_vocab_size)
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
    )


class UnpaddedDeberta:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.heads = model.config.num_attention_heads
        self.longest = model.config.max_position_embeddings
        encoder = model.deberta.encoder
        distances = torch.arange(1 - self.longest, self.longest, device=model.device)
        span = encoder.position_buckets
        buckets = make_log_bucket_position(distances, span, encoder.max_relative_positions).long()
        rows = (buckets + span).clamp(0, 2 * span - 1)
        self.scale = (3 * model.config.hidden_size / self.heads) ** -0.5
        with torch.inference_mode():
            table = encoder.get_rel_embedding()
            # For each layer, (heads, distances, head size): keys by falling distance, queries by rising.
            self.positions = [
                (
                    self._by_head(attention.key_proj(table)[rows.flip(0)] * self.scale).contiguous(),
                    self._by_head(attention.query_proj(table)[rows] * self.scale).contiguous(),
                )
                for attention in (layer.attention.self for layer in encoder.layer)
            ]

    def logits(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """(sequences, labels)"""
        model, lengths = self.model, list(map(len, sequences))
        embeddings, layers = model.deberta.embeddings, model.deberta.encoder.layer
        tokens = torch.tensor(list(chain.from_iterable(sequences)), device=model.device)
        hidden = embeddings.LayerNorm(embeddings.word_embeddings(tokens))  # (all tokens, width)
        for layer, positions in zip(layers, self.positions, strict=True):
            attention = layer.attention.self
            keys, values = attention.key_proj(hidden).split(lengths), attention.value_proj(hidden).split(lengths)
            if layer is layers[-1]:
                hidden, lengths = hidden[[0, *accumulate(lengths[:-1])]], [1] * len(lengths)
            queries = attention.query_proj(hidden).split(lengths)
            context = [self._attend(*one, *positions) for one in zip(queries, keys, values, strict=True)]
            attended = layer.attention.output(torch.cat(context), hidden)
            hidden = layer.output(layer.intermediate(attended), attended)
        return model.classifier(model.pooler(hidden[:, None]))

    def _attend(self, query: Tensor, key: Tensor, value: Tensor, far_keys: Tensor, far_queries: Tensor) -> Tensor:
        query, key, value = map(self._by_head, (query, key, value))
        asked, length = query.shape[1], key.shape[1]
        content_to_position = self._by_offset(query, far_keys, length)
        position_to_content = self._by_offset(key, far_queries, asked)
        bias = content_to_position + position_to_content.mT
        mixed = scaled_dot_product_attention(query[None], key[None], value[None], bias[None], scale=self.scale)
        return mixed[0].transpose(0, 1).flatten(1)

    def _by_offset(self, rows: Tensor, table: Tensor, columns: int) -> Tensor:
        """(heads, rows, columns), whose (i, j) is row i times the table's entry for the offset j - i."""
        count = rows.shape[1]
        products = rows @ table[:, self.longest - count : self.longest + columns - 1].mT
        width = products.shape[2]
        return products.as_strided((self.heads, count, columns), (count * width, width - 1, 1), count - 1)

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(0, 1)
