"""Sentence probabilities on a pretrained backbone."""

from pathlib import Path

import pytest
import torch

from pipeline_steps.cache.code import modules_of
from pipeline_steps.config.model import PLAIN, FesSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.decoding.summarizer import BeamSummarizer
from pipeline_steps.locations import PACKAGE
from pipeline_steps.models.checkpoints import adopt
from pipeline_steps.models.likelihood import token_log_probs
from pipeline_steps.models.summarizer import SummarizerModel
from tests.tiny import mixed_examples, tiny_model, wake_new_layers
from tests.workflow.planning import planned_jobs

WITH_FES = FesSettings(sentence_attention=True, entity_attention=True)
ALONE = FesSettings(questions=False, entity_attention=False, margin_weight=0, sentence_attention=True)


def examples():
    """The first token is in no sentence, like <s>."""
    rows = [row | {"sentences": [[1, 6], *row["sentences"][1:]]} for row in mixed_examples()]
    return [row | {"labels": [n == 1 for n in range(len(row["sentences"]))]} for row in rows]


def woken(settings, family="bart"):
    return wake_new_layers(SummarizerModel(adopt(tiny_model(family)), settings)).eval()


def test_the_untrained_model_is_the_backbone():
    logits = (
        SummarizerModel(adopt(tiny_model("bart")), settings).eval().teacher_force(examples())[0]
        for settings in (WITH_FES, PLAIN)
    )
    torch.testing.assert_close(*logits, rtol=1e-4, atol=1e-4)


def test_attention_is_multiplied_by_beta_and_renormalised():
    """Against transformers' own decoder, whose attention mask takes the factors' logarithms."""
    model, example = woken(ALONE), examples()[0]
    graph = model.fes.read(model.backbone, [example], model.encode([example]))
    beta = model.fes.sentence_attention.score(graph.sentences[0])[:, 0].sigmoid()
    factors = beta.mean().repeat(len(example["source"]))
    for own, (first, last) in zip(beta, example["sentences"], strict=True):
        factors[first:last] = own
    stock = tiny_model("bart")
    states = stock.model.decoder(
        input_ids=torch.tensor([[model.backbone.start_token, *example["target"][:-1]]]),
        encoder_hidden_states=model.encode([example])[0][None],
        encoder_attention_mask=factors.log().expand(1, 1, len(example["target"]), -1),
    ).last_hidden_state
    assert beta.std() > 0.01
    torch.testing.assert_close(model.teacher_force([example])[0], stock.lm_head(states)[0], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(("settings", "family"), [(WITH_FES, "bart"), (ALONE, "pegasus")])
def test_cached_decoding_equals_uncached(settings, family):
    model = woken(settings, family)
    search = Search(start_token=model.backbone.start_token, end_token=2, beams=3, max_length=9)
    summarizer = BeamSummarizer(model, search, 128, pair_strength=0)
    for example, found in zip(examples(), summarizer.hypotheses(examples()), strict=True):
        for tokens, score in found:
            logits, _ = model.teacher_force([example | {"target": tokens}])
            assert token_log_probs(logits, [tokens])[0].mean().item() == pytest.approx(score, abs=1e-4)
        assert 0 <= summarizer.inconsistency_rate(example, found[0]) <= 100


def test_a_batch_has_the_sum_of_its_documents_terms():
    model = woken(ALONE)
    together, each = model(examples()), [model([example]) for example in examples()]
    expected = {name: sum(terms[name] for terms in each) for name in together}
    torch.testing.assert_close(together, expected, rtol=1e-4, atol=1e-4)
    total = together["summary_loss"] + 5 * together["sentence_loss"] + together["inconsistency_loss"]
    torch.testing.assert_close(together["loss"], total)


def test_the_inconsistency_loss_trains_both_attentions():
    model = woken(ALONE)
    model(examples())["inconsistency_loss"].backward()
    assert model.fes.sentence_attention.score.weight.grad.any()
    assert model.backbone.decoder.layers[-1].source_attention.query.weight.grad.any()


def test_editing_the_unified_model_retrains_only_its_own_systems():
    systems = ["baseline", "fes", "fes_unified", "unified"]
    jobs, edited = planned_jobs(systems=systems), []
    for path in (f"{kind}/{name}" for name in systems for kind in ("models", "summaries")):
        job = jobs[path]
        script, loaded = PACKAGE / f"steps/{job['step']}.py", map(Path, job.get("code", ()))
        edited.append(PACKAGE / "models/unified/losses.py" in modules_of(script, loaded, job.get("unused_code", ())))
    assert edited == [False] * 4 + [True] * 4
