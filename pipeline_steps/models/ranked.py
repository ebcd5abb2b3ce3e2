"""Teaching a model to give its better summaries the higher probability (Liu et al., 2022)."""

import torch
from torch import Tensor, nn

from pipeline_steps.models.packing import Packing
from pipeline_steps.tables import Row


def ranking_loss(scores: Tensor, rewards: Tensor, present: Tensor) -> Tensor:
    """For each document, the mean over its pairs with `r_i > r_j` of `max(0, (r_i - r_j) - (s_i - s_j))`.

    All three are [documents, candidates]. A document without such a pair has loss 0.
    """
    gaps = rewards[:, :, None] - rewards[:, None]
    counted = (gaps > 0) & present[:, :, None] & present[:, None]
    shortfalls = (gaps - (scores[:, :, None] - scores[:, None])).relu()
    return (shortfalls * counted).sum((1, 2)) / counted.sum((1, 2)).clamp_min(1)


class RankedModel(nn.Module):
    """An example's `targets` are its reference and then its candidates, which have `rewards`.

    The reference's tokens at the places `unlearned` have no loss.
    `network.target_log_probs(examples)` gives those of all the targets' tokens, end to end.
    """

    def __init__(self, network: nn.Module, ranking_weight: float, likelihood_weight: float) -> None:
        super().__init__()
        self.network, self.ranking_weight, self.likelihood_weight = network, ranking_weight, likelihood_weight

    def forward(self, examples: list[Row]) -> dict[str, Tensor]:
        """Each loss, summed over the examples."""
        log_probs = self.network.target_log_probs(examples)  # type: ignore[operator]
        tokens = Packing([len(target) for example in examples for target in example["targets"]], log_probs.device)
        targets = Packing([len(example["targets"]) for example in examples], log_probs.device)
        counted = torch.tensor([counts for example in examples for counts in _counted(example)]).to(log_probs)
        scores = targets.pad(tokens.pad(log_probs * counted).sum(1) / tokens.mask.sum(1))
        rewards = targets.pad(torch.tensor([r for e in examples for r in (0, *e["rewards"])]).to(scores))
        ranking = ranking_loss(scores[:, 1:], rewards[:, 1:], targets.mask[:, 1:]).sum()
        likelihood = -scores[:, 0].sum()
        loss = self.ranking_weight * ranking + self.likelihood_weight * likelihood
        return {"loss": loss, "ranking_loss": ranking, "likelihood_loss": likelihood}


def _counted(example: Row) -> list[bool]:
    reference, *candidates = example["targets"]
    unlearned = example.get("unlearned", ())
    return [place not in unlearned for place in range(len(reference))] + [True] * sum(map(len, candidates))
