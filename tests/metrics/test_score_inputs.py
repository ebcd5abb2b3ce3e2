"""Outputs and references in the forms in which they are published. The cases are model-written and model-labelled."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest

from faithsum.scoring import score
from pipeline_steps.corpus.outside_outputs import match_outputs
from pipeline_steps.text.sentence_marks import marks_as_lines

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases/score.jsonl").read_text("utf-8").splitlines()]
TEXTS = {"3": "cats sleep", "1": "dogs bark", "2": "birds sing"}
LINES = "\n".join(TEXTS.values())


def case(kind):
    return next(one for one in CASES if one["kind"] == kind)


def table(column, order="312", ids=True):
    return [{column: TEXTS[key]} | ({"id": key} if ids else {}) for key in order]


def story(highlight):
    return f"It says that {highlight}.\n\n@highlight\n\n{highlight}\n"


@pytest.mark.parametrize("given", [one for one in CASES if isinstance(one["expected"], dict)], ids=lambda c: c["kind"])
def test_sentence_marks_are_not_words(command, given):
    printed = json.loads(command("score rows.jsonl --json", {"rows.jsonl": [given]}).out)
    assert printed == pytest.approx({name: given["expected"][name] for name in printed}, abs=0.005)
    assert len(printed) == 3


@pytest.mark.parametrize("form", ["{}<q>", "{} <n> ", "<s> {} </s> ", "<t> {} </t>\n"])
def test_marked_sentences_score_as_lines_do(form):
    pick = random.Random(0)
    for _ in range(20):
        texts = [[" ".join(pick.choices("abcdef", k=4)) for _ in range(pick.randint(1, 4))] for _ in range(3)]
        marked, lines = ["".join(map(form.format, text)) for text in texts], ["\n".join(text) for text in texts]
        assert score(*marked, metrics="rouge,copying,length").rows == score(*lines, metrics="rouge,copying,length").rows


def test_other_text_is_left_as_it_is():
    text = " If p<q and n>2,\n\n use List<T> or <b>this</b> <unk>. "
    assert marks_as_lines(text) == text


def test_a_runs_outside_system_has_its_marks_as_lines(tmp_path):
    (tmp_path / "out.txt").write_text("a b .<q>c d .\n<t> e . </t>\n\n")
    assert match_outputs(str(tmp_path / "out.txt"), None, ["x", "y"]) == {"x": "a b .\nc d .", "y": "e ."}


@pytest.mark.parametrize(
    ("summaries", "references"),
    [
        ({"own.txt": LINES}, {"gold.jsonl": table("reference")}),
        ({"own.jsonl": table("summary")}, {"gold.txt": LINES}),
        ({"own.jsonl": table("summary", ids=False)}, {"gold.jsonl": table("reference")}),
        ({"own.jsonl": table("summary", "123")}, {"gold.jsonl": table("reference")}),
    ],
)
def test_rows_pair_by_order_unless_both_files_have_ids(command, summaries, references):
    line = "score {} --references {} --json".format(*summaries, *references)
    assert json.loads(command(line, summaries | references).out)["rouge2"] == 100


def test_tables_beside_a_file_of_lines_pair_with_each_other_by_id(command):
    files = {"own.txt": LINES, "gold.jsonl": table("reference"), "sources.jsonl": table("document", "231")}
    line = "score own.txt --references gold.jsonl --documents sources.jsonl --metrics rouge,copying --output o.parquet"
    printed = command(f"{line} --baseline other.jsonl", files | {"other.jsonl": table("summary", "123")}).out
    rows = pd.read_parquet("o.parquet")
    assert (list(rows["id"]), list(rows["rouge2"]), list(rows["novel_1grams"])) == (list("312"), [100] * 3, [0] * 3)
    assert printed.count("+0.00") == 4


def test_blank_lines_at_the_end_count_only_where_a_summary_is_due(command):
    files = {"own.txt": "a b\n\n \n\n", "gold.txt": "a b\nc d\n\n"}
    assert json.loads(command("score own.txt --references gold.txt --json", files).out)["rouge1"] == 50


def test_lines_of_another_number_are_refused(command):
    result = command("score own.txt --references gold.jsonl", {"own.txt": "a\nb", "gold.jsonl": table("reference")})
    assert result.code == 2 and "3 rows in gold.jsonl but 2 in own.txt" in result.err


@pytest.mark.parametrize("name", ["own.jsonl", "own.txt"])
def test_a_story_serves_as_the_reference(command, name):
    given = case("story-as-references-refused")
    own = given["summary"] if name == "own.txt" else [{"summary": given["summary"]}]
    printed = command(f"score {name} {given['options']} --json", {name: own, "a.story": given["reference"]}).out
    assert json.loads(printed) == {"rouge1": 100, "rouge2": 100, "rougeL": 100}


def test_a_folder_of_stories_pairs_by_name_or_in_the_order_of_names(command, tmp_path):
    (tmp_path / "gold").mkdir()
    stories = {"gold/1.story": story("dogs bark"), "gold/2.story": story("birds sing"), "gold/10.story": story("a b")}
    rows = [{"id": 10, "summary": "a b"}, *table("summary", "21")]
    for name, own in {"own.jsonl": rows, "own.txt": "dogs bark\nbirds sing\na b"}.items():
        printed = command(f"score {name} --references gold --json", stories | {name: own}).out
        assert json.loads(printed)["rouge2"] == 100


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("own.txt --references bare.story", "the reference is empty"), ("a.story", "holds no reference")],
)
def test_a_story_that_cannot_serve_is_refused(command, arguments, message):
    result = command(f"score {arguments}", {"own.txt": "a b", "bare.story": "No highlights.", "a.story": story("a b")})
    assert result.code == 2 and message in result.err


def test_accents_that_rouge_erases_get_a_warning(caplog):
    score("Zoë and José met at a café.", "José met Zoë for £5.")
    assert not caplog.text
    given = case("rouge-accents-erased-silently")
    assert score([given["summary"]] * 2, [given["reference"]] * 2)["rouge1"] == 100
    assert caplog.text.count("breaks words at their accented letters, first met at id '1'") == 1
