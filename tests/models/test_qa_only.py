import pytest
import torch

from pipeline_steps.config.model import FesSettings
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import mixed_examples, random_example, tiny_model

QA_ONLY = FesSettings(summary_weight=0, margin_weight=0, steering=False)


def test_its_loss_is_the_joint_models_qa_loss_and_the_decoder_never_runs():
    model = SummarizerModel(adopt(tiny_model("bart")), QA_ONLY).eval()
    _, joint = model.teacher_force(mixed_examples())
    model.backbone.decoder.register_forward_pre_hook(lambda *_: pytest.fail("the decoder ran"))
    terms = model(mixed_examples())
    terms["loss"].backward()
    assert set(terms) == {"loss", "answer_loss", "questions", "correct_answers"}
    torch.testing.assert_close(terms["loss"], joint["answer_loss"])
    assert all(parameter.grad is None for parameter in model.backbone.decoder.layers.parameters())
    assert any(parameter.grad.any() for parameter in model.backbone.encoder.layers.parameters())


def test_a_batch_without_questions_trains_on_nothing():
    model = SummarizerModel(adopt(tiny_model("bart")), QA_ONLY)
    model([random_example(0, questions=0)])["loss"].backward()
    assert not any(p.grad.any() for p in model.parameters() if p.grad is not None)


def test_a_model_without_any_loss_is_refused():
    with pytest.raises(ValueError, match="every loss is switched off"):
        FesSettings(summary_weight=0, margin_weight=0, questions=False)
