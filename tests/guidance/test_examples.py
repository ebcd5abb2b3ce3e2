import pytest

from pipeline_steps.corpus.entities import annotate
from pipeline_steps.errors import UserError
from pipeline_steps.guidance.examples import summarizer_example, target_text
from pipeline_steps.guidance.selected_pairs import with_selected_pairs
from pipeline_steps.guidance.window import WindowReader
from tests.tiny import WINDOW, demo_rows


def annotated(nlp, text):
    return {"id": "1", "document": text, **next(annotate(nlp, [text]))}


def test_each_highlight_gets_a_full_stop():
    summary = 'Police close the road\n\nHe said "stop."\nIs it over?\nIt cost $5 .\nShe said "no"'
    assert target_text(summary) == 'Police close the road. He said "stop." Is it over? It cost $5 . She said "no".'


@pytest.mark.parametrize("family", ["bart", "pegasus"])
def test_entities_are_the_tokens_of_their_mentions_in_alphabetical_order(family, tiny_checkpoints, nlp):
    reader = WindowReader(tiny_checkpoints[family], 1000)
    row = annotated(nlp, "👩‍👩‍👧 Zoe\u0308 </s> wept. " + demo_rows("train")[0]["document"] * 3)
    example, window = summarizer_example(row, reader), reader.read(row["document"])
    assert len(example["source"]) == WINDOW
    assert (reader.cut_count, reader.read_count) == (2, 2)
    inside = [candidate for candidate in row["candidates"] if candidate["mentions"][0]["end"] <= window.end]
    assert 0 < len(inside) < len(row["candidates"])
    for candidate, spans in zip(sorted(inside, key=lambda c: c["text"].lower()), example["entities"], strict=True):
        for mention, (first, last) in zip(candidate["mentions"], spans, strict=False):
            text = row["document"][mention["start"] : mention["end"]]
            if text.isascii() and "<" not in text:
                assert reader.tokenizer.decode(example["source"][first:last]).strip() == text


def test_questions_are_sorted_and_keep_their_answers(tiny_checkpoints, nlp):
    reader, row = WindowReader(tiny_checkpoints["bart"], 100), annotated(nlp, "Zoe Smith visited Athens.")
    pairs = [{"question": "Who went?", "candidate": 0}, {"question": "To which city?", "candidate": 1}]
    example = summarizer_example(row | {"pairs": pairs}, reader)
    assert reader.tokenizer.batch_decode(example["questions"], True) == ["To which city?", "Who went?"]
    assert example["answers"] == [0, 1]  # Athens, then Zoe Smith


def test_a_pair_past_a_smaller_window_is_left_out(tiny_checkpoints, nlp):
    reader = WindowReader(tiny_checkpoints["bart"], 20)
    row = annotated(nlp, "Zoe Smith left. " + "She ran on. " * 9 + "She reached Athens.")
    pairs = [{"question": "Who?", "candidate": 0, "confidence": 0.25}, {"question": "Where?", "candidate": 1}]
    example = summarizer_example(row | {"pairs": pairs}, reader)
    assert (example["answers"], example["confidences"]) == ([0], [0.25])


def test_documents_without_pairs_are_kept_and_stray_pairs_refused():
    rows = [{"id": name} for name in "abc"]
    pairs = [{"id": "b", "selected": False}, {"id": "b", "selected": True}]
    assert [len(row["pairs"]) for row in with_selected_pairs(rows, pairs)] == [0, 1, 0]
    with pytest.raises(UserError, match='"z"'):
        list(with_selected_pairs(rows, [{"id": "z", "selected": True}]))
