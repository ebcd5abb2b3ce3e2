import pytest
import torch
from torch.nn.functional import logsigmoid

from pipeline_steps.config.compute import ComputeSettings
from pipeline_steps.config.training import TrainingSettings
from pipeline_steps.decoding.beam import Search, beam_search
from pipeline_steps.decoding.inference import for_inference
from pipeline_steps.decoding.unified_stepper import PointerStepper
from pipeline_steps.errors import UserError
from pipeline_steps.models.unified import word_attention
from pipeline_steps.models.unified.abstracter import final_log_probs
from pipeline_steps.models.unified.model import UnifiedModel
from pipeline_steps.models.unified.vocabulary import END, START, UNKNOWN
from pipeline_steps.summarizing.unified import UnifiedWriter
from pipeline_steps.training.loop import Trainer
from pipeline_steps.training.schedule import Schedule
from pipeline_steps.training.state import State, load_state, save_state
from tests.unified.toy import ROWS, VOCABULARY, design, examples_for, row, toy_model

SEARCH = Search(start_token=START, end_token=END, beams=3, min_length=3, max_length=14, early_stopping=True)


def encoded(model, examples):
    logits = model.sentence_logits(examples)
    log_beta = [logsigmoid(own)[e["word_sentences"]] for own, e in zip(logits, examples, strict=True)]
    return model.abstracter.encode([e["source"] for e in examples], torch.nn.utils.rnn.pad_sequence(log_beta, True))


@pytest.mark.parametrize("seed", range(6))
@torch.no_grad()
def test_batched_search_scores_each_summary_as_training_does(seed, monkeypatch):
    monkeypatch.setitem(word_attention.FEATURES_AT_ONCE, "cpu", [1, 2000, 10**6][seed % 3])
    model = toy_model(design(coverage=seed > 0), seed=seed)
    net, examples = model.abstracter, examples_for(model)
    net.output.bias[END] += 4  # so that documents finish at different steps
    stepper = PointerStepper(net, encoded(model, examples), SEARCH.beams)
    for example, found in zip(examples, beam_search(stepper, 3, SEARCH, torch.device("cpu")), strict=True):
        source = encoded(model, [example])
        for tokens, score in found:
            assert not {UNKNOWN, START} & set(tokens)
            log_probs = net.target_log_probs(source, net.attend(source, [tokens]))
            assert log_probs.mean().item() == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_final_distribution_sums_to_1(seed):
    torch.manual_seed(seed)
    logits, switch, scores = (5 * torch.randn(4, 3, width) for width in (20, 1, 9))
    final = final_log_probs(logits, switch, scores.softmax(-1), torch.randint(26, (4, 3, 9)), 26)
    torch.testing.assert_close(final.exp().sum(-1), torch.ones(4, 3))


def test_a_trained_model_copies_names_that_it_never_saw():
    def story(n):
        first, second = f"Name{n}", f"McName{n}"
        return row(f"The cat sat. A dog fed {first}. It ran on {second}.", f"It fed {second}.")

    torch.manual_seed(0)
    model = UnifiedModel(len(VOCABULARY), design())
    examples = examples_for(model, [story(0)])
    rates = {"learning_rate": 0.05, "new_layers_learning_rate": 0.05}
    trainer = Trainer(model, TrainingSettings(max_gradient_norm=2, **rates), ComputeSettings(), 1)
    for step in range(60):
        trainer.step(examples, step, 1.0)
    [result] = UnifiedWriter(model.eval(), VOCABULARY, SEARCH).write([story(1)])
    assert result["summary"] == "It fed McName1."


