"""A focus, and a number of sentences."""

import numpy as np
import pytest

from faithsum import Summarizer, UserError
from pipeline_steps.models.fes.steering import SENTENCE, focus_of
from pipeline_steps.summarizing.focus import Focus
from pipeline_steps.summarizing.whole_documents import summarize_whole
from pipeline_steps.summarizing.writer import EachDocument

NEWS = "The council will rebuild the bridge. Mayor Alice Tarrow promised ferries. The state pays half."
FILLER = " ".join(f"The boats left the harbour on day {day}." for day in range(300))


@pytest.mark.parametrize(
    ("focus", "lacking"),
    [
        ("Alice Tarrow", []),
        ("tarrow", []),
        ("What did the mayor promise?", []),
        ("Who pays for the bridge's repair?", []),
        ("Ben Okoro", ["Ben", "Okoro"]),
        ("What did Okoro say about the bridge?", ["Okoro"]),
        ("Alice Okoro", ["Okoro"]),
        ("Mrs Tarrow", []),
        ("WHO", ["WHO"]),
        ("school meals", ["school", "meals"]),
    ],
)
def test_what_a_document_lacks_of_a_focus(focus, lacking):
    assert Focus(focus).lacking(NEWS) == lacking


@pytest.mark.parametrize("options", [{"focus": "What is it?"}, {"focus": " "}, {"sentences": 0}, {"sentences": 1.5}])
def test_a_request_that_asks_nothing_is_refused_before_a_model_loads(options):
    with pytest.raises(UserError, match=r"(?i)focus|sentences"):
        Summarizer("/absent", **options)


def test_an_absent_focus_is_said_and_nothing_is_written(tiny_checkpoints):
    summarizer = Summarizer(tiny_checkpoints["bart"], focus="Ben Okoro")
    [summary] = summarizer.summarize_all([NEWS])
    assert (summary.text, summarizer(NEWS)) == ("", 'The document does not mention "Ben Okoro".')


def test_the_focus_draws_attention_to_its_sentence(tiny_checkpoints):
    writer = Summarizer(tiny_checkpoints["bart"], focus="Tarrow")._writer
    example = writer.read({"id": "0", "document": NEWS})
    drawn = np.array(example["source"])[focus_of(example)[:, SENTENCE] > 0]
    assert writer.reader.tokenizer.decode(drawn).strip() == "Mayor Alice Tarrow promised ferries."


def test_a_focus_deep_in_a_long_document_is_read_with_the_opening():
    excerpt = Focus("Tarrow").excerpt(f"This is a log. {FILLER} {NEWS} {FILLER}")
    assert excerpt.startswith("This is a log.") and NEWS in excerpt
    assert len(excerpt.split()) < 200


def test_few_sentences_are_spread_over_the_sections():
    writer = EachDocument(lambda row: row["document"].replace(" ", "\n"))
    writer.sections = lambda text: text.split("|")
    summaries = [summarize_whole(writer, ["ant bee cow|dog eel|fox"], False, n)[0]["summary"] for n in (3, 5, 9)]
    assert [" ".join(s.split("\n")) for s in summaries] == [
        "ant dog fox",
        "ant bee dog eel fox",
        "ant bee cow dog eel fox",
    ]


def test_a_summary_that_misses_its_focus_gets_the_documents_sentence_on_it():
    writer = EachDocument(lambda _: "The council will rebuild the bridge.")
    writer.faithful, writer.focus = True, Focus("Tarrow")
    assert summarize_whole(writer, [NEWS], False)[0]["summary"] == NEWS[:73].replace(". ", ".\n")
    assert summarize_whole(writer, [NEWS], False, 1)[0]["summary"] == "Mayor Alice Tarrow promised ferries."
