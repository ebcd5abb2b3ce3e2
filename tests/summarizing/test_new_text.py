"""What `summarize` does for a user's own text, and the `generate` rule does not."""

import pytest

from faithsum import Summarizer
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.models.tokenization import load_tokenizer
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
from pipeline_steps.summarizing.whole_documents import summarize_whole
from pipeline_steps.summarizing.writer import Writer
from pipeline_steps.text.sentences import as_running_text
from tests.tiny import tiny_model


class Says(Writer):
    faithful = True

    def __init__(self, summary, cut_off):
        self.result = {"summary": summary, "cut_off": cut_off}

    def best(self, examples, count):
        return [[self.result]]


@pytest.mark.parametrize(
    ("written", "cut_off", "expected"),
    [
        ("The bridge is shut.\nThe state will pay half of the", True, "The bridge is shut."),
        ('The bridge is shut.\nShe said "It will open."', True, 'The bridge is shut.\nShe said "It will open."'),
        ("The state will pay half of the", True, "The state will pay half of the..."),
        ("Bridge shut\nState to pay half", False, "Bridge shut\nState to pay half"),
    ],
)
def test_a_summary_does_not_stop_in_mid_sentence(written, cut_off, expected):
    assert summarize_whole(Says(written, cut_off), [written], False)[0]["summary"] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Release notes\r\n\r\nFixed a crash\nAdded export", "Release notes. Fixed a crash. Added export"),
        ("Nora: Coming?\nFelix: No.", "Nora: Coming? Felix: No."),
        ("Do not take it with:\nAlcohol", "Do not take it with: Alcohol"),
        ("It was\nshut.", "It was shut."),
    ],
)
def test_lines_become_running_text(text, expected):
    assert as_running_text(text) == expected


def test_a_public_checkpoint_reads_no_line_break(tiny_checkpoints):
    writer = Seq2SeqWriter(tiny_checkpoints["bart"], DecodingSettings())
    [row] = writer.guide([{"id": "0", "document": "Notes\nFixed a crash."}])
    assert writer.read(row)["source"] == writer.reader.read("Notes. Fixed a crash.").tokens


def test_a_minimum_length_that_the_user_gave_holds_for_a_short_text(tiny_checkpoints, tmp_path):
    tokenizer, text = load_tokenizer(tiny_checkpoints["bart"]), "The council voted to rebuild the old bridge."
    least = len(tokenizer(text).input_ids) - 1
    model = tiny_model("bart", len(tokenizer))
    model.final_logits_bias[0, 2] = 100  # it ends as soon as it may
    model.generation_config.update(min_length=least, max_length=60)
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert Summarizer(tmp_path, faithful=False)(text) == ""
    assert len(Summarizer(tmp_path, faithful=False, min_length=least)(text)) >= least - 3
