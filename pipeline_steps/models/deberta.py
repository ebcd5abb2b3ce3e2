"""DeBERTa-v3's classifier on a CPU, straight from a checkpoint's files.

transformers projects the relative positions again for every batch and gathers them score by score. Here they
are projected once and read through a strided view, nothing is padded, and the last layer computes one token.
Importing transformers' models would also take longer than checking a summary does.
"""

import json
import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, linear, scaled_dot_product_attention

from pipeline_steps.config.precision import Precision
from pipeline_steps.errors import untrained
from pipeline_steps.hardware import resolve_dtype
from pipeline_steps.models.linear import apply_each, packed_linear
from pipeline_steps.models.tokenization import read_tokenizer_file

_V3 = {"model_type": "deberta-v2", "relative_attention": True, "share_att_key": True, "position_biased_input": False}
_V3 |= {"norm_rel_ebd": "layer_norm", "hidden_act": "gelu", "pooler_hidden_act": "gelu", "type_vocab_size": 0}
_CPU = torch.device("cpu")
Function = Callable[[Tensor], Tensor]


def is_v3_classifier(folder: Path) -> bool:
    if not all((folder / name).is_file() for name in ("config.json", "model.safetensors", "tokenizer.json")):
        return False
    config = _config_of(folder)
    return (
        all(config.get(name) == value for name, value in _V3.items())
        and config.get("architectures") == ["DebertaV2ForSequenceClassification"]
        and config.get("pos_att_type") in (["c2p", "p2c"], ["p2c", "c2p"])
        and config.get("position_buckets", 0) > 0
        and config.get("max_relative_positions", -1) < 1
        and "id2label" in config
        and not {"conv_kernel_size", "embedding_size"} & config.keys()
    )


def _config_of(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "config.json").read_bytes())


def _buckets(longest: int, span: int) -> Tensor:
    """The row of the position table for each distance from 1 - longest. Far ones share rows, on a log scale."""
    distances, near = torch.arange(1 - longest, longest), span // 2
    steps = (distances.abs() / near).log() / math.log((longest - 1) / near) * (near - 1)
    buckets = torch.where(distances.abs() <= near, distances, distances.sign() * (near + steps.ceil()))
    return (buckets.long() + span).clamp(0, 2 * span - 1)


class _Layer(NamedTuple):
    query: Function
    key: Function
    value: Function
    attended: Function
    attended_norm: Function
    widen: Function
    narrow: Function
    norm: Function
    far_keys: Tensor  # (heads, distances, head size), by falling distance
    far_queries: Tensor  # by rising distance


class UnpaddedDeberta:
    def __init__(self, folder: Path, precision: Precision) -> None:
        config = _config_of(folder)
        self.labels = {int(index): label for index, label in config["id2label"].items()}
        self.tokenizer = read_tokenizer_file(folder)
        self.window, self.heads = config["max_position_embeddings"], config["num_attention_heads"]
        self.scale = (3 * config["hidden_size"] / self.heads) ** -0.5
        self.dtype = resolve_dtype(precision, _CPU)
        stored = load_file(folder / "model.safetensors")

        def tensor(name: str) -> Tensor:
            if name not in stored:
                raise untrained(folder, name)
            return stored[name]

        def weights(name: str) -> dict[str, Tensor]:
            return {part: tensor(f"{name}.{part}").to(self.dtype) for part in ("weight", "bias")}

        def norm(name: str) -> Function:
            shape, epsilon = (config["hidden_size"],), config["layer_norm_eps"]
            return partial(layer_norm, normalized_shape=shape, eps=epsilon, **weights(f"{name}.LayerNorm"))

        def dense(name: str) -> Function:
            own = weights(name)
            layer = nn.Linear(own["weight"].shape[1], len(own["bias"]), device="meta")
            layer.load_state_dict(own, assign=True)
            return packed_linear(layer, precision)

        table = norm("deberta.encoder")(tensor("deberta.encoder.rel_embeddings.weight").to(self.dtype))
        rows = _buckets(self.window, config["position_buckets"])

        def far(name: str, order: Tensor) -> Tensor:
            return self._by_head(linear(table, **weights(name))[order] * self.scale).contiguous()

        self.words = tensor("deberta.embeddings.word_embeddings.weight")  # most of the weights, so left in the file
        self.word_norm, self.pooler, self.head = norm("deberta.embeddings"), dense("pooler.dense"), dense("classifier")
        self.layers = [
            _Layer(
                query=dense(f"{at}.attention.self.query_proj"),
                key=dense(f"{at}.attention.self.key_proj"),
                value=dense(f"{at}.attention.self.value_proj"),
                attended=dense(f"{at}.attention.output.dense"),
                attended_norm=norm(f"{at}.attention.output"),
                widen=dense(f"{at}.intermediate.dense"),
                narrow=dense(f"{at}.output.dense"),
                norm=norm(f"{at}.output"),
                far_keys=far(f"{at}.attention.self.key_proj", rows.flip(0)),
                far_queries=far(f"{at}.attention.self.query_proj", rows),
            )
            for at in (f"deberta.encoder.layer.{number}" for number in range(config["num_hidden_layers"]))
        ]

    def logits(self, batch: Sequence[Encoding]) -> Tensor:
        """(sequences, labels)"""
        lengths, tokens = list(map(len, batch)), list(chain.from_iterable(pair.ids for pair in batch))
        hidden = self.word_norm(self.words[tokens].to(self.dtype))  # (all tokens, width)
        for layer in self.layers:
            keys, values = (part.split(lengths) for part in apply_each([layer.key, layer.value], hidden))
            if layer is self.layers[-1]:
                hidden, lengths = hidden[[0, *accumulate(lengths[:-1])]], [1] * len(lengths)
            sequences = zip(layer.query(hidden).split(lengths), keys, values, strict=True)
            context = torch.cat([self._attend(*one, layer.far_keys, layer.far_queries) for one in sequences])
            hidden = layer.attended_norm(layer.attended(context) + hidden)
            hidden = layer.norm(layer.narrow(gelu(layer.widen(hidden))) + hidden)
        return self.head(gelu(self.pooler(hidden)))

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
        products = rows @ table[:, self.window - count : self.window + columns - 1].mT
        width = products.shape[2]
        return products.as_strided((self.heads, count, columns), (count * width, width - 1, 1), count - 1)

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(0, 1)
