"""The bf16 layers of training on a GPU, run on a CPU."""

import pytest
import torch

from pipeline_steps.config.model import PAPER, PLAIN, FesSettings
from pipeline_steps.models import mixed_precision, transformer
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import mixed_examples, tiny_model, wake_new_layers

DESIGNS = {"baseline": PLAIN, "fes": FesSettings(), "paper": PAPER, "unified": FesSettings(sentence_attention=True)}


@pytest.mark.parametrize("recompute", [False, True])
@pytest.mark.parametrize("design", DESIGNS)
def test_gradients_are_near_those_of_fp32(design, recompute, monkeypatch):
    for module in (mixed_precision, transformer):
        monkeypatch.setattr(module, "trains_in_bf16", lambda _: torch.is_autocast_enabled("cpu"))

    def gradients(in_bf16):
        model = wake_new_layers(SummarizerModel(adopt(tiny_model("bart", spread=0.1)), DESIGNS[design])).train()
        for module in model.modules():
            module.dropout_rate, module.recompute = 0, recompute and in_bf16
        with torch.autocast("cpu", torch.bfloat16, enabled=in_bf16):
            loss = model(mixed_examples())["loss"]
        loss.backward()
        return torch.cat([weight.grad.flatten() for weight in model.parameters() if weight.grad is not None])

    found, expected = gradients(True), gradients(False)
    assert 0 < (found - expected).norm() < 0.05 * expected.norm()
