"""The formulas, on scripted models. `benchmarks/questeval_speed.py` compares real ones with the package."""

from types import SimpleNamespace

import pytest

from faithsum.scoring import parse_settings, score
from pipeline_steps.decoding.prompted import Completion
from pipeline_steps.decoding.questions import Answer, Question
from pipeline_steps.errors import UserError
from pipeline_steps.metrics import questeval_package
from pipeline_steps.metrics.examples import Example
from pipeline_steps.metrics.questeval import ArithmeticQuestEval, QuestEval
from pipeline_steps.metrics.rouge import Score
from pipeline_steps.metrics.squad import answer_f1

# Each name is found twice: as an entity and as a noun phrase.
EXAMPLE = Example("1", "Obama visited Berlin.", (), "Obama visited Paris with Merkel. Putin left.")


@pytest.fixture
def settings(tiny_checkpoints):
    t5 = tiny_checkpoints["t5"]
    similarity = {"model": tiny_checkpoints["bert"], "layer": 1}
    return {"question_model": t5, "answer_model": t5, "similarity": similarity, "answer_sentences": 1}


def scripted(kind, settings):
    """A question is its answer, and is answered if the context holds it."""
    metric = kind(parse_settings({"questeval": settings}, "test"))
    metric.generator = SimpleNamespace(ask=lambda answers, contexts: [Question(answer, 1.0) for answer in answers])
    metric.answerer = SimpleNamespace(
        answer=lambda questions, contexts: [
            Answer(q, 0.9) if q in context else Answer("unanswerable", 0.3)
            for q, context in zip(questions, contexts, strict=True)
        ]
    )
    metric.similarity = SimpleNamespace(compare=lambda pairs: [Score(0, 0, 1.2 if a == b else 0.6) for a, b in pairs])
    return metric


def weigh(metric):
    metric.weighter.complete = lambda fields, _: [
        Completion("", 1, 0.8 if f["answer"] == "Obama" else 0.1) for f in fields
    ]
    return metric


def test_the_papers_score_is_a_harmonic_mean(settings):
    [row] = scripted(QuestEval, settings)([EXAMPLE])
    assert row == pytest.approx({"questeval_precision": 50, "questeval_recall": 50, "questeval": 50})
    [row] = weigh(scripted(QuestEval, settings | {"weighter": settings["answer_model"]}))([EXAMPLE])
    recall = 0.8 * 90 + 0.2 * 30
    assert (row["questeval_recall"], row["questeval"]) == pytest.approx((recall, 100 * recall / (50 + recall)))


def test_the_packages_score_is_an_arithmetic_mean(settings):
    hit, miss = (90 + 100 + 100) / 3, (30 + 0 + 60) / 3
    [row] = scripted(ArithmeticQuestEval, settings)([EXAMPLE])
    assert row["questeval_arithmetic"] == pytest.approx(((hit + miss) / 2 + (hit + 2 * miss) / 3) / 2)
    [row] = weigh(scripted(ArithmeticQuestEval, settings | {"weighter": settings["answer_model"]}))([EXAMPLE])
    assert row["questeval_arithmetic_recall"] == pytest.approx((0.2 * hit + 2 * 0.9 * miss) / 3)


def test_precision_finds_a_fact_at_the_end_of_a_long_document(settings):
    metric = scripted(QuestEval, settings)
    answer = metric.answerer.answer
    metric.answerer.answer = lambda questions, contexts: answer(questions, [c[:2000] for c in contexts])
    document = "It rained all day long. " * 1000 + EXAMPLE.summary
    assert metric.precision([EXAMPLE._replace(document=document)]) == [1]


def test_runs_on_t5_checkpoints_with_the_published_prompts(settings):
    settings |= {"question_prompt": "sv1 </s> {answer} </s> {context}", "weighter": settings["answer_model"]}
    scores = score(
        [EXAMPLE.summary, "..."],
        documents=[EXAMPLE.document] * 2,
        metrics="questeval,questeval_arithmetic",
        settings={"questeval": settings},
    )
    assert scores.rows[0]["questeval_arithmetic_precision"] > 0 == scores.rows[1]["questeval_arithmetic_precision"]
    assert set(scores.stand_ins) == set(scores.means)


def test_squad_f1():
    assert answer_f1("The Eiffel Tower!", "an eiffel tower in Paris") == pytest.approx(2 / 3)


def test_the_package_without_conda_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(questeval_package, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match="Install micromamba"):
        questeval_package.package_environment()
