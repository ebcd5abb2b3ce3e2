from unicodedata import normalize

from pipeline_steps.guidance.supplied import supplied_pairs, with_supplied_candidates

DOCUMENT = "Zoë O’Neil met the U.S. (envoy). Later ZOË\nO’NEIL left Leedsgate."


def test_an_answer_is_found_as_people_type_it_and_joins_the_tagger_s_candidates():
    tagged = [{"text": "U.S.", "label": "GPE", "mentions": [{"start": 19, "end": 23}]}]
    answers = [normalize("NFD", "zoë\N{NO-BREAK SPACE}o'neil"), "u.s.", "(envoy)", "Leeds"]
    pairs = [{"question": "Which?", "answer": answer} for answer in answers]
    row = with_supplied_candidates({"id": "a", "document": DOCUMENT, "candidates": tagged, "supplied_qa_pairs": pairs})
    found = [[DOCUMENT[span["start"] : span["end"]] for span in one["mentions"]] for one in row["candidates"]]
    assert found == [["Zoë O’Neil", "ZOË\nO’NEIL"], ["U.S."], ["(envoy)"]]
    assert [pair["candidate"] for pair in supplied_pairs(row)] == [0, 1, 2, None]
