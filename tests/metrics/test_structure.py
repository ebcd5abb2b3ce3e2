"""Reading Markdown, lists, tables, chats and e-mails, on the document's side and on the summary's. No model runs."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from faithsum.scoring import score
from pipeline_steps.checking.cases import Case, Sources
from pipeline_steps.checking.claims import read_claims
from pipeline_steps.summarizing.support import Support
from pipeline_steps.text.markup import whole, without_markup
from pipeline_steps.text.structure import read_sentences

POLICY = "The policy covers:\n- fire\n- theft\n\nThe policy does not cover:\n- flood damage\n- earthquakes"
BRIDGE = "The council will rebuild the bridge for $14 million. Ann Hill leads the work. Ben Okoro voted against it."
FRAGMENTS = [
    "\n", "\n", "\n\n", "\r\n", " ", " ", "- ", "1. ", "> ", "## ", "    ", "\t", "|", "|--|--|", "**", "*", "_", "`",
    "```", "[", "]", "](", ")", "\\", ":", ". ", "---", "•", "\0", "é", "!", "<", "&amp;", "Ann: ",
]  # fmt: skip


def case(document, summary):
    return [one for one in Sources([document]).cases(summary) if isinstance(one, Case)][-1]


def jumble(draw):
    return "".join(draw.choice([*FRAGMENTS, *[f"w{n}x"] * 12]) for n in range(draw.randrange(40)))


@pytest.mark.parametrize("by_line", [False, True])
def test_every_word_is_in_one_sentence_at_its_own_offsets(by_line):
    draw = random.Random(0)
    for _ in range(1500):
        text = jumble(draw)
        sentences = read_sentences(text, by_line)
        edges = [edge for sentence in sentences for edge in sentence.span]
        assert edges == sorted(edges), text
        for sentence in sentences:
            pairs = zip(sentence.plain.text, sentence.plain.offsets, strict=True)
            assert all(letter == text[offset] for letter, offset in pairs if letter.isalnum()), text
        if "](" not in text and "```" not in text:  # a link's target and a fence's language are not text
            read = "".join(sentence.plain.text for sentence in sentences)
            assert re.findall(r"w\d+x", read) == re.findall(r"w\d+x", text), text


def test_any_summary_can_be_set_beside_any_document():
    draw = random.Random(1)
    for _ in range(150):
        document, summary = jumble(draw), jumble(draw)
        for one in Sources([document]).cases(summary):
            if isinstance(one, Case):
                assert all(document[found.start : found.end] == found.text for found in one.evidence)
            assert all(summary[found.start : found.end] == found.text for found in one.unsupported)


@pytest.mark.parametrize(
    "text", ["a **b _c_** d", "[the *notes*](http://a.example/x_(y)) say", r"5 \* 3", "snake_case_name", "2 * 3 * 4"]
)
def test_inline_marks_go_as_a_renderer_drops_them(text):
    assert without_markup(whole(text)).text == re.sub("<.*?>", "", MarkdownIt().renderInline(text))


def test_stars_within_a_number_stay():
    assert without_markup(whole("5*3*2 [1, 2].")).text == "5*3*2."


def test_nesting_too_deep_for_the_parser_hides_nothing():
    assert "mayor resigned" in read_claims("> " * 50 + "The mayor resigned.")[0].text


@pytest.mark.parametrize(
    "document",
    [
        POLICY,
        POLICY.replace("\n", "\r\n"),
        POLICY.replace("- ", "• "),
        POLICY.replace("- ", ""),
        POLICY.replace("- ", "1) "),
        POLICY.replace("The", "## The").replace(":", ""),
        POLICY.replace("The", "**The").replace(":", ":**"),
        "\ufeff" + POLICY.replace("\n", "  \n"),
    ],
)
def test_a_list_item_keeps_its_heading(document):
    found = case(document, "Flood damage.")
    assert found.closest == "The policy does not cover: flood damage."
    assert ["flood" in found.evidence[0].text, "does not cover" in found.evidence[1].text] == [True, True]


def test_a_heading_is_never_quoted_before_another_list():
    index = Sources([POLICY]).index
    assert index.passage([0, 4]) == "The policy covers: fire. The policy does not cover: flood damage."


@pytest.mark.parametrize(
    "table",
    ["| Plan | Users | Price |\n|--|--|--|\n| Team | 50 | **$29** |", "Plan\tUsers\tPrice\nTeam\t50\t$29"],
)
def test_a_cell_keeps_its_row_and_column(table):
    worded = "For Plan Team, the Users is 50. For Plan Team, the Price is $29."
    assert case(table, "Team costs $29.").context == case("Nothing.", table).text == worded


@pytest.mark.parametrize(
    "document",
    [
        "Felix: Who bakes?\nNora: Pity. I'll bring the cake.\nFelix: Thanks.",
        "[00:01:05] Felix: Who bakes?\n[00:01:09] Nora: Pity. I'll bring the cake.",
        "1/3/26, 10:02 - Felix: Who bakes?\n1/3/26, 10:03 - Nora: I'll bring the cake.",
        "**Felix:** Who bakes?\n\n**Nora:** I'll bring the cake.",
        "Felix  10:02 AM\nWho bakes?\n\nNora  10:05 AM\nI'll bring the cake.",
        "Nora: Hello.\nFelix: Who bakes?\nNora: Well.\nI'll bring the cake.",
        "From: Nora <n@a.example>\n\nI'll bring the cake.\n\nOn 2 May 2026, Felix wrote:\n> I cannot bake.",
        "From: Felix <f@a.example>\n\nThanks.\n\nOn 2 May 2026 at 9:12 AM, Nora <n@a.example> wrote:\n"
        "> I'll bring the cake.",
    ],
)
def test_a_turn_keeps_its_speaker(document):
    assert "Nora will bring the cake." in case(document, "Someone will bring the cake.").closest


def test_a_label_that_recurs_in_an_article_is_no_speaker():
    document = "Opinion: Pay up\nWages are low.\nOpinion: Act now\nI doubt the plan."
    assert case(document, "Someone doubts the plan.").closest == "I doubt the plan."


def test_a_pronoun_keeps_the_sentence_before():
    assert case("It rained. Ann Hill spoke. She praised the crew.", "Someone praised the crew.").closest == (
        "Ann Hill spoke. She praised the crew."
    )
    assert case(BRIDGE, "Ann Hill leads the work. She voted against it.").text == "Ann Hill voted against it."
    assert case(BRIDGE, "Ben Okoro is there. He voted against it.").text == "He voted against it."


def test_nothing_reaches_back_into_another_source():
    [found] = Sources(["Intro:\n- Ann Hill spoke.", "She praised the crew."]).cases("Someone praised the crew.")
    assert (found.closest, found.evidence[0].source, found.evidence[0].start) == ("She praised the crew.", 1, 0)


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Sure! Here's the summary within 49 words:", "no_claim"),
        ("Below is a short overview of the article you shared about Fenwick Bridge.", "no_claim"),
        ("Let me know if you would like more detail!", "no_claim"),
        ("## Veltrix Q3 Results", "no_claim"),
        ("**Lessons Learned**", "no_claim"),
        ("### Why It Matters", "no_claim"),
        ("The 3 main points are:", "no_claim"),
        ("## Mayor Resigns Over Scandal", "claim"),
        ("**Revenue Up 40%**", "claim"),
        ("Here's a quick summary: the bridge closed in March.", "claim"),
        ("This is the worst version of the bill.", "claim"),
        ("```markdown\n## Key points\n```", "no_claim"),
        ("Here is a summary of how the mayor stole the money:", "claim"),
        ("I hope this helps, and the mayor resigned.", "claim"),
        ("The decision is final.", "claim"),
        ("Police did not have enough information to make an arrest.", "claim"),
        ("I cannot summarize this document.", "refusal"),
        ("The text is too short to summarize.", "refusal"),
    ],
)
def test_what_claims_nothing(line, kind):
    assert {claim.kind for claim in read_claims(line)} == {kind}


def test_a_summary_item_is_judged_with_the_line_above_it():
    assert [claim.text for claim in read_claims(POLICY) if claim.kind == "claim"][1:3] == [
        "The policy covers: theft",
        "The policy does not cover: flood damage",
    ]


def test_entities_and_faithful_decoding_read_markdown_too():
    faithful = "Here is a summary in 20 words:\n\n## Key Points\n- **Total Price** – It costs **$14** million [2]."
    summaries = [faithful, faithful.replace("14", "41"), "Zed Roe will build:\n- a bridge"]
    rows = score(summaries, documents=[BRIDGE] * 3, metrics="entities").rows
    assert [(row["unsupported_names"], row["unsupported_numbers"]) for row in rows] == [(0, 0), (0, 1), (1, 0)]
    assert [Support(BRIDGE).invents(summary) for summary in summaries] == [False, True, True]


def test_the_model_reads_a_quantity_as_the_document_writes_it():
    assert case("It leaves at 17:30.", "It goes at 5:30 pm.").text == "It goes at 17:30."
