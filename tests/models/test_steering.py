import math
import random

import numpy as np
import pytest
import torch

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.cache import Memory, UnpaddedMemory
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.hardware import best_device
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.fes.steering import MENTION, SENTENCE, focus_of, steer
from pipeline_steps.models.summarizer import SummarizerModel
from pipeline_steps.training.loop import Trainer
from tests.tiny import mixed_examples, tiny_model, wake_new_layers


def test_focus_by_hand():
    # <s>, two sentences of 2 and 4 tokens, </s>. The first answer stands in both, the second in the last.
    example = {"source": range(8), "sentences": [[1, 3], [3, 7]], "entities": [[[1, 2], [3, 4]], [[5, 7]], [[2, 3]]]}
    focus = focus_of(example | {"answers": [0, 1], "confidences": [1.0, 0.4]})
    mentions = np.array([1, 0, 1, 0, 0.4, 0.4])
    sentences = np.array([math.log(1.5)] * 2 + [math.log(1.9)] * 4)
    assert focus[:, MENTION] == pytest.approx([0, *(mentions - mentions.mean()), 0], abs=1e-6)
    assert focus[:, SENTENCE] == pytest.approx([0, *(sentences - sentences.mean()), 0], abs=1e-6)


def test_each_layer_and_head_adds_its_own_bias_as_transformers_adds_a_mask():
    model = wake_new_layers(SummarizerModel(adopt(tiny_model("bart")), FesSettings())).eval()
    example, stock = mixed_examples()[2], tiny_model("bart")
    for layer, strengths in zip(stock.model.decoder.layers, model.fes.steering.strengths, strict=True):
        mask = (strengths @ torch.from_numpy(focus_of(example)).T)[None, :, None]
        layer.encoder_attn.register_forward_pre_hook(
            lambda _, args, kwargs, mask=mask: (args, kwargs | {"attention_mask": mask}), with_kwargs=True
        )
    expected = stock(torch.tensor([example["source"]]), labels=torch.tensor([example["target"]])).logits[0]
    torch.testing.assert_close(model.teacher_force([example])[0], expected, atol=1e-4, rtol=0)
    assert (model.teacher_force([example | {"confidences": [0, 0, 0]}])[0] - expected).abs().max() > 0.1


def test_the_cache_for_long_documents_steers_as_the_padded_one():
    backbone, examples = adopt(tiny_model("bart")).eval(), mixed_examples()
    attentions = [layer.source_attention for layer in backbone.decoder.layers]
    source, bias = backbone.encode([e["source"] for e in examples]), steer(examples, torch.randn(2, 4, 2))
    states, found = torch.randn(2, 3, 32), []
    for memory in (kind(attentions, source, bias) for kind in (Memory, UnpaddedMemory)):
        memory.keep([5, 2])
        found.append(memory.attend(1, attentions[1], states))
    torch.testing.assert_close(*found, atol=1e-5, rtol=0)


def stories(seed, about):
    """Three sentences of one word each, said three times. The summary is the word that the pair names."""
    words = random.Random(seed).sample(range(4, 16), 3)
    spans = [[1 + 3 * place, 4 + 3 * place] for place in range(3)]
    example = {"id": str(seed), "source": [0, *(word for word in words for _ in range(3)), 2], "sentences": spans}
    pair = {"questions": [[0, 3, 2]], "answers": [about], "confidences": [1.0]}
    return example | pair | {"entities": [[span] for span in spans], "target": [words[about], 2]}


def test_changing_the_pairs_changes_what_the_summary_is_about():
    model = SummarizerModel(adopt(tiny_model("bart", vocabulary=16, spread=0.05)), FesSettings(margin_weight=0))
    training = TrainingSettings(learning_rate=2e-3, new_layers_learning_rate=3e-3, dropout=0, max_gradient_norm=1)
    trainer = Trainer(model, training, ComputeSettings(), 1)
    for step in range(1, 121):
        trainer.step([stories(100 + 12 * step + n, n % 3) for n in range(12)], step, 1.0)
    search = Search(start_token=2, end_token=2, beams=2, max_length=3)
    summarizer = BeamSummarizer(model.to(best_device()).eval(), search, 128, pair_strength=0)
    examples = [stories(seed, about) for seed in range(10) for about in range(3)]
    found = summarizer.hypotheses(examples)
    # A model that ignored the pair would name the right word for 10 of the 30.
    assert sum(own[0].tokens[0] == e["target"][0] for e, own in zip(examples, found, strict=True)) >= 27


def test_a_plain_model_is_steered_as_generate_is_by_a_mask():
    example, stock = mixed_examples()[2], tiny_model("bart")
    options = {"no_repeat_ngram_size": 1, "num_beams": 3, "max_length": 9, "min_length": 9}
    [plain] = stock.generate(torch.tensor([example["source"]]), **options).tolist()
    mask = 30 * torch.from_numpy(focus_of(example))[None, None, None, :, SENTENCE]
    for layer in stock.model.decoder.layers:
        layer.encoder_attn.register_forward_pre_hook(
            lambda _, args, kwargs: (args, kwargs | {"attention_mask": mask}), with_kwargs=True
        )
    [expected] = stock.generate(torch.tensor([example["source"]]), **options).tolist()
    search = Search.for_model(
        stock.generation_config, 2, DecodingSettings(no_repeat_ngram=1, beams=3, min_length=9, max_length=9), 128
    )
    model = SummarizerModel(adopt(tiny_model("bart")), PLAIN).to(best_device()).eval()
    [[best, *_]] = BeamSummarizer(model, search, 128, pair_strength=30).hypotheses([example])
    assert [2, *best.tokens] == expected != plain


def test_the_papers_model_is_not_steered():
    model = SummarizerModel(adopt(tiny_model("bart")), FesSettings(steering=False, entity_attention=True)).eval()
    search = Search(start_token=2, end_token=2, beams=2, max_length=8)
    weak, strong = (BeamSummarizer(model, search, 128, strength).hypotheses(mixed_examples()) for strength in (0, 9))
    assert weak == strong
