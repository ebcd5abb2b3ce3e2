"""The language model that never sees a document."""

from collections.abc import Sequence

from torch import Tensor, nn

from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.models.transformer import Transformer
from pipeline_steps.tables import Row


class LanguageModel(nn.Module):
    def __init__(self, backbone: Transformer) -> None:
        super().__init__()
        self.backbone = backbone

    def log_probs(self, targets: Sequence[Sequence[int]]) -> Tensor:
        """[tokens]: each token's log-probability after those before it."""
        return token_log_probs(self.backbone.decode(self.backbone.shift_right(targets), None), targets)[0]

    def forward(self, examples: list[Row]) -> dict[str, Tensor]:
        log_probs = self.log_probs([example["target"] for example in examples])
        return {"loss": -log_probs.sum(), "tokens": log_probs.new_full((), len(log_probs))}
