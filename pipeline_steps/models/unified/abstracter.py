"""The abstracter: See et al.'s pointer-generator network, with attention that sentences can modulate."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, logsigmoid

from pipeline_steps.config.unified import AbstracterDesign
from pipeline_steps.models.attention import mask_to_bias
from pipeline_steps.models.packing import Packing, pack
from pipeline_steps.models.unified.recurrent import BothWays, run_recurrent
from pipeline_steps.models.unified.vocabulary import START, UNKNOWN
from pipeline_steps.models.unified.word_attention import attention_scores, combine_attention

_FLOOR = 1e-30


class Source(NamedTuple):
    ids: Tensor  # [documents, words], extended
    states: Tensor  # [documents, words, 2 x width]
    keys: Tensor  # the same shape
    padding: Tensor  # [documents, words], to add to scores
    bias: Tensor  # the same, plus `log beta`
    first_state: tuple[Tensor, Tensor]  # the decoder's, each [1, documents, width]
    lengths: list[int]

    def select(self, rows: list[int]) -> "Source":
        hidden, cell = self.first_state
        parts = self.ids[rows], self.states[rows], self.keys[rows], self.padding[rows], self.bias[rows]
        return Source(*parts, (hidden[:, rows], cell[:, rows]), [self.lengths[row] for row in rows])


class Attended(NamedTuple):
    """The decoder's pass over whole summaries."""

    ids: Tensor  # [documents, steps], extended
    packing: Packing
    inputs: Tensor  # [documents, steps, embedding width]
    states: Tensor  # [documents, steps, width]
    log_alpha: Tensor  # [documents, steps, words], before equation 1
    attention: Tensor  # `alpha'`, the same shape


class Abstracter(nn.Module):
    def __init__(self, words: int, design: AbstracterDesign) -> None:
        super().__init__()
        embedding, width = design.embedding_width, design.width
        self.words = words
        self.embedding = nn.Embedding(words, embedding)
        self.encoder = BothWays(nn.LSTM, embedding, width)
        self.bridge = nn.Linear(2 * width, 2 * width)
        self.decoder = nn.LSTM(embedding, width, batch_first=True)
        self.key, self.query = nn.Linear(2 * width, 2 * width, bias=False), nn.Linear(width, 2 * width)
        self.v = nn.Parameter(torch.randn(2 * width) * (2 * width) ** -0.5)
        # Zero, so that a model trained without coverage is unchanged when it first gets it.
        self.w = nn.Parameter(torch.zeros(2 * width)) if design.coverage else None
        self.hidden, self.output = nn.Linear(3 * width, width), nn.Linear(width, words)
        self.switch = nn.Linear(3 * width + embedding, 1)

    def embed(self, ids: Tensor) -> Tensor:
        return self.embedding(ids.masked_fill(ids >= self.words, UNKNOWN))

    def encode(self, sources: Sequence[Sequence[int]], log_beta: Tensor | None = None) -> Source:
        """`log_beta` [documents, words] is that of each word's sentence."""
        ids, packing = pack(sources, self.v.device)
        states = self.encoder(self.embed(ids), packing)
        keys, states = packing.pad(2 * self.key(states)), packing.pad(states)
        ahead, back = states.chunk(2, -1)
        last = packing.mask.sum(1) - 1
        ends = torch.cat([ahead[torch.arange(len(last), device=last.device), last], back[:, 0]], -1)
        hidden, cell = (part[None].contiguous() for part in self.bridge(ends).relu().chunk(2, -1))
        padding = mask_to_bias(packing.mask, torch.float32)
        bias = padding if log_beta is None else padding + log_beta
        return Source(packing.pad(ids), states, keys, padding, bias, (hidden, cell), packing.lengths)

    def attention_terms(self, states: Tensor) -> tuple[Tensor, Tensor, Tensor | None]:
        """These states' queries, `v` and `w`: doubled like the keys, which turns sigmoid into tanh."""
        return 2 * self.query(states), 2 * self.v, None if self.w is None else 2 * self.w

    def attend(self, source: Source, summaries: Sequence[Sequence[int]]) -> Attended:
        """Under teacher forcing. The LSTM reads only words, so it takes all steps at once."""
        ids, packing = pack(summaries, self.v.device)
        ids = packing.pad(ids)
        inputs = self.embed(nn.functional.pad(ids[:, :-1], (1, 0), value=START))
        states = run_recurrent(self.decoder, inputs, source.first_state)
        queries, v, w = self.attention_terms(states)
        sizes = list(zip(packing.lengths, source.lengths, strict=True))
        scores = attention_scores(source.keys, queries, source.bias, v, w, sizes)
        log_alpha = (scores + source.padding[:, None]).log_softmax(-1)
        attention = combine_attention(scores, source.bias[:, None])
        return Attended(ids, packing, inputs, states, log_alpha, attention)

    def predict(self, inputs: Tensor, states: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 4's logits [..., vocabulary], and the logit of `p_gen` [..., 1]. `context` is `h*`."""
        both = torch.cat([states, context], -1)
        return self.output(self.hidden(both)), self.switch(torch.cat([both, inputs], -1)).float()

    def target_log_probs(self, source: Source, attended: Attended) -> Tensor:
        """`log P_final` of each summary word [documents, steps]: equation 5 for that word alone."""
        unpad = attended.packing.unpad
        context = attended.attention.to(source.states.dtype) @ source.states
        logits, switch = self.predict(unpad(attended.inputs), unpad(attended.states), unpad(context))
        ids = unpad(attended.ids)
        generated = -cross_entropy(logits.float(), ids.clamp_max(self.words - 1), reduction="none")
        generated = generated.masked_fill(ids >= self.words, -1e9)
        copied = unpad((attended.attention * (source.ids[:, None] == attended.ids[..., None])).sum(-1))
        return attended.packing.pad(_mix(switch[:, 0], generated, copied))


def final_log_probs(logits: Tensor, switch: Tensor, attention: Tensor, ids: Tensor, size: int) -> Tensor:
    """Equation 5: `log P_final` [..., size] over the extended vocabulary.

    Takes `Abstracter.predict`'s results, and `alpha'` and the source's extended ids, both [..., words].
    """
    final = attention.new_empty(*attention.shape[:-1], size)
    copied = final.scatter_(-1, ids, 0.0).scatter_add_(-1, ids, attention).gather(-1, ids)
    known = logits.shape[-1]
    log_vocabulary = logits.log_softmax(-1, dtype=torch.float32)
    torch.add(log_vocabulary, logsigmoid(switch), out=final[..., :known])
    final[..., known:] = -torch.inf
    # Only the source's few words need the sum of both terms.
    generated = log_vocabulary.gather(-1, ids.clamp_max(known - 1)).masked_fill_(ids >= known, -torch.inf)
    return final.scatter_(-1, ids, _mix(switch, generated, copied))


def _mix(switch: Tensor, log_generated: Tensor, copied: Tensor) -> Tensor:
    """`log(p_gen P_vocab + (1 - p_gen) copied)`."""
    return torch.logaddexp(logsigmoid(switch) + log_generated, logsigmoid(-switch) + copied.clamp_min(_FLOOR).log())
