import pytest
import torch

from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.models.top_words import top_words
from tests.tiny import FAMILIES, mixed_examples, tiny_model, wake_new_layers

DESIGNS = [(family, PLAIN) for family in FAMILIES]
DESIGNS += [("bart", FesSettings()), ("pegasus", FesSettings(sentence_attention=True, entity_attention=True))]


@pytest.mark.parametrize("vocabulary", [5, 2048, 2049, 4096, 50265])
def test_top_words_are_those_of_top_k(vocabulary):
    torch.manual_seed(vocabulary)
    scores = torch.randn(3, 4, vocabulary)
    scores[0, :, -3:] += 9  # past the last whole block
    scores[1, :, :20] += 9  # all in one block
    expected = scores.topk(min(8, vocabulary))
    best, words = top_words(scores, 8)
    assert torch.equal(best, expected.values) and torch.equal(words, expected.indices)


@pytest.mark.parametrize(("family", "fes"), DESIGNS)
def test_bf16_scores_its_summaries_as_fp32_does(family, fes):
    def load(precision):
        model = SummarizerModel(adopt(tiny_model(family, spread=0.1)), fes)
        return for_inference(wake_new_layers(model), precision)

    rounded, exact = load("bf16"), load("fp32")
    assert (rounded.backbone.dtype, exact.backbone.dtype) == (torch.bfloat16, torch.float32)
    search = Search(start_token=exact.backbone.start_token, end_token=2, beams=3, max_length=9)
    examples, summarizer = mixed_examples(), BeamSummarizer(rounded, search, 64, pair_strength=0)
    for example, (best, *_) in zip(examples, summarizer.hypotheses(examples), strict=True):
        for model in (exact, rounded):
            logits, _ = model.teacher_force([example | {"target": best.tokens}])
            expected = logits.log_softmax(-1)[range(len(best.tokens)), best.tokens].mean()
            assert best.score == pytest.approx(expected.item(), abs=0.03)


def test_bf16_tells_apart_logits_that_it_would_round_together():
    pretrained = tiny_model("bart")
    pretrained.final_logits_bias += 20  # here, bf16 steps by an eighth
    states = torch.randn(5, 32)
    expected = (pretrained.lm_head(states) + pretrained.final_logits_bias).topk(3)
    found = for_inference(adopt(pretrained), "bf16").logits(states.to(pretrained.device)).cpu().topk(3)
    assert torch.equal(found.indices, expected.indices)
    assert torch.allclose(found.values, expected.values, atol=1e-4)
