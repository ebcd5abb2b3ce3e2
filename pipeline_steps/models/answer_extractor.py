"""Scores each candidate answer by how likely a summary is to need it."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from pipeline_steps.models.pooling import mean_pool
from pipeline_steps.models.top_k import precision_at
from pipeline_steps.models.transformer import Transformer
from pipeline_steps.tables import Row


class AnswerExtractor(nn.Module):
    """An example has `source` tokens and `entities`, each a list of token spans, in order of first mention."""

    def __init__(self, backbone: Transformer, k: int) -> None:
        super().__init__()
        self.backbone, self.k = backbone, k
        self.norm = nn.LayerNorm(backbone.width)
        self.meaning = nn.Linear(backbone.width, 1, bias=False)
        nn.init.zeros_(self.meaning.weight)
        # A mean hides how often and how early a candidate comes. Untrained, these two rank alone.
        self.prominence = nn.Parameter(torch.tensor([-2.0, 1.0, -1.0]))

    def scores(self, examples: list[Row]) -> tuple[Tensor, ...]:
        """For each example, the logit of each candidate."""
        entities = [example["entities"] for example in examples]
        pooled = mean_pool(self.backbone.encode([example["source"] for example in examples]), entities)
        features = [
            [1.0, math.log(len(mentions)), mentions[0][0] / len(example["source"])]
            for example in examples
            for mentions in example["entities"]
        ]
        prominence = (torch.tensor(features, device=pooled.device).view(-1, 3) * self.prominence).sum(-1)
        return (self.meaning(self.norm(pooled))[:, 0] + prominence).split(
            [len(of_document) for of_document in entities]
        )

    def forward(self, examples: list[Row]) -> dict[str, Tensor]:
        scores = self.scores(examples)
        logits = torch.cat(scores)
        labels = logits.new_tensor([label for example in examples for label in example["labels"]])
        terms = {"loss": binary_cross_entropy_with_logits(logits, labels, reduction="sum")}
        if not self.training:
            rankers = {
                "precision_at_k": [ranked.tolist() for ranked in scores],
                "precision_of_first_k": [[0] * len(example["entities"]) for example in examples],
                "precision_of_most_frequent_k": [list(map(len, example["entities"])) for example in examples],
            }
            for name, ranker in rankers.items():
                precisions = (
                    precision_at(self.k, ranked, e["labels"]) for ranked, e in zip(ranker, examples, strict=True)
                )
                terms[name] = logits.new_tensor(sum(precisions))
        return terms
