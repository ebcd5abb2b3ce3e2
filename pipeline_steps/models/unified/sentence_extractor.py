"""The extractor: GRUs over words and over sentences, and SummaRuNNer's classifier."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pipeline_steps.batching import batches_by_length
from pipeline_steps.config.unified import ExtractorDesign
from pipeline_steps.models.packing import Packing, pack
from pipeline_steps.models.unified.recurrent import BothWays

# Sentences of like length run together. A GPU loses more to launching kernels than to padding.
_WORDS_AT_ONCE = {"cpu": 4096, "cuda": 262_144}


class SentenceExtractor(nn.Module):
    def __init__(self, words: int, design: ExtractorDesign) -> None:
        super().__init__()
        width = 2 * design.width
        self.embedding = nn.Embedding(words, design.embedding_width)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.word_layer = BothWays(nn.GRU, design.embedding_width, design.width)
        self.sentence_layer = BothWays(nn.GRU, width, design.width)
        self.sentence, self.document = nn.Linear(width, width), nn.Linear(width, width)
        self.content = nn.Linear(width, 1)
        self.salience, self.novelty = nn.Linear(width, width, bias=False), nn.Linear(width, width, bias=False)

    def forward(self, documents: Sequence[Sequence[Sequence[int]]]) -> tuple[Tensor, Packing]:
        """The logits of `beta` [documents, most sentences], from each sentence's word ids."""
        packing = Packing([len(sentences) for sentences in documents], self.embedding.weight.device)
        vectors = self._read_words([sentence for sentences in documents for sentence in sentences])
        states = self.sentence_layer(vectors, packing)
        sentences, document = self.sentence(states).tanh(), self.document(_means(states, packing)).tanh()
        return self.classify(packing.pad(sentences), document), packing

    def classify(self, sentences: Tensor, document: Tensor) -> Tensor:
        """Content + salience - novelty. Takes [documents, sentences, width] and [documents, width].

        Novelty compares a sentence with the summary so far: the earlier ones, weighted by their `beta`.
        """
        by_content = self.content(sentences)[..., 0] + (sentences * self.salience(document)[:, None]).sum(-1)
        summary, logits = torch.zeros_like(document), []
        steps = zip(sentences.unbind(1), self.novelty(sentences).unbind(1), by_content.unbind(1), strict=True)
        for sentence, compared, score in steps:
            logits.append(score.float() - (compared * summary.tanh()).sum(-1))
            summary = summary + logits[-1].sigmoid()[:, None] * sentence
        return torch.stack(logits, 1)

    def _read_words(self, sentences: list[Sequence[int]]) -> Tensor:
        """Each sentence's mean word state [sentences, 2 x width]."""
        device = self.embedding.weight.device
        groups = batches_by_length([len(sentence) for sentence in sentences], _WORDS_AT_ONCE[device.type])
        order = [index for group in groups for index in group]
        # One look-up for all groups, since each one's gradient is as large as the whole table.
        vectors = self.embedding(pack([sentences[index] for index in order], device)[0])
        packings = [Packing([len(sentences[index]) for index in group], device) for group in groups]
        parts = vectors.split([sum(packing.lengths) for packing in packings])
        means = [_means(self.word_layer(part, packing), packing) for part, packing in zip(parts, packings, strict=True)]
        return torch.cat(means)[torch.tensor(order, device=device).argsort()]


def _means(states: Tensor, packing: Packing) -> Tensor:
    return packing.pad(states).sum(1) / packing.mask.sum(1, keepdim=True)
