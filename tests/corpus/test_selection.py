"""Ids, splits, shards and the rows that are set aside."""

import json

import pytest

from pipeline_steps.cache.call import source_files
from pipeline_steps.config.data import SPLITS, DataSettings, Fractions, Limits, earlier_splits, split_source
from pipeline_steps.config.validation import validate
from pipeline_steps.errors import UserError
from pipeline_steps.locations import ASSETS


def save(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def stories(numbers, summary="A summary."):
    return [{"document": f"Story number {number}.", "summary": summary} for number in numbers]


def ids(result):
    return [row["id"] for row in result.rows]


def test_bad_lines_are_set_aside_with_file_row_and_text(ingest, tmp_path, caplog):
    lines = [
        '{"id": "a", "document": "One.", "summary": "s"}',
        "",
        '{"id": "b", "document": "Cut',
        '{"id": "c", "document": " ", "summary": "s"}',
        '{"id": "a", "document": "Again.", "summary": "s"}',
        '{"id": "d", "document": "No summary.", "summary": NaN}',
        '{"id": "e", "document": {"a": 1}, "summary": "s"}',
        '{"id": "f", "document": "Half an emoji \\ud83d", "summary": "s"}',
        '{"id": "g", "summary": "s"}',
        "[1, 2]",
        '{"id": "h", "document": "Two.", "summary": "s"}',
    ]
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join(lines))
    result = ingest(path)
    assert ids(result) == ["a", "h"]
    expected = [
        (3, None, "not valid JSON"),
        (4, "c", "the document is empty"),
        (5, "a", "the id repeats"),
        (6, "d", "the summary is empty"),
        (7, "e", "the document is not a text"),
        (8, "f", "the document has a broken character"),
        (9, "g", "the row has no document"),
        (10, None, "not a JSON object"),
    ]
    for found, (row, row_id, reason) in zip(result.set_aside, expected, strict=True):
        assert (found["file"], found["row"], found["id"]) == (str(path), row, row_id)
        assert found["reason"].startswith(reason)
    assert result.set_aside[0]["text"] == lines[2]
    assert json.loads(result.set_aside[2]["text"]) == json.loads(lines[4])
    assert f"{path}, row 4: the document is empty" in caplog.text
    assert "set aside: 8" in caplog.text


def test_csv_rows_are_numbered_as_a_spreadsheet_shows_them(ingest, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('Title\nid,text,summary\n1,"Two\nlines",s\n2,a, b,s\n3\n4,"say "hi" now",s\n5,Fine.,s\n')
    result = ingest(path)
    assert ids(result) == ["1", "5"]
    assert [(row["row"], row["reason"][:11]) for row in result.set_aside] == [
        (4, "4 cells whe"),
        (5, "1 cell wher"),
        (6, "a quotation"),
    ]


def test_a_stray_byte_late_in_utf8_costs_only_its_row(ingest, tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(f"text,summary\n{'é' * 100_000},s\n".encode() + b"caf\xe9,s\nlast,s\n")
    result = ingest(path)
    assert len(result.rows) == 2
    assert [row["row"] for row in result.set_aside] == [3]


def test_a_test_set_needs_no_summaries(ingest, tmp_path):
    rows = [*({"text": f"Story {number}."} for number in range(30)), {"text": "Last.", "summary": "Late."}]
    assert [row["summary"] for row in ingest(save(tmp_path / "a.jsonl", rows), "test").rows] == [None] * 30 + ["Late."]


def test_a_test_set_may_lack_the_summary_column_that_training_names(ingest, tmp_path):
    data = DataSettings(train="x", test=save(tmp_path / "a.jsonl", [{"text": "a"}]), summary_column="tldr")
    assert ingest(split_source(data, "test", 1)).rows[0]["summary"] is None


def test_made_up_ids_follow_the_document_alone(ingest, tmp_path):
    first = ids(ingest(save(tmp_path / "a.jsonl", stories([1, 2, 1, 1]))))
    second = ids(ingest(save(tmp_path / "b.jsonl", stories([3, 2, 1], "Another summary."))))
    assert second[1:] == [first[1], first[0]]
    assert first[2:] == [f"{first[0]}-2", f"{first[0]}-3"]


def test_one_corpus_splits_by_seed_and_stays_put_when_rows_are_added(ingest, tmp_path):
    def split(rows, seed=1):
        fractions = Fractions(validation=0.1, test=0.2)
        data = DataSettings(corpus=save(tmp_path / "all.jsonl", rows), fractions=fractions)
        return [{row["document"] for row in ingest(split_source(data, s, seed)).rows} for s in SPLITS]

    before = split(stories(range(2000)))
    assert sum(map(len, before)) == len(set.union(*before)) == 2000
    assert [len(part) / 2000 for part in before] == pytest.approx([0.7, 0.1, 0.2], abs=0.03)
    after = split(stories([*range(2000, 2100), *reversed(range(2000))], "Rewritten."))
    assert all(old < new for old, new in zip(before, after, strict=True))
    assert split(stories(range(2000)), seed=2)[2] != before[2]


def test_each_bad_row_of_one_corpus_is_reported_once(ingest, tmp_path):
    rows = [row | {"id": str(number % 100)} for number, row in enumerate(stories(range(120)))]
    data = DataSettings(corpus=save(tmp_path / "all.jsonl", [*rows, "junk"]))
    results = [ingest(split_source(data, split, 1)) for split in SPLITS]
    assert sorted(row["row"] for result in results for row in result.set_aside) == list(range(101, 122))
    assert sum(len(result.rows) for result in results) == 100
    assert results[2].set_aside[-1]["row"] == 121


def test_a_split_that_nothing_falls_to_is_refused(ingest, tmp_path):
    data = DataSettings(corpus=save(tmp_path / "a.jsonl", stories([1])), fractions=Fractions(test=1e-9))
    with pytest.raises(UserError, match=r"raise data\.fractions\.test"):
        ingest(split_source(data, "test", 1))


def test_documents_seen_in_training_are_set_aside(ingest, tmp_path):
    training = ingest(save(tmp_path / "train.jsonl", stories([1, 2]))).folder
    path = save(tmp_path / "test.jsonl", [{"text": "story  NUMBER 2 ."}, {"text": "Story number 3."}])
    result = ingest(path, "test", training=training)
    assert [row["document"] for row in result.rows] == ["Story number 3."]
    assert [(row["row"], "training" in row["reason"]) for row in result.set_aside] == [(1, True)]
    with pytest.raises(UserError, match="keep_splits_whole"):
        ingest(tmp_path / "train.jsonl", "test", training=training)


@pytest.mark.parametrize(("shard_size", "shards"), [(1, 6), (3, 2), (4, 2), (100, 1)])
def test_shards_hold_the_first_good_rows_in_order(ingest, tmp_path, shard_size, shards):
    path = save(tmp_path / "a.jsonl", [{"document": ""}, *stories(range(10))])
    result = ingest(path, shard_size=shard_size, limit=6)
    assert [row["document"] for row in result.rows] == [row["document"] for row in stories(range(6))]
    assert len(list(result.folder.iterdir())) == shards


def test_a_split_depends_only_on_its_own_settings():
    before = DataSettings(train="a", test="b")
    after = DataSettings(train="a", test="c", validation="d", limit=Limits(test=5), keep_splits_whole=True)
    assert split_source(before, "train", 1) == split_source(after, "train", 2)
    assert (earlier_splits(before, "test"), earlier_splits(after, "test")) == (list(before.splits[:-1]), [])
    assert earlier_splits(DataSettings(corpus="a"), "test") == ["train", "validation"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"corpus": "a", "test": "b"}, "fractions.test to 0"),
        ({"corpus": "a", "fractions": {"train": 0.9}}, "add up to 1.1"),
        ({"corpus": "a", "fractions": {"validation": 0.6, "test": 0.6}}, "add up to 1.2"),
        ({"train": "a", "limit": {"train": 0}}, "limit.train"),
    ],
)
def test_contradictory_settings_are_refused(settings, message):
    with pytest.raises(UserError, match=message):
        validate(DataSettings, settings, "config.yaml")


