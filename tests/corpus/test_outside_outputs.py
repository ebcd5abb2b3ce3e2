import pytest

from pipeline_steps.corpus.outside_outputs import match_outputs
from pipeline_steps.errors import UserError
from pipeline_steps.steps import generate
from pipeline_steps.tables import Provenance, read_rows
from tests.report.made_up import write


def matched(tmp_path, name, text, column=None):
    (tmp_path / name).write_text(text, encoding="utf-8")
    found = match_outputs(str(tmp_path / name), column, ["a", "b"])
    return [found["a"], found["b"]]


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("ids.csv", "id,summary\nb,Two.\nc,Spare.\na,One.\n", None),
        ("named.tsv", "id\tsummary\tgsum\nb\tNo.\tTwo.\na\tNo.\tOne.\n", "gsum"),
        ("order.jsonl", '{"prediction": "One."}\n{"prediction": "Two."}\n', None),
        ("test.hypo", "One.\r\nTwo.\r\n", None),
    ],
)
def test_outputs_are_matched_by_id_or_else_by_order(tmp_path, name, text, column):
    assert matched(tmp_path, name, text, column) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "other.csv",
            "id,summary\n1,One.\n2,Two.\n",
            "no summary for 2 of the split's 2 documents, such as 'a'",
        ),
        ("twice.csv", "id,summary\na,One.\na,Again.\nb,Two.\n", "row 3: the id 'a' repeats"),
        ("mixed.csv", "id,summary\na,One.\n,Two.\n", "row 3: some rows have an id and some have none"),
        ("long.hypo", "One.\nTwo.\nThree.\n", "has 3 summaries and no ids, but the split has 2"),
        ("unnamed.csv", "id,gsum\na,One.\nb,Two.\n", "or set outputs_column"),
    ],
)
def test_outputs_that_might_be_mismatched_are_refused(tmp_path, name, text, message):
    with pytest.raises(UserError, match=message):
        matched(tmp_path, name, text)


def test_a_later_shard_gets_its_own_lines(tmp_path):
    write(tmp_path / "documents/part-00000.parquet", [{"id": "a"}])
    write(shard := tmp_path / "documents/part-00001.parquet", [{"id": "b"}, {"id": "c"}])
    (tmp_path / "out.txt").write_text("One.\n\nIt is three. It ends.\n")
    options = {"file": str(tmp_path / "out.txt")}
    generate.main(shard, tmp_path / "out.parquet", Provenance("test"), "file", options, all_documents=shard.parent)
    assert [row["summary"] for row in read_rows(tmp_path / "out.parquet")] == ["", "It is three.\nIt ends."]
