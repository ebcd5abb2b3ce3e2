"""The default model on texts that mislead it. cases.jsonl and the documents are model-written."""

import json
from pathlib import Path

import pytest

from faithsum import Summarizer, UserError, check_all
from faithsum.summary_files import read_documents
from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.decoding.beam import Search
from pipeline_steps.summarizing.whole_documents import summarize_whole
from pipeline_steps.text.sentences import ends_sentence
from pipeline_steps.text.words import words
from tests.tiny import demo_rows

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()]
DOCUMENTS = Path(__file__).parents[1] / "corpus" / "documents"


def documents(kind):
    return [case["document"] for case in CASES if case["kind"] == kind]


@pytest.fixture(scope="module")
def summarizer():
    return Summarizer(precision="fast", beams=2)


@pytest.fixture
def limited(summarizer, monkeypatch):
    """As if loaded with these options, since loading takes longer than summarizing."""

    def limit(**options):
        writer = summarizer._writer
        monkeypatch.setattr(summarizer, "settings", DecodingSettings(**options))
        monkeypatch.setattr(writer, "limits", Search(**vars(writer.limits) | options))
        monkeypatch.setattr(writer, "insists_on_min_length", True)
        return summarizer

    return limit


def test_it_writes_only_what_check_passes_or_a_quotation_and_no_markup(summarizer):
    texts = dict(read_documents([str(DOCUMENTS)], True))
    texts |= dict(enumerate(documents("invented-boilerplate") + documents("lines-glued")))
    summaries = [summary.text for summary in summarizer.summarize_all(texts.values())]
    assert len(summaries) == 10
    checked = check_all(zip(texts.values(), summaries, strict=True), precision="fast")
    for text, summary, result in zip(texts.values(), summaries, checked, strict=True):
        assert result.claims and all(one.supported or one.text in text for one in result.sentences)
        assert not [word for word in words(summary) if word not in words(text) and len(word) > 9]  # glued lines
        assert not any(junk in summary for junk in ("&pound;", "<", "rights reserved", "confidential", "iPhone", "#"))
        assert not any(mark + letter in summary for mark in ".?" for letter in "NFIO")


@pytest.mark.parametrize("most", [40, 60])
def test_it_ends_on_a_whole_sentence(most, limited):
    summary = limited(min_length=most - 5, max_length=most)(documents("cut-mid-sentence")[most == 60])
    assert ends_sentence(summary) and not summary.endswith("...")


def test_a_minimum_length_holds(limited):
    summarizer = limited(min_length=100, max_length=140)
    assert len(summarizer._writer.reader.read(summarizer(*documents("min-length-ignored"))).tokens) >= 100


@pytest.mark.parametrize("document", documents("non-latin-garbage"), ids=["Chinese", "Arabic"])
def test_another_script_is_refused(document, summarizer):
    with pytest.raises(UserError, match="not in English"):
        summarizer(document)


def test_every_part_of_a_long_report_reaches_its_summary(limited):
    texts = [row["document"] for row in demo_rows("train")]
    parts = [f"Part {number}\n{texts[number]} {texts[number + 6]}" for number in range(6)]
    summarizer = limited(min_length=10, max_length=50)
    assert len(summarizer._writer.reader.tokenizer("".join(parts)).input_ids) > 1024
    [result] = summarize_whole(summarizer._writer, ["\n\n".join(parts)], condense=False)
    lines = [set(words(line)) for line in result["summary"].splitlines()]
    assert {max(parts, key=lambda part: len(line.intersection(words(part)))) for line in lines} == set(parts)


def test_a_line_is_its_own_summary(summarizer):
    assert summarizer("The shop opens at nine.") == "The shop opens at nine."
