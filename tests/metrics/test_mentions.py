import pytest

from faithsum.scoring import score
from pipeline_steps.checking.mentions import DocumentMentions
from tests.tiny import demo_rows

DOCUMENT = (
    "Clint Hill, 34, met Zoë Marsh in Syria on Jan. 5. "
    "They spent £18,799 and 1,234,000 euros over twenty-one days in 2014-15. "
    "The WHO and the European Union sent three hundred and six doctors from Austria and the U.S."
)


@pytest.mark.parametrize(
    ("summary", "unsupported"),
    [
        ("Hill met Mrs Marsh on the fifth of January.", []),
        ("Five days were spent with Zoe's Syrian friends.", []),
        ("Officials from the World Health Organization and the EU sent 306 American doctors.", []),
        ("It took 21 days in 2015, and cost 1.2 million euros and more than £18,000.", []),
        ("1. One of them is thirty-four.\n2. Doctors came.", []),
        ("They met John Hill in New York.", ["John", "New York"]),
        ("Johnson met Marsh.", ["Johnson"]),
        ("Seven doctors came from Australia on Friday.", ["Seven", "Australia", "Friday"]),
        ("It cost £18,000, under £18,500, or 1.3m euros.", ["18,000", "18,500", "1.3m"]),
        ("It was in about 2016, with two million doctors.", ["2016", "two million"]),
        ("hill met some nurses in france .", ["france"]),
    ],
)
def test_unsupported_names_and_numbers(summary, unsupported):
    found = DocumentMentions(DOCUMENT).unsupported(summary)
    assert [mention.text for mention in found] == unsupported
    assert [summary[mention.start : mention.end] for mention in found] == unsupported


def test_a_document_supports_itself():
    for row in demo_rows("train"):
        assert DocumentMentions(row["document"]).unsupported(row["document"]) == []


def test_columns_worked_by_hand():
    summaries = ["The cat sat on 4 mats in Rome .", "the cat sat"]
    scores = score(summaries, documents=["The cat sat on the mat."] * 2, metrics="entities,copying,length")
    first, second = scores.rows
    assert (first["unsupported_names"], first["unsupported_numbers"], scores["unsupported_entities"]) == (
        1,
        1,
        50,
    )
    assert [first[f"novel_{n}grams"] for n in (1, 2, 3)] == pytest.approx([400 / 8, 400 / 7, 400 / 6])
    assert (first["length"], second["copy_rate"]) == (8, 100)
