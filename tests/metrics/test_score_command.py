import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from faithsum.commands.score import METRICS_HELP
from faithsum.scoring import score
from pipeline_steps import hub
from pipeline_steps.errors import UserError
from pipeline_steps.metrics.catalog import METRICS
from pipeline_steps.tables import read_provenance

ROWS = [
    {"id": key, "summary": text, "reference": "a b c d"}
    for key, text in zip("xyz", ["a b x y", "", "a b c d"], strict=True)
]
FILES = {"rows.jsonl": ROWS}


def test_json_and_rows_keep_an_empty_summary(command):
    result = command("score rows.jsonl --json --output out/scores.parquet", FILES)
    assert json.loads(result.out) == pytest.approx({"rouge1": 50, "rouge2": 44.444, "rougeL": 50}, abs=1e-3)
    table = pd.read_parquet("out/scores.parquet")
    assert (list(table["id"]), list(table["rouge1"])) == (["x", "y", "z"], [50, 0, 100])
    assert read_provenance(Path("out/scores.parquet")).settings["metrics"] == ["rouge"]
    assert (
        table.to_dict("records") == score({r["id"]: r["summary"] for r in ROWS}, dict.fromkeys("zyx", "a b c d")).rows
    )


def test_rouge_does_not_import_torch(tmp_path):
    (tmp_path / "rows.csv").write_text("summary,reference\nA cat. A dog.,A dog.\n")
    arguments = ["-X", "importtime", "-m", "faithsum", "score", "rows.csv", "--output", "out.parquet"]
    result = subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert "66.67" in result.stdout and "torch" not in result.stderr


def test_other_files_are_matched_by_id_or_line(command):
    corpus = [{"id": key, "summary": text} for key, text in zip("zxy", ["a b c d", "x y a b", "q"], strict=True)]
    files = FILES | {"corpus.jsonl": corpus, "own.txt": "\ufeff\r\na b\r\n", "gold.txt": "c\na b"}
    assert json.loads(command("score rows.jsonl --references corpus.jsonl --json", files).out)["rouge1"] == 200 / 3
    assert json.loads(command("score own.txt --references gold.txt --json", files).out)["rouge1"] == 50
    printed = json.loads(command("score rows.jsonl --baseline corpus.jsonl --json --details", files).out)
    assert printed["p_values"]["rouge1"] == 1 and printed["rouge1_recall"] == 50
    assert "Difference" in command("score rows.jsonl --baseline corpus.jsonl", files).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--references short.jsonl", "3 rows in rows.jsonl but 2 in short.jsonl"),
        ("--baseline other.jsonl", "'z' is in rows.jsonl but not in other.jsonl"),
        ("--metrics rogue", 'Did you mean "rouge"'),
        ("--metrics nli", "no document"),
        ("--output rows.csv", "Name a .parquet file"),
        ("--config typo.yaml", 'Did you mean "resamples"'),
        ("--config rows.jsonl", "not valid YAML"),
    ],
)
def test_bad_input_is_refused(command, arguments, message):
    files = {"short.jsonl": ROWS[:2], "other.jsonl": [*ROWS[:2], ROWS[2] | {"id": "w"}]}
    result = command(f"score rows.jsonl {arguments}", FILES | files | {"typo.yaml": "scoring: {resample: 200}"})
    assert (result.code, result.out) == (2, "") and message in result.err


def test_a_stand_in_is_labelled_in_json(command, credulous):
    files = {
        "rows.jsonl": [{"summary": "A.", "document": "A."}],
        "c.yaml": f"scoring: {{factcc: {{model: {credulous}}}}}",
    }
    printed = json.loads(command("score rows.jsonl --metrics factcc --config c.yaml --json", files).out)
    assert printed == {"factcc": 100, "stand_ins": {"factcc": credulous}}


@pytest.mark.parametrize(("metric", "key"), [("factcc", "factcc.model"), ("questeval", "questeval.question_model")])
def test_no_model_stands_in_unasked(command, monkeypatch, metric, key):
    def unreachable(name, offline):
        raise OSError("no route")

    monkeypatch.setattr(hub, "_snapshot", unreachable)
    result = command(f"score rows.jsonl --metrics {metric}", {"rows.jsonl": [{"summary": "A.", "document": "A."}]})
    assert (result.code, result.out) == (2, "")
    assert "could not be downloaded" in result.err and f"set scoring.{key} to" in result.err
    with pytest.raises(UserError, match="could not be downloaded"):
        score("A.", documents="A.", metrics=metric)


def test_the_help_lists_every_metric_without_importing_them():
    assert f"Any of {', '.join(METRICS)}, with commas." == METRICS_HELP
    program = "import sys, faithsum.cli; sys.exit('pipeline_steps.metrics.catalog' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[2]).returncode == 0


GERMAN = "Die Brücke ist seit März gesperrt, weil Prüfer Risse in zwei Pfeilern gefunden haben."
ENGLISH = "The bridge has been closed since March."


@pytest.mark.parametrize(
    ("metric", "role"),
    [("entities", "summary"), ("nli", "document"), ("factcc", "summary"), ("bertscore", "reference")],
)
def test_a_model_is_not_given_another_language(command, metric, role):
    row = dict.fromkeys(("summary", "reference", "document"), ENGLISH)
    result = command(f"score rows.jsonl --metrics {metric}", {"rows.jsonl": [row, row | {role: GERMAN}]})
    assert (result.code, result.out) == (2, "")
    assert f"rows.jsonl, id '2': the {role} is not in English" in result.err and "--any-language" in result.err


def test_another_language_is_scored_when_asked_or_without_a_model(command):
    files = {"rows.jsonl": [dict.fromkeys(("summary", "reference", "document"), GERMAN)]}
    assert json.loads(command("score rows.jsonl --metrics rouge,copying --json", files).out)["copy_rate"] == 100
    printed = command("score rows.jsonl --metrics entities --any-language --json", files).out
    assert json.loads(printed) == {"unsupported_entities": 0}
    with pytest.raises(UserError, match="not in English"):
        score(GERMAN, documents=GERMAN, metrics="entities")
    assert score(GERMAN, documents=GERMAN, metrics="entities", any_language=True)["unsupported_entities"] == 0


@pytest.mark.parametrize(
    ("summaries", "references", "message"),
    [
        (["a", "b"], ["a"], "2 rows in the summaries but 1"),
        ({"x": "a"}, {"y": "a"}, "'x' is in the summaries"),
        ({"x": "a"}, ["a"], "Some texts have ids"),
        (["a"], None, "rouge needs a reference"),
        (["a", "b"], ["a", " "], "summary 2 has none"),
        (["a"], ["<s> </s>"], "summary 1 has none"),
        ([], [], "no summaries"),
        ([3], ["a"], "of type int"),
        (["a" * 500_001], ["a"], "too long"),
        (["a " * 10_001], ["a " * 10_001], "ROUGE's limit"),
    ],
)
def test_the_api_refuses_bad_input(summaries, references, message):
    with pytest.raises(UserError, match=message):
        score(summaries, references)


def test_the_api_takes_single_texts_and_pandas_columns():
    assert score("a b", "a b")["rouge2"] == 100
    assert score(pd.Series(["a", None]), pd.Series(["a", "a"]))["rouge1"] == 50