def test_adagrad_takes_the_papers_step_at_a_constant_rate():
    rates = {"learning_rate": 0.15, "new_layers_learning_rate": 0.15, "max_gradient_norm": 1e9, "precision": "fp32"}
    settings = TrainingSettings(optimizer="adagrad", schedule="constant", warmup_steps=0, weight_decay=0, **rates)
    assert [Schedule(settings, 640, 1).rate_factor(step) for step in (1, 100)] == [1, 1]
    model = toy_model(design())
    examples, weight = examples_for(model)[:1], model.abstracter.v
    [gradient] = torch.autograd.grad(model(examples)["loss"], weight)
    expected = weight.detach() - 0.15 * gradient / (0.1 + gradient**2).sqrt()
    Trainer(model, settings, ComputeSettings(), 1).step(examples, 1, 1.0)
    torch.testing.assert_close(model.abstracter.v.detach().cpu(), expected)


@pytest.mark.parametrize("reads", ["article", "extracted"])
def test_with_every_probability_near_0_the_likeliest_sentence_is_used(reads):
    model = toy_model(design(reads))
    torch.nn.init.constant_(model.extractor.content.bias, -200)
    for given, result in zip(ROWS, UnifiedWriter(model, VOCABULARY, SEARCH).write(ROWS), strict=True):
        probabilities = result["sentence_probabilities"]
        assert max(probabilities) < 1e-50 and result["extracted"] == [probabilities.index(max(probabilities))]
        assert result["summary"] and result["extracted_sentences"][0] in given["document"]
        assert 0 <= result["inconsistency_rate"] <= 100


def test_the_inconsistency_rate_follows_the_attended_sentences():
    """With `v` at zero all words tie, so the first one counts as the most attended."""
    model = toy_model(design())
    torch.nn.init.zeros_(model.abstracter.v)
    rows = [*ROWS, *(row(" ".join(reversed(r["document"].replace(". ", ".|").split("|")))) for r in ROWS)]
    results = UnifiedWriter(model, VOCABULARY, SEARCH).write(rows)
    beta = [result["sentence_probabilities"] for result in results]
    expected = [100.0 * (own[0] < sum(own) / len(own)) for own in beta]
    assert [result["inconsistency_rate"] for result in results] == expected and len(set(expected)) == 2


def test_word_attention_has_each_words_span_and_adds_up_to_the_steps():
    search = Search(start_token=START, end_token=END, beams=2, min_length=9, max_length=9)
    [result] = UnifiedWriter(toy_model(design()), VOCABULARY, search).best(ROWS, 1)[1]
    spans = result["word_attention"]
    assert [ROWS[1]["document"][span["start"] : span["end"]] for span in spans] == ["A", "dog", "ran", "."]
    assert sum(span["weight"] for span in spans) == pytest.approx(8, abs=0.01)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_awkward_documents_get_a_result(precision):
    rows = [row(""), row("…"), row("猫 🥐 <end> \x1b[31m"), row("word " * 3000)]
    summarizer = UnifiedWriter(for_inference(toy_model(design()), precision), VOCABULARY, SEARCH)
    results = [best for best, *_ in summarizer.best(list(map(summarizer.read, rows)), 2)]
    assert [len(result["word_attention"]) for result in results] == [1, 1, 8, 400]
    assert summarizer.write([]) == []


def test_an_abstracter_of_oracle_sentences_refuses_new_text():
    summarizer = UnifiedWriter(toy_model(design("oracle", extractor=None)), VOCABULARY, SEARCH)
    with pytest.raises(UserError, match="models/unified"):
        summarizer.write([{"document": "A cat.", "sentences": [{"start": 0, "end": 6}]}])


def test_adagrad_resumes_exactly(tmp_path):
    settings = TrainingSettings(optimizer="adagrad", new_layers_learning_rate=0.15, max_gradient_norm=2)
    first, second = (Trainer(toy_model(design()), settings, ComputeSettings(), 1) for _ in range(2))
    examples = examples_for(first.model)
    first.step(examples, 1, 1.0)
    save_state(tmp_path / "checkpoint.pt", State(), first.model, first.optimizer)
    load_state(tmp_path / "checkpoint.pt", second.model, second.optimizer)
    for trainer in (first, second):
        trainer.step(examples, 2, 1.0)
    torch.testing.assert_close(first.model.state_dict(), second.model.state_dict(), rtol=0, atol=0)