def test_planning_sees_every_file_that_a_split_reads(tmp_path):
    def planned(path):
        return source_files(str(path))

    pair = [tmp_path / "test [1].source", tmp_path / "test [1].target"]
    for path in pair:
        path.touch()
    assert planned(pair[0]) == planned(tmp_path) == planned(tmp_path / "test*") == pair
    assert planned("hf://datasets/a/b/c.parquet") == []
    (tmp_path / "empty").mkdir()
    for path, message in [
        (tmp_path / "test 1.source", r"does not exist\. Did you mean .*\[1\]\.source"),
        (tmp_path / "*.csv", "No file matches"),
        (tmp_path / "empty", "holds no file to read"),
        ("s3://bucket/a.csv", "Download the file"),
    ]:
        with pytest.raises(UserError, match=message):
            planned(path)


def test_the_demo_corpus_is_clean(ingest):
    train = ingest(ASSETS / "data/demo/train.jsonl")
    others = [ingest(ASSETS / f"data/demo/{split}.jsonl", training=train.folder) for split in SPLITS[1:]]
    assert [(len(result.rows), result.set_aside) for result in (train, *others)] == [
        (64, []),
        (12, []),
        (12, []),
    ]


@pytest.mark.parametrize(
    ("corpus", "counts"),
    [("cnndm", [1157, 997, 1293]), ("xsum", [996, 1485, 3333]), ("scitldr", [1988, 617, 617])],
)
def test_real_corpora_keep_every_row_but_a_copy_that_differs_in_its_markup(ingest, shared_data, corpus, counts):
    train = ingest(shared_data / corpus / "train.jsonl.gz")
    others = [ingest(shared_data / corpus / f"{s}.jsonl.gz", s, training=train.folder) for s in SPLITS[1:]]
    assert [len(result.rows) for result in (train, *others)] == counts


def test_real_story_files_hold_the_published_texts(ingest, shared_data):
    def letters(row):
        texts = (row["document"], row["summary"].replace("NEW: ", ""))  # some published copies drop this
        return ["".join(filter(str.isalnum, text)) for text in texts]

    published = {row["id"]: row for row in ingest(shared_data / "cnndm" / "t*.jsonl.gz").rows}
    rows = ingest(shared_data / "cnndm_stories").rows
    assert len(rows) == 20
    assert [letters(row) for row in rows] == [letters(published[row["id"]]) for row in rows]
