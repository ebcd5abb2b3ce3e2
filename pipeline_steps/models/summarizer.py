"""A backbone with the parts of FES that its settings ask for. With none, it is the baseline."""

import numpy as np
from torch import Tensor, nn

from pipeline_steps.config.model import FesSettings
from pipeline_steps.models.fes.layers import FesLayers
from pipeline_steps.models.fes.losses import margin_loss
from pipeline_steps.models.likelihood import summary_loss, token_log_probs
from pipeline_steps.models.packing import to_device
from pipeline_steps.models.transformer import Encoded, Transformer
from pipeline_steps.tables import Row


class SummarizerModel(nn.Module):
    def __init__(self, backbone: Transformer, settings: FesSettings, label_smoothing: float = 0.0) -> None:
        super().__init__()
        self.backbone, self.settings, self.label_smoothing = backbone, settings, label_smoothing
        self.fes = FesLayers(backbone, settings) if settings.has_graph else None

    def encode(self, examples: list[Row]) -> Encoded:
        return self.backbone.encode([example["source"] for example in examples])

    def teacher_force(self, examples: list[Row], source: Encoded | None = None) -> tuple[Tensor, dict[str, Tensor]]:
        """Logits [target tokens, vocabulary], and the terms of the QA task."""
        inputs = self.backbone.shift_right([example["target"] for example in examples])
        return self._decode(examples, source or self.encode(examples), inputs)

    def target_log_probs(self, examples: list[Row]) -> Tensor:
        """Of each token of each example's several `targets`. A document is encoded once for all of them."""
        targets = [target for example in examples for target in example["targets"]]
        inputs = self.backbone.shift_right(targets)
        inputs[1].group([len(example["targets"]) for example in examples])
        return token_log_probs(self._decode(examples, self.encode(examples), inputs)[0], targets)[0]

    def _decode(self, examples: list[Row], source: Encoded, inputs: Encoded) -> tuple[Tensor, dict[str, Tensor]]:
        if self.fes is None:
            return self.backbone.decode(inputs, source), {}
        return self.fes(self.backbone, examples, source, inputs)

    def forward(self, examples: list[Row]) -> dict[str, Tensor]:
        """Each loss and count, summed over the examples. `loss` is the weighted total."""
        if not self.settings.summarizes:
            return self._answer_only(examples)
        logits, terms = self.teacher_force(examples)
        log_probs, mean_log_probs = token_log_probs(logits, [example["target"] for example in examples])
        terms["summary_loss"] = summary_loss(log_probs, mean_log_probs, self.label_smoothing * self.training)
        terms["tokens"] = log_probs.new_full((), len(log_probs))
        if self.settings.margin_weight:
            lm_probs = np.array([p for example in examples for p in example["lm_probs"]], dtype=np.float32)
            terms["margin_loss"] = margin_loss(log_probs.exp(), to_device(lm_probs, log_probs.device))
        weights = {
            "answer_loss": self.settings.answer_weight,
            "alignment_loss": self.settings.alignment_weight,
            "margin_loss": self.settings.margin_weight,
            "sentence_loss": self.settings.sentence_weight,
            "inconsistency_loss": self.settings.inconsistency_weight,
        }
        extra = sum(weight * terms[name] for name, weight in weights.items() if name in terms)
        return {"loss": self.settings.summary_weight * terms["summary_loss"] + extra, **terms}

    def _answer_only(self, examples: list[Row]) -> dict[str, Tensor]:
        """The QA task alone, as in the paper's Table 4. The decoder never runs."""
        assert self.fes is not None
        source = self.encode(examples)
        terms = self.fes.answer_terms(examples, self.fes.read(self.backbone, examples, source), {})
        # A batch without questions still needs a loss that has a gradient.
        return {"loss": self.settings.answer_weight * terms["answer_loss"] + 0 * source[0][0, 0], **terms}
