import csv
import json
import subprocess
import sys
from dataclasses import asdict

import pandas as pd
import pytest
from typer.testing import CliRunner

from faithsum import Summarizer, UserError
from faithsum.cli import app
from faithsum.summarizing import reads_english
from pipeline_steps.tables import RECORD, Provenance
from tests.tiny import demo_rows

HOSTILE = "=cmd() \x1b[31m[bold]red"


@pytest.fixture
def summarize(tiny_checkpoints):
    def run(*arguments):
        options = [
            "--model",
            tiny_checkpoints["bart"],
            "--no-faithful",
            "--min-length",
            "30",
            "--max-length",
            "34",
        ]
        result = CliRunner().invoke(app, ["summarize", *map(str, arguments), *options], catch_exceptions=False)
        return result.stdout

    return run


@pytest.fixture
def table(tmp_path):
    texts = [row["document"][:150] for row in demo_rows("test")[:2]]
    rows = [{"text": text} for text in (texts[0], HOSTILE, texts[1], texts[0])]
    pd.DataFrame(rows).to_csv(tmp_path / "in.csv", index=False)
    return tmp_path / "in.csv"


def test_one_row_out_for_each_row_in_and_the_same_in_every_format(summarize, table, tmp_path):
    rows = [json.loads(line) for line in summarize(table, "--json").splitlines()]
    assert [row["id"] for row in rows] == ["1", "2", "3", "4"]
    assert rows[0]["summary"] == rows[3]["summary"] != rows[2]["summary"]
    for name, read in {
        "out.parquet": pd.read_parquet,
        "out.jsonl": lambda f: pd.read_json(f, lines=True, dtype=str),
    }.items():
        assert summarize(table, "--output", tmp_path / name) == ""
        assert read(tmp_path / name).to_dict("records") == rows


def test_a_short_line_is_not_padded_and_stays_text(summarize, table, tmp_path):
    (tmp_path / "line.txt").write_text(HOSTILE)
    assert summarize(tmp_path / "line.txt") == "=cmd() \\x1b[31m[bold]red\n"
    summarize(table, "--output", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[2] == ["2", f"'{HOSTILE}"]


def test_the_output_never_overwrites_an_input(summarize, table):
    with pytest.raises(UserError, match="overwrite an input"):
        summarize(table.parent, "--output", table)


@pytest.mark.parametrize(
    ("content", "model", "message"),
    [
        (b" \n", "x", "empty"),
        (bytes(range(256)) * 9, "x", "text"),
        (b"Some text.", "./no/such/model", "no/such/model"),
    ],
    ids=["empty", "binary", "model"],
)
def test_bad_standard_input_gets_one_line(content, model, message, tmp_path):
    command = [sys.executable, "-m", "faithsum", "summarize", "--model", model]
    result = subprocess.run(command, input=content, cwd=tmp_path, capture_output=True)
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (2, b"", 1)
    assert message in result.stderr.decode()


def test_another_language_is_refused_before_any_model_loads_unless_allowed(summarize, tiny_checkpoints, tmp_path):
    rows = [{"text": "The bridge is closed."}, {"text": "Мост закрыт."}]
    pd.DataFrame(rows).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(UserError, match=r"in\.csv, row 3: the document is not in English"):
        CliRunner().invoke(app, ["summarize", str(tmp_path / "in.csv"), "--model", "/absent"], catch_exceptions=False)
    with pytest.raises(UserError, match="Document 1 is not in English"):
        Summarizer(tiny_checkpoints["bart"], faithful=False)("Мост закрыт.")
    assert "Мост закрыт." in summarize(tmp_path / "in.csv", "--any-language")


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_run_s_model_has_the_language_of_its_spacy_pipeline(language, tmp_path):
    import spacy

    spacy.blank(language).to_disk(tmp_path / "pipeline")
    made = Provenance("train_summarizer", {"entity_settings": {"spacy_model": str(tmp_path / "pipeline")}})
    (tmp_path / RECORD).write_text(json.dumps(asdict(made)))
    assert reads_english(tmp_path) == (language == "en")
