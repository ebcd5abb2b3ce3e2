"""Hsu et al.'s sentence probabilities on a pretrained backbone: they modulate its cross-attention."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from pipeline_steps.models.attention import Attention, mask_to_bias
from pipeline_steps.models.packing import Packing, pack, to_device
from pipeline_steps.models.transformer import Encoded, Guide, SourceBias, Transformer, WholeSequences
from pipeline_steps.models.unified.losses import extractor_loss, inconsistency_loss, inconsistency_rate
from pipeline_steps.tables import Row

TOP_TOKENS = 3


class Sentences(NamedTuple):
    logits: Tensor  # of `beta` [documents, sentences]
    present: Tensor  # the same shape
    owners: Tensor  # each token's sentence [documents, tokens]
    in_sentence: Tensor  # the same shape; false for padding and for marks such as <s>
    log_beta: Tensor  # the same shape
    bias: Tensor  # the same shape; adding it to the attention scores is equation 1


class SentenceAttention(nn.Module):
    """It starts with equal probabilities, so the untrained model is the backbone."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Linear(width, 1)
        nn.init.zeros_(self.score.weight)
        nn.init.zeros_(self.score.bias)

    def read(self, examples: list[Row], nodes: Encoded) -> Sentences:
        """From the graph's sentence nodes."""
        states, packing = nodes
        # A spare column, for the tokens that are in no sentence.
        logits, present = (pad(x, (0, 1)) for x in (packing.pad(self.score(states))[..., 0], packing.mask))
        logits = logits.float()
        places = np.full((len(examples), max(len(e["source"]) for e in examples)), packing.longest)
        for token_places, example in zip(places, examples, strict=True):
            for sentence, (first, last) in enumerate(example["sentences"]):
                token_places[first:last] = sentence
        owners = to_device(places, logits.device)
        in_sentence, log_beta = owners < packing.longest, logsigmoid(logits)
        log_sum = log_beta.masked_fill(~present, -1e9).logsumexp(1, keepdim=True)
        log_mean = log_sum - present.sum(1, keepdim=True).clamp_min(1).log()
        log_beta = log_beta.gather(1, owners)
        # A token in no sentence counts as one of a sentence with the document's mean probability.
        bias = torch.where(in_sentence, log_beta - log_mean, 0)
        return Sentences(logits, present, owners, in_sentence, log_beta, bias)

    def forward(
        self,
        backbone: Transformer,
        examples: list[Row],
        nodes: Encoded,
        source: Encoded,
        inputs: tuple[Tensor, Packing],
        guide: Guide | None,
        steering: SourceBias | None,
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The logits under teacher forcing, and Hsu et al.'s terms. `L_ext` needs the examples' `labels`."""
        sentences, (tokens, packing) = self.read(examples, nodes), inputs
        context = _Modulated(backbone, packing, source, sentences, steering)
        logits = backbone.logits(backbone.decoder(tokens, packing.positions, context, guide))
        log_alpha, steps = context.log_alpha, packing.by_document.mask
        losses = {"inconsistency_loss": inconsistency_loss(log_alpha, sentences.log_beta, steps, TOP_TOKENS)}
        if "labels" in examples[0]:
            labels, label_packing = pack([example["labels"] for example in examples], logits.device)
            padded = pad(label_packing.pad(labels), (0, 1))
            losses["sentence_loss"] = extractor_loss(sentences.logits, padded, sentences.present)
        # FES sums its likelihood over the steps, so these keep the proportions of Hsu et al.'s equation 8.
        terms = {name: (values * steps.sum(1)).sum() for name, values in losses.items()}
        attended = sentences.owners.gather(1, log_alpha.argmax(-1))
        rates = inconsistency_rate(attended, sentences.logits.sigmoid(), steps, sentences.present)
        return logits, terms | {"inconsistency_rate": 100 * rates.sum()}


class _Modulated(WholeSequences):
    """Every layer's cross-attention gets the bias.

    `log_alpha` [documents, steps, tokens] is the last layer's attention without it, over the sentences'
    tokens and averaged over the heads.
    """

    def __init__(
        self,
        backbone: Transformer,
        packing: Packing,
        source: Encoded,
        sentences: Sentences,
        steering: SourceBias | None,
    ) -> None:
        super().__init__(backbone.decoder, packing, True, source, steering)
        self.memory, self.sentences, self.last_layer = source, sentences, len(backbone.decoder.layers) - 1

    def attend_source(self, layer: int, attention: Attention, states: Tensor) -> Tensor:
        memory, packing = self.memory
        queries = attention.split_heads(self.packing.by_document.pad(attention.query(states)))
        keys, values = (attention.split_heads(packing.pad(x(memory))) for x in (attention.key, attention.value))
        if layer == self.last_layer:
            scores = ((queries * attention.scale) @ keys.mT).float()
            scores = scores + mask_to_bias(self.sentences.in_sentence, scores.dtype)[:, None, None]
            self.log_alpha = scores.log_softmax(-1).logsumexp(1) - np.log(attention.heads)
        bias = (self.sentences.bias + mask_to_bias(packing.mask, torch.float32))[:, None]
        if self.source_bias is not None:
            bias = bias + self.source_bias[layer]
        mixed = attention.mix(queries, keys, values, bias[:, :, None].to(queries.dtype))
        return attention.output(self.packing.by_document.unpad(mixed))
