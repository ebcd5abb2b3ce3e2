"""The reader as `score`, `summarize` and `check` call it."""

import gzip
import json
import subprocess
import sys

import pytest

from pipeline_steps.corpus.reader import DOCUMENT_COLUMNS, read_records, read_text, scoring_columns
from pipeline_steps.errors import UserError


@pytest.fixture
def to_score(tmp_path):
    def read(rows, reference=True, document=False):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return list(read_records([tmp_path / "a.jsonl"], scoring_columns(reference=reference, document=document)))

    return read


def test_scoring_keeps_every_row_in_order(to_score):
    same = {"summary": "a", "reference": "b"}
    records = to_score([same, same, same | {"summary": ""}, same | {"id": "x"}, same | {"id": "x", "summary": None}])
    assert [(r.id, r.summary) for r in records] == [("1", "a"), ("2", "a"), ("3", ""), ("x", "a"), ("x", "")]


@pytest.mark.parametrize(
    ("row", "summary", "references"),
    [
        ({"summary": "a", "reference": ["b", "c"]}, "a", ("b", "c")),
        ({"summary": ["a", "b"], "reference": ["c", "d"]}, "a\nb", ("c\nd",)),
        ({"summary": ["a", "b"], "references": ["c", "d"]}, "a\nb", ("c", "d")),
        ({"summary": "a", "highlights": ["c", "d"]}, "a", ("c\nd",)),
        ({"summary": ["a"], "reference": [["b", "c"], ["d"]]}, "a", ("b\nc", "d")),
        ({"Prediction": "a", "target": "b"}, "a", ("b",)),
        ({"summary": "a", "abstract": "c", "reference": "b"}, "a", ("b",)),
    ],
)
def test_what_is_scored_against_what(to_score, row, summary, references):
    [record] = to_score([row])
    assert (record.summary, record.references) == (summary, references)


def test_scoring_asks_only_for_the_columns_that_its_metrics_need(to_score):
    row = {"summary": "a", "article": "b"}
    assert to_score([row], reference=False, document=True)[0].document == "b"
    with pytest.raises(UserError, match="no reference column"):
        to_score([row])


def test_a_bad_row_or_no_row_stops_scoring(to_score):
    with pytest.raises(UserError, match=r"a\.jsonl, row 2: the reference is empty"):
        to_score([{"summary": "a", "reference": "b"}, {"summary": "a", "reference": []}])
    with pytest.raises(UserError, match="no rows"):
        to_score([])


def test_summarize_takes_files_and_tables_together(tmp_path):
    (tmp_path / "note.md").write_text("One.\n")
    (tmp_path / "a.csv").write_text('text\n"Two, three."\n')
    records = read_records([tmp_path / "note.md", str(tmp_path / "a.csv")], DOCUMENT_COLUMNS)
    assert [(r.id, r.document) for r in records] == [("note", "One."), ("2", "Two, three.")]


@pytest.mark.parametrize(
    "piped",
    [b"It rained.\n", gzip.compress(b'{"text": "It rained."}', mtime=0), "id;text\n1;It rained.".encode("utf-16")],
)
def test_standard_input_is_read_without_heavy_imports(piped):
    script = (
        "import sys; from pipeline_steps.corpus.reader import *\n"
        "print([r.document for r in read_records(['-'], DOCUMENT_COLUMNS)])\n"
        "heavy = {'torch', 'spacy', 'pyarrow', 'pandas', 'openpyxl', 'lxml', 'mammoth', 'pypdfium2', 'markdown_it'}\n"
        "assert not heavy & set(sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], input=piped, capture_output=True, check=True)
    assert result.stdout.strip() == b"['It rained.']"


def test_check_reads_a_file_as_one_text_whatever_it_holds(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("id,text\r\n1,café\r\n".encode("utf-16"))
    assert read_text(path) == "id,text\n1,café"
    with pytest.raises(UserError, match="not a single file"):
        read_text(tmp_path)
    path.write_text(" \n")
    with pytest.raises(UserError, match="is empty"):
        read_text(path)
