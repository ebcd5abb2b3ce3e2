from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest
import torch

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.model import PLAIN
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.sampling import find_hypotheses
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import mixed_examples, tiny_model

CPU = torch.device("cpu")


class Die:
    """Token 0 ends a summary."""

    def step(self, tokens, parents):
        return torch.tensor([0.5, 0.4, 0.1]).log().repeat(*tokens.shape, 1)

    def keep(self, rows):
        pass


@pytest.mark.parametrize(("temperature", "expected"), [(1, [0.5, 0.4, 0.1]), (0.5, [25 / 42, 16 / 42, 1 / 42])])
def test_tokens_are_drawn_as_often_as_the_tempered_model_says(temperature, expected):
    search = Search(start_token=0, end_token=0, beams=50, max_length=4, temperature=temperature)
    found = find_hypotheses(Die(), [{"source": [n]} for n in range(200)], search, CPU)
    firsts = Counter(sample.tokens[0] for samples in found for sample in samples)
    assert [firsts[token] / 10_000 for token in range(3)] == pytest.approx(expected, abs=0.015)


@pytest.fixture(scope="module")
def summarizer():
    pretrained = tiny_model("bart")
    pretrained.final_logits_bias[0, 2] = 2.5  # so that summaries end at various lengths
    model = SummarizerModel(adopt(pretrained), PLAIN)
    settings = DecodingSettings(beams=5, min_length=5, max_length=14, no_repeat_ngram=2)
    search = replace(Search.for_model(pretrained.generation_config, 2, settings, 128), temperature=1.0)
    return BeamSummarizer(for_inference(model, "fp32"), search, 128)


def test_samples_obey_the_search_and_do_not_depend_on_the_batch(summarizer):
    examples = [{"source": example["source"]} for example in mixed_examples()]
    together = [[one.tokens for one in found] for found in summarizer.hypotheses(examples)]
    assert together == [[one.tokens for one in summarizer.hypotheses([example])[0]] for example in examples]
    samples = [tokens for found in together for tokens in found]
    assert len({tuple(tokens) for tokens in samples}) == 30 and len(set(map(len, samples))) > 3
    for tokens in samples:
        assert (tokens[0], tokens[-1]) == (0, 2) and 5 <= len(tokens) <= 13
        assert len(set(pairwise(tokens[:-1]))) == len(tokens) - 2
    reseeded = summarizer.hypotheses(examples, replace(summarizer.search, seed=1))
    assert together[0] != [one.tokens for one in reseeded[0]]


def test_a_cold_sample_is_the_greedy_summary(summarizer):
    examples = [{"source": example["source"]} for example in mixed_examples()]
    greedy = summarizer.hypotheses(examples, replace(summarizer.search, temperature=0, beams=1))
    cold = summarizer.hypotheses(examples, replace(summarizer.search, temperature=1e-4))
    assert [{tuple(one.tokens) for one in found} for found in cold] == [{tuple(best.tokens)} for [best] in greedy]
