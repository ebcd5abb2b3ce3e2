import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline_steps.text import sentences as module
from pipeline_steps.text.sentences import prose_spans, sentence_spans, split_sentences


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Hill paid $3.5m on Jan. 5.", "Dr. Roe left the U.S.", "He came back."],
        ['She said: "We won.', 'It was good."', '"Why?" he asked.', "(It was late.)"],
        ["`` we won .", "it was fine . ''", "he left ."],
        ["it cost 3. 5 million.", "É is a letter."],
    ],
)
def test_splits_running_text(sentences):
    assert split_sentences(" ".join(sentences) + "\n") == sentences


def test_lines_are_kept():
    assert split_sentences("One. Two.\r\n\r\nThree\n") == ["One. Two.", "Three"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wrapped_prose_is_rejoined_but_highlights_are_not(ending):
    sentences = [
        "The council voted on Monday to close three of its libraries for good.",
        "Nobody objected to it.",
    ]
    text = f"Libraries{ending}" + ending.join(textwrap.wrap(" ".join(sentences), 40))
    assert [" ".join(text[a:b].split()) for a, b in prose_spans(text)] == ["Libraries", *sentences]
    highlights = f"Council votes to close three libraries{ending}Nobody objects to the closures at all"
    assert len(prose_spans(highlights)) == 2


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"aB1é猫。😀 .!?\"'“”()\n\r\t\u2028", ". ", "Mr. ", "The end. "])).map("".join))
def test_no_character_is_lost_or_repeated(text):
    for spans in (sentence_spans(text), prose_spans(text)):
        assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


def test_a_long_line_is_split_in_blocks_with_the_same_result(monkeypatch):
    sizes, split = [], module.get_sentence_boundaries
    monkeypatch.setattr(module, "get_sentence_boundaries", lambda *a: sizes.append(len(a[1])) or split(*a))
    sentences = [f'Mr. Hill said "{"é " * (n % 37)}no."' for n in range(1000)] + [
        "And " * 3000 + "so on.",
        "End.",
    ]
    assert split_sentences(" ".join(sentences)) == sentences
    assert max(sizes) <= 4000
