import random
import re

import pytest

from pipeline_steps.config.decoding import DecodingSettings
from pipeline_steps.guidance.examples import summarizer_example
from pipeline_steps.models.tokenization import load_tokenizer
from pipeline_steps.summarizing.guard import Lexicon, Speller
from pipeline_steps.summarizing.sections import sections
from pipeline_steps.summarizing.seq2seq import Seq2SeqWriter
from pipeline_steps.summarizing.whole_documents import summarize_whole
from pipeline_steps.summarizing.writer import EachDocument
from tests.tiny import demo_rows

DOCUMENT = "Marguerite Okonkwo, 47, sold 5 boats to a Syrian firm in Leeds. The deal was worth $1,250. It took 9 days."


@pytest.fixture(scope="module", params=["facebook/bart-base", "google/flan-t5-base"])
def can_write(request):
    """With both kinds of vocabulary: byte pairs and SentencePiece."""
    tokenizer = load_tokenizer(request.param)
    lexicon = Lexicon(tokenizer)
    speller = Speller(DOCUMENT, lexicon)

    def check(summary):
        pieces = [lexicon.pieces[token] for token in tokenizer(summary).input_ids]
        return all(speller.allows("".join(pieces[:at]).lstrip(), piece) for at, piece in enumerate(pieces))

    return check


@pytest.mark.parametrize(
    "summary",
    [
        "Ms Okonkwo sold five boats for $1,250.",
        "The deal took 9 days, and was for 5 boats.",
        "The Syrian firm paid Marguerite Okonkwo.",
        "Boats were sold in Leeds. Police said nothing.",
        'A firm from Syria bought them, and said: "Great boats."',
    ],
)
def test_the_guard_lets_supported_text_through(summary, can_write):
    assert can_write(summary)


@pytest.mark.parametrize(
    "summary",
    [
        "A woman sold boats in London.",
        "She sold six boats.",
        "She was 48.",
        "It took 9 weeks.",
        "The deal was worth $1,250 million.",
        "She was 4",  # only the start of 47
        "The buyer met Marguerite Okon.",
        "Obama bought boats.",
        "They met Okonkwo Okonkwo.",
        "It went to a Leeds-Paris firm.",
    ],
)
def test_the_guard_stops_what_the_document_lacks(summary, can_write):
    assert not can_write(summary)


def test_guarded_search_writes_only_what_the_guard_allows(tiny_checkpoints):
    writer = Seq2SeqWriter(
        tiny_checkpoints["bart"], DecodingSettings(beams=3, min_length=20, max_length=24, no_repeat_ngram=1)
    )
    lexicon = writer.lexicon
    examples = [summarizer_example(row, writer.reader) | row for row in demo_rows("test")]

    def violations(found):
        count = 0
        for example, own in zip(examples, found, strict=True):
            speller = Speller(example["document"], lexicon)
            for hypothesis in own:
                pieces = [lexicon.pieces[token] for token in hypothesis.tokens[:-1]]
                count += not all(speller.allows("".join(pieces[:at]).lstrip(), p) for at, p in enumerate(pieces))
        return count

    guarded = writer.search(examples, writer.guard)
    assert all(guarded)
    assert violations(guarded) == 0 < violations(writer.search(examples))


@pytest.mark.parametrize("seed", range(20))
def test_sections_fit_and_together_are_the_whole_text(seed):
    draw = random.Random(seed)
    sentences = ["Word " * draw.choice([1, 5, 20, 300]) + "ends." for _ in range(draw.randint(1, 30))]
    text, window = " ".join(sentences), draw.choice([9, 40, 200])
    starts = [0, *(index + 1 for index, character in enumerate(text) if character == " ")]
    parts = sections(text, starts, window)
    assert " ".join(parts) == text
    assert max(len(part.split()) for part in parts) <= window


def word_sections(text, window):
    return sections(text, [word.start() for word in re.finditer(r"\S+", text)], window)


def test_a_new_subject_opens_a_section_and_the_close_has_its_own():
    boats, vote = "The boats left the harbour at dawn. " * 13, "Voters queued outside every school. " * 100
    close = "Then the dam broke. " * 5
    parts = word_sections(f"{boats}{vote.strip()}\n\n{close.strip()}", 208)
    assert (parts[0], parts[-1]) == (boats.strip(), close.strip())
    assert max(len(part.split()) for part in parts) <= 100


@pytest.mark.parametrize("heading", ["## Part {}\n", "Part {}\n", "{}. The next part\n\n"])
def test_each_part_of_a_report_opens_a_section(heading):
    parts = [
        heading.format(n) + ("Work went on as planned. " * size).strip() for n, size in enumerate((9, 30, 8, 12, 35))
    ]
    assert word_sections("\n\n".join(parts), 208)[:4] == parts[:4]


def test_the_end_of_a_long_document_reaches_its_summary():
    writer = EachDocument(lambda row: row["document"].split()[-1])
    writer.sections = lambda text: text.split("|")
    texts = ["a b|c b|d e", "f g"]
    assert [row["summary"] for row in summarize_whole(writer, texts, condense=False)] == ["b\ne", "g"]
    assert [row["summary"] for row in summarize_whole(writer, texts, condense=True)] == ["e", "g"]
