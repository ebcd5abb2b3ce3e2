from dataclasses import replace

import pytest

from pipeline_steps.config.guidance import QaSettings
from pipeline_steps.corpus.entities import annotate
from pipeline_steps.decoding.questions import Answer, Question
from pipeline_steps.guidance.echo import echo_question
from pipeline_steps.guidance.pairs import PairMaker, passage_around
from tests.tiny import demo_rows


class Scripted:
    """Asks from a script of answer to (question, what comes back). To any other question it gives `others`."""

    def __init__(self, script, others=None):
        self.script, self.others, self.asked = script, others or {}, []

    def ask(self, answers, contexts):
        self.asked += [self.script[answer] for answer in answers]
        return [Question(question, 0.1 if "um" in question else 0.9) for question, _ in map(self.script.get, answers)]

    def answer(self, questions, contexts):
        replies = iter(self.asked)
        texts = [self.others.get(q) or next(back for asked, back in replies if asked == q) for q in questions]
        return [Answer(text, 0.1 if "ever" in q else 0.9) for text, q in zip(texts, questions, strict=True)]


def document_about(text, labels):
    spans = [{"start": text.index(name), "end": text.index(name) + len(name)} for name in labels]
    return {
        "id": "1",
        "document": text,
        "sentences": [{"start": 0, "end": len(text)}],
        "candidates": [
            {"mentions": [span], "label": label} for span, label in zip(spans, labels.values(), strict=True)
        ],
        "ranking": list(range(len(labels))),
        "candidate_scores": [1 / (2 + place) for place in range(len(labels))],
    }


def test_each_way_to_pass_and_to_fail():
    script = {
        "Ann Lee": ("Who won?", "the  ann lee."),
        "Bob": ("What is Bob's name?", "Bob"),
        "Cuba": ("Where was it?", "Chile"),
        "dogs": ("They bark", "dogs"),
        "Eve": ("Who won?", "Eve"),
        "fog": ("What is um?", "fog"),
        "Hal": ("Who ever lost?", "Hal"),
        "art": ("What started?", "art"),
        "gold": ("What shone?", "gold"),
    }
    row, models = document_about(" ".join(script), dict.fromkeys(script, "NOUN")), Scripted(script)
    [pairs] = PairMaker(QaSettings(pairs=2, mode="pool", echo_questions=False), models, models).make([row])
    assert [(pair["refusal"], pair["selected"]) for pair in pairs] == [
        (None, True),
        ("the question holds the answer", False),
        ("another answer came back", False),
        ("not a question", False),
        ("a better answer has the same question", False),
        ("the generator is unsure of the question", False),
        ("the passage does not answer it", False),
        (None, True),
        (None, False),
    ]


def test_an_echo_question_asks_for_a_noun_phrase_and_for_a_name_that_the_generator_fails_on():
    row = document_about("Ann sold bread in Cork.", {"Ann": "PERSON", "bread": "NOUN", "Cork": "GPE"})
    echoes = {"Ann sold what in Cork?": "bread", "Ann sold bread where?": "Cork"}
    models = Scripted({"Ann": ("Who sold bread?", "Ann"), "Cork": ("What city?", "bread")}, echoes)
    for ranks, confidences in [({}, [1 / 2, 1 / 3, 1 / 4]), ({"candidate_labels": [True, True, False]}, [1, 1, 0])]:
        [pairs] = PairMaker(QaSettings(), models, models).make([row | ranks])
        assert [pair["question"] for pair in pairs if pair["selected"]] == ["Who sold bread?", *echoes]
        assert [pair["asked_by"] for pair in pairs] == ["generator", "echo", "echo"]
        assert [pair["confidence"] for pair in pairs] == confidences


@pytest.mark.parametrize(
    ("sentence", "label", "question"),
    [
        ("Oslo (NTB)Prime Minister [Ann Lee], 47, spoke.", "PERSON", "Who spoke?"),
        ("Yesterday [Ann]'s dog\nran.", "PERSON", "Yesterday whose dog ran?"),
        ("It opens on [Monday]!", "DATE", "It opens when?"),
        ("They flew to the [Alps].", "LOC", "They flew to what?"),
        ("It cost $[5 million].", "MONEY", "It cost how much?"),
        ("We train [neural networks] (NNs) on text.", "NOUN", "We train what on text?"),
        ("She is the [mayor] of Cork.", "NOUN", "She is the what of Cork?"),
        ("[ß]", "NOUN", "What?"),
    ],
)
def test_echo_questions(sentence, label, question):
    assert echo_question(sentence.partition("[")[0], sentence.partition("]")[2], label) == question


@pytest.mark.parametrize(("start", "expected"), [(0, "A. B. C."), (6, "B. C. D."), (12, "C. D. E.")])
def test_a_passage_has_three_sentences_at_the_edges_too(start, expected):
    row = {
        "document": "A. B. C. D. E.",
        "sentences": [{"start": at, "end": at + 2} for at in range(0, 15, 3)],
    }
    assert passage_around(row, {"start": start, "end": start + 1}, 3) == expected


def test_with_real_models_on_demand_selects_what_the_pool_does(nlp):
    rows = demo_rows("validation")[:2]
    for row, spans in zip(rows, annotate(nlp, [row["document"] for row in rows]), strict=True):
        row |= spans | {"ranking": list(range(20))[::-1], "candidate_scores": [0.5] * 20}
    maker = PairMaker.load(QaSettings(pairs=3))
    on_demand = [maker.make([row])[0] for row in rows]
    maker.settings = replace(maker.settings, mode="pool")
    for few, every in zip(on_demand, maker.make(rows), strict=True):
        assert len(few) < len(every) == 20
        assert few == every[: len(few)]
        assert [pair for pair in few if pair["selected"]] == [pair for pair in every if pair["selected"]]
        assert sum(pair["selected"] for pair in few) == 3
