import random

import pytest

from pipeline_steps.corpus.entities import annotate
from pipeline_steps.text.abbreviations import find_definitions

ODD_PIECES = [
    "👩‍👩‍👧",
    "Zoe\u0308 Adams",
    "שלום עולם",
    "</s>",
    "<mask>",
    "\n\n",
    "\t",
    "  ",
    "New York",
    "the dog's",
]
ODD_PIECES += ["ran.", "$5", "!", "\u00a0", "Paris", "saw", "𝔘𝔫𝔦"]


def candidates_of(nlp, text):
    [row] = annotate(nlp, [text])
    return {c["text"]: [text[m["start"] : m["end"]] for m in c["mentions"]] for c in row["candidates"]}


def test_nested_names_merge_and_pronouns_and_articles_go(nlp):
    found = candidates_of(nlp, "Clint Hill ran to the car. He reached it, and Hill's hand held the car.")
    assert found["Clint Hill"] == ["Clint Hill", "Hill"]
    assert found["car"] == ["car", "car"]
    assert not {"Hill", "He", "it"} & set(found)


def test_a_surname_that_two_people_share_stays_apart(nlp):
    found = candidates_of(nlp, "John Smith met Mary Smith on Monday. Later, Smith left.")
    assert found["John Smith"] == ["John Smith"]
    assert found["Mary Smith"] == ["Mary Smith"]


def test_a_place_is_not_a_longer_place(nlp):
    assert {"Virginia", "West Virginia"} <= set(candidates_of(nlp, "She moved from Virginia to West Virginia."))


def test_an_abbreviation_is_its_full_name(nlp):
    found = candidates_of(nlp, "We study generative adversarial networks (GANs). GANs are hard, so we train a GAN.")
    assert found == {"generative adversarial networks": ["generative adversarial networks", "GANs", "GANs", "GAN"]}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("a long short-term memory (LSTM) cell", "long short-term memory"),
        ("the Office for National Statistics (ONS) said", "Office for National Statistics"),
        ("London (CNN) It rained", None),
        ("new results (see below)", None),
        ("A tall tree. Nets (TN)", None),
    ],
)
def test_only_a_name_with_the_abbreviations_letters_defines_it(text, name):
    assert [text[slice(*full)] for full, _ in find_definitions(text)] == ([name] if name else [])


def test_a_measure_and_the_text_itself_are_no_answers(nlp):
    found = candidates_of(nlp, "This paper needs a great deal of data. The deal is in a paper.")
    assert found == {"data": ["data"], "deal": ["deal"], "paper": ["paper"]}


def test_a_headline_is_a_sentence_of_its_own(nlp):
    text = "Council votes on the new\n\nbridge plans were approved on Monday."
    [row] = annotate(nlp, [text])
    assert text[row["sentences"][-1]["start"] :] == "bridge plans were approved on Monday."


def test_every_span_slices_back_to_its_text(nlp):
    draw = random.Random(0)
    texts = [" ".join(draw.choices(ODD_PIECES, k=draw.randint(1, 40))) for _ in range(60)]
    for text, row in zip(texts, annotate(nlp, texts), strict=True):
        sentences = [text[span["start"] : span["end"]] for span in row["sentences"]]
        assert "".join("".join(sentences).split()) == "".join(text.split())
        for candidate in row["candidates"]:
            mentions = [text[span["start"] : span["end"]] for span in candidate["mentions"]]
            assert candidate["text"] in mentions
            whole = " ".join(candidate["text"].casefold().split())
            assert all(" ".join(mention.casefold().split()) in whole for mention in mentions)
