import random

import pytest
import torch
from transformers import GenerationConfig

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.decoding.beam import Search, beam_search
from pipeline_steps.decoding.cache import CachedDecoder
from pipeline_steps.decoding.replayed import ReplayedDecoder
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.hardware import best_device
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import FAMILIES, mixed_examples, tiny_model, wake_new_layers


@pytest.fixture(params=[CachedDecoder, ReplayedDecoder])
def each_decoder(request, monkeypatch):
    monkeypatch.setattr("pipeline_steps.decoding.summarizer.decoder_class", lambda *_: request.param)


def eager_to_end(pretrained):
    """So that hypotheses end at many lengths, and the stopping rules matter."""
    end = pretrained.generation_config.eos_token_id
    with torch.no_grad():
        if hasattr(pretrained, "final_logits_bias"):
            pretrained.final_logits_bias[0, end] = 2 + pretrained.config.vocab_size / 4000
        else:
            pretrained.lm_head.weight[end] *= 3
    return pretrained


def summarizer_for(pretrained, settings, fes=PLAIN):
    model = wake_new_layers(SummarizerModel(adopt(pretrained.to(best_device())), fes)).to(best_device()).eval()
    search = Search.for_model(pretrained.generation_config, model.backbone.start_token, settings, 128)
    return BeamSummarizer(model, search, 128, pair_strength=0)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(12))
def test_summaries_equal_those_of_transformers(family, seed, each_decoder):
    draw = random.Random(seed)
    # The large vocabulary takes the search through its blockwise top-k.
    pretrained = eager_to_end(tiny_model(family, draw.choice([64, 4000]), seed))
    beams = [1, 2, 4, 6][seed % 4]
    pretrained.generation_config.update(
        num_beams=beams,
        early_stopping=[True, False, "never"][seed % 3] if beams > 1 else False,
        length_penalty=draw.choice([0.0, 0.6, 1.0, 2.0]) if beams > 1 else 1.0,
        no_repeat_ngram_size=draw.choice([0, 1, 2, 3]),
        min_length=draw.choice([0, 6]),
        max_length=draw.choice([9, 20]),
    )
    examples = mixed_examples()
    found = summarizer_for(pretrained, DecodingSettings()).hypotheses(examples)
    for example, (best, *_) in zip(examples, found, strict=True):
        assert (
            best.tokens == pretrained.generate(torch.tensor([example["source"]], device=best_device()))[0, 1:].tolist()
        )


class Uncached:
    """Runs the whole training pass again for every beam at every step."""

    def __init__(self, model, example):
        self.model, self.example, self.beams = model, example, None

    def step(self, tokens, parents):
        pairs = list(zip(parents[0].tolist(), tokens[0].tolist(), strict=True))
        self.beams = [[*self.beams[parent], token] if self.beams else [] for parent, token in pairs]
        logits = [self.model.teacher_force([self.example | {"target": [*beam, 0]}])[0][-1] for beam in self.beams]
        return torch.stack(logits)[None].log_softmax(-1)


@pytest.mark.parametrize("family", ["bart", "pegasus"])
@pytest.mark.parametrize("fes", [FesSettings(), FesSettings(steering=False, entity_attention=True)])
def test_cached_batched_fes_equals_uncached_and_alone(family, fes, each_decoder):
    settings = DecodingSettings(beams=3, max_length=10, no_repeat_ngram=2)
    summarizer = summarizer_for(eager_to_end(tiny_model(family)), settings, fes)
    examples = mixed_examples()
    together = summarizer.hypotheses(examples)
    for example, found in zip(examples, together, strict=True):
        [uncached] = beam_search(Uncached(summarizer.model, example), 1, summarizer.search, best_device())
        for other in (uncached, summarizer.hypotheses([example])[0]):
            assert [one.tokens for one in found] == [one.tokens for one in other]
            assert [one.score for one in found] == pytest.approx([one.score for one in other], abs=1e-4)
    plain = summarizer_for(eager_to_end(tiny_model(family)), settings).hypotheses(examples)
    assert [found[0].tokens for found in together] != [found[0].tokens for found in plain]


def test_the_config_goes_over_the_models_own_settings():
    own = GenerationConfig(eos_token_id=2, num_beams=8, min_length=56, max_length=142, length_penalty=2.0)
    search = Search.for_model(own, 2, DecodingSettings(beams=2, min_length=0), 100)
    assert (search.beams, search.min_length, search.max_length, search.length_penalty) == (2, 0, 100, 2.0)


@pytest.mark.parametrize(
    ("tokens", "force_end", "cut"),
    [([5, 2], True, False), ([5, 6, 2], True, True), ([5, 6, 2], False, False), ([5, 6, 7], False, True)],
)
def test_a_summary_is_cut_off_if_it_had_to_stop(tokens, force_end, cut):
    assert Search(start_token=2, end_token=2, beams=1, max_length=4, force_end=force_end).cut_off(tokens) == cut
