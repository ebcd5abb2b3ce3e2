import csv
import random
import unicodedata
from contextlib import closing

import pytest

from pipeline_steps.config.data import DataSettings, Fractions, split_source
from pipeline_steps.corpus import near_copies
from pipeline_steps.corpus.near_copies import KnownDocuments
from pipeline_steps.errors import UserError
from tests.tiny import demo_rows
from tests.workflow.runs import write_jsonl

STORIES = [f"{row['document']} “It’s Zoë’s café,” she said." for row in demo_rows("train")]
FOOTER = " ".join(row["document"] for row in demo_rows("test")[:3])
DISGUISES = {
    "quotes": lambda text: text.translate(str.maketrans("“”’", '""\'')),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "no accents": lambda text: text.replace("ë", "e").replace("é", "e"),
    "mojibake": lambda text: text.replace("”", "").encode().decode("cp1252"),
    "a dateline": lambda text: f"LONDON, England (CNN) -- {text}",
    "a line": lambda text: f"{text}\nOur correspondent in the capital contributed to this report.",
    "a line inside": lambda text: text.replace(". ", ".\nScroll down for the video.\n", 1),
}


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguised_copy_is_found_either_way_round(disguise):
    copies = list(map(DISGUISES[disguise], STORIES))
    for known, asked in ((STORIES, copies), (copies, STORIES)):
        with closing(KnownDocuments(known[::2])) as documents:
            assert list(map(documents.holds, asked)) == [True, False] * 32


def test_documents_that_share_boilerplate_differ_and_cost_no_more_to_tell_apart(monkeypatch):
    draw, compared, compare = random.Random(0), [], near_copies.are_copies
    words = FOOTER.split() + STORIES[0].split()
    texts = [f"{' '.join(draw.choices(words, k=draw.randint(16, 150)))}. {FOOTER}" for _ in range(600)]
    monkeypatch.setattr(near_copies, "are_copies", lambda *pair: compared.append(1) or compare(*pair))
    with closing(KnownDocuments(texts[:500])) as documents:
        assert not any(map(documents.holds, texts[500:]))
        assert len(compared) <= 300
        assert all(map(documents.holds, texts[:500]))


def test_short_texts_and_other_scripts():
    with closing(KnownDocuments(["Story 1.", "猫が窓の外を見ていた。雨はまだ降っていた。", "?!"])) as documents:
        asked = [
            "story 1",
            "Story 2.",
            "「猫が窓の外を見ていた」雨はまだ降っていた",
            "犬が庭を走っていた。空は晴れていた。",
            "!?",
        ]
        assert list(map(documents.holds, asked)) == [True, False, True, False, False]
    with closing(KnownDocuments([])) as documents:
        assert not documents.holds("Anything at all.")


def test_test_gives_way_to_validation(ingest, tmp_path):
    write_jsonl(tmp_path / "validation.jsonl", [{"document": text, "summary": "S."} for text in STORIES[:2]])
    write_jsonl(tmp_path / "test.jsonl", [{"document": f"(AP) {text}"} for text in STORIES[1:3]])
    found = ingest(tmp_path / "test.jsonl", "test", validation=ingest(tmp_path / "validation.jsonl").folder)
    assert len(found.rows) == 1 and "also in the validation set" in found.set_aside[0]["reason"]


def test_a_column_names_each_row_s_split(ingest, tmp_path):
    with (tmp_path / "all.csv").open("w", newline="") as file:
        names = ["Train", " dev", "TEST", "training", "", "holdout"]
        csv.writer(file).writerows(
            [["id", "text", "summary", "Part"], *zip("abcdef", STORIES, "SSSSSS", names, strict=False)]
        )
    data = DataSettings(corpus=str(tmp_path / "all.csv"), split_column="part")
    found = {split: ingest(split_source(data, split, 1)) for split in data.splits}
    assert [[row["id"] for row in split.rows] for split in found.values()] == [["a", "d"], ["b"], ["c"]]
    assert [len(split.set_aside) for split in found.values()] == [0, 0, 2]
    assert "'holdout', not train, validation or test" in found["test"].set_aside[1]["reason"]
    assert DataSettings(corpus="a", split_column="b", fractions=Fractions(validation=0)).splits == ("train", "test")
    with pytest.raises(UserError, match=r"Correct data\.split_column"):
        ingest(split_source(DataSettings(corpus=data.corpus, split_column="set"), "test", 1))
