"""Reading Hugging Face checkpoints into our `Transformer`, which shares their parameters."""

import copy
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor, nn
from transformers import AutoModelForSeq2SeqLM
from transformers.utils.logging import disable_progress_bar

from pipeline_steps.errors import UserError
from pipeline_steps.hub import locate
from pipeline_steps.models.attention import Attention
from pipeline_steps.models.configs import read_config
from pipeline_steps.models.transformer import Embedding, FeedForward, Layer, Residual, Stack, Transformer

# transformers' model classes have no common type that names their layers.
Pretrained = Any
_T5_DEPTHS = {"encoder": "num_layers", "decoder": "num_decoder_layers"}


def load_pretrained(name: str | Path, without: Literal["encoder", "decoder"] | None = None) -> Pretrained:
    disable_progress_bar()
    family = read_config(name).model_type
    if family not in _FAMILIES:
        raise UserError(f'"{name}" is a {family} model. Name a BART, PEGASUS or T5 checkpoint.')
    changes: dict[str, Any] = {_T5_DEPTHS[without] if family == "t5" else f"{without}_layers": 0} if without else {}
    return AutoModelForSeq2SeqLM.from_pretrained(locate(str(name)), dtype=torch.float32, **changes)


def adopt(pretrained: Pretrained) -> Transformer:
    """Training the result trains `pretrained`, so `pretrained.save_pretrained` saves it."""
    return _FAMILIES[pretrained.config.model_type](pretrained)


def _activation(name: str, fallback: nn.Module) -> nn.Module:
    return nn.GELU("tanh") if name == "gelu_new" else fallback  # one kernel in place of seven


def _bart_or_pegasus(pretrained: Pretrained) -> Transformer:
    config = pretrained.config
    pre_norm = config.model_type == "pegasus"

    def attention(part: Any) -> Attention:
        projections = [part.q_proj, part.k_proj, part.v_proj, part.out_proj]
        return Attention(projections, part.num_heads, part.head_dim**-0.5, config.attention_dropout)

    def layer(part: Any) -> Layer:
        names = [name for name in ("self_attn", "encoder_attn") if hasattr(part, name)]
        norms = [getattr(part, f"{name}_layer_norm") for name in [*names, "final"]]
        activation = _activation(config.activation_function, part.activation_fn)
        return Layer(
            [attention(getattr(part, name)) for name in names],
            FeedForward(part.fc1, part.fc2, activation, config.activation_dropout),
            [Residual(norm, pre_norm, config.dropout) for norm in norms],
        )

    def stack(part: Any) -> Stack:
        part.embed_positions.requires_grad_(not pre_norm)  # PEGASUS's are fixed sinusoids, which loading unfreezes
        embedding = Embedding(
            part.embed_tokens.weight,
            config.d_model**0.5 if config.scale_embedding else 1.0,
            part.embed_positions.weight,
            getattr(part.embed_positions, "offset", 0),
            nn.Identity() if pre_norm else part.layernorm_embedding,
            config.dropout,
        )
        return Stack(embedding, [layer(x) for x in part.layers], part.layer_norm if pre_norm else nn.Identity())

    head = nn.Linear(config.d_model, config.vocab_size, device="meta")
    head.weight = pretrained.lm_head.weight
    head.bias = nn.Parameter(pretrained.final_logits_bias[0].clone(), requires_grad=False)
    start = config.decoder_start_token_id
    body = pretrained.model
    return Transformer(stack(body.encoder), stack(body.decoder), head, config.pad_token_id if start is None else start)


class _RelativePositions(nn.Module):
    def __init__(self, attention: Any) -> None:
        super().__init__()
        self.table = attention.relative_attention_bias
        # A copy without the projections, which would keep the checkpoint's whole file in memory once they are packed.
        bare = copy.copy(attention)
        bare._modules = {"relative_attention_bias": self.table}
        self.compute = bare.compute_bias

    def forward(self, length: int) -> Tensor:
        return self.compute(length, length).contiguous()


def _t5(pretrained: Pretrained) -> Transformer:
    config = pretrained.config
    rate = config.dropout_rate

    def norm(part: Any) -> nn.Module:
        fused = nn.RMSNorm(config.d_model, config.layer_norm_epsilon)
        fused.weight = part.weight
        return fused

    def layer(block: Any) -> Layer:
        *attending, last = block.layer
        parts = [getattr(x, name) for x, name in zip(attending, ("SelfAttention", "EncDecAttention"), strict=False)]
        dense = last.DenseReluDense
        up, gate = (dense.wi_0, dense.wi_1) if config.is_gated_act else (dense.wi, None)
        return Layer(
            [Attention([part.q, part.k, part.v, part.o], config.num_heads, 1.0, rate) for part in parts],
            FeedForward(up, dense.wo, _activation(config.dense_act_fn, dense.act), rate, gate),
            [Residual(norm(part.layer_norm), True, rate) for part in block.layer],
        )

    def stack(part: Any) -> Stack:
        embedding = Embedding(part.embed_tokens.weight, 1.0, None, 0, nn.Identity(), rate)
        positions = _RelativePositions(part.block[0].layer[0].SelfAttention) if part.block else None
        return Stack(embedding, [layer(block) for block in part.block], norm(part.final_layer_norm), positions)

    scale = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
    start = getattr(config, "decoder_start_token_id", config.pad_token_id)
    return Transformer(stack(pretrained.encoder), stack(pretrained.decoder), pretrained.lm_head, start, scale)


_FAMILIES = {"bart": _bart_or_pegasus, "pegasus": _bart_or_pegasus, "t5": _t5}
