"""`faithsum check` and its Python functions, with a model that accepts all but unknown names and numbers."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from faithsum import UserError, check, check_all, checking, repair

SHOPS = "Ann Hill opened 5 shops.\n\nIt rained. The shops sell <b>bread</b> in Leeds. Prices rose later."
MILL = "The mill closed in March. Tom Reed sold the mill."
GOOD, BAD = "Prices rose later.", "The shops are in \x1b[31m[red]Paris <script>x()</script>."
HINDI = "दुकानें बंद हो गईं।"
ROWS = [
    {"id": "a", "document": SHOPS, "summary": GOOD},
    {"id": "=b()", "document": MILL, "summary": "The mill closed in March. Tom Reed sold 9 mills."},
    {"id": "c", "document": MILL, "summary": ""},
    {"id": "a", "document": MILL, "summary": "Tom Reed sold the mill."},
]
FILES = {
    "shops.txt": SHOPS,
    "mill.txt": MILL,
    "good.txt": GOOD,
    "bad.txt": f"- Ann Hill opened five shops.\n- {BAD}",
    "both.txt": "Ann Hill opened 5 shops. Tom Reed sold the mill.",
    "hindi.txt": f"{GOOD} It rained. Ann Hill opened 5 shops in Leeds. {HINDI}",
    "pairs.jsonl": ROWS,
}


@pytest.fixture
def run(command, credulous):
    return lambda arguments, files=FILES: command(f"check {arguments} --model {credulous}", files)


def test_check_exits_by_verdict_and_prints_json(run, credulous):
    for name, code in (("good.txt", 0), ("bad.txt", 1)):
        result = run(f"shops.txt {name} --json")
        printed = json.loads(result.out)
        assert (result.code, printed["supported"], printed["stand_in"]) == (code, not code, credulous)
    assert [sentence["supported"] for sentence in printed["sentences"]] == [True, False]


def test_a_page_is_checked_by_what_it_says(run):
    page = "<script>year = 1999</script><p>The mill closed in <b>20</b>24.</p>"
    for year, code in ((2024, 0), (1999, 1)):
        assert run("mill.html a.txt", {"mill.html": page, "a.txt": f"The mill closed in {year}."}).code == code


def test_text_stays_text_in_the_terminal_and_the_page(run):
    result = run("shops.txt bad.txt --html page.html")
    assert "\x1b" not in result.out and "[red]Paris" in result.out and "1 of 2 sentences" in result.out
    page = Path("page.html").read_text()
    assert "<script>x" not in page and "&lt;b&gt;bread" in page and "<mark>Paris</mark>" in page


def test_a_locale_that_lacks_a_letter_is_no_error(run, monkeypatch):
    monkeypatch.setattr("sys.stdout", screen := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert run("cafe.txt cafe.txt", {"cafe.txt": "The café closed."}).code == 0
    assert rb"caf\xe9" in screen.buffer.getvalue()


def test_each_piece_of_evidence_names_its_source(run, credulous):
    result = run("shops.txt mill.txt both.txt --json")
    best = [sentence["evidence"][0] for sentence in json.loads(result.out)["sentences"]]
    assert result.code == 0 and [(e["source"], e["file"]) for e in best] == [(0, "shops.txt"), (1, "mill.txt")]
    assert [FILES[e["file"]][e["start"] : e["end"]] for e in best] == [
        "Ann Hill opened 5 shops.",
        "Tom Reed sold the mill.",
    ]
    assert "mill.txt: Tom Reed sold the mill." in run("shops.txt mill.txt both.txt").out
    assert check([SHOPS, MILL], FILES["both.txt"], model=credulous)
    assert not check([SHOPS], FILES["both.txt"], model=credulous)


def test_a_table_gives_one_result_a_row_as_each_would_alone(run, credulous, monkeypatch):
    monkeypatch.setattr("faithsum.check_files.PAIRS_PER_BLOCK", 3)
    result = run("pairs.jsonl --json")
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [(row["id"], row["supported"]) for row in rows] == [("a", True), ("=b()", False), ("c", False), ("a", True)]
    assert result.code == 1 and "2 of 4 summaries supported" in result.err
    alone = [check(row["document"], row["summary"], model=credulous).score if row["summary"] else 0 for row in ROWS]
    assert [row["score"] for row in rows] == pytest.approx(alone)
    shown = run("pairs.jsonl").out
    assert "[=b()] 1 of 2" in shown and "sold 9 mills" in shown and "[c] The summary claims nothing" in shown
    assert run("one.jsonl", {"one.jsonl": ROWS[:1]}).code == 0


def test_the_results_are_the_same_in_every_format(run):
    printed = [json.loads(line) for line in run("pairs.jsonl --json --repair").out.splitlines()]
    assert [row["repaired"] for row in printed] == [GOOD, "The mill closed in March.", "", "Tom Reed sold the mill."]
    for suffix in ("parquet", "jsonl", "csv"):
        run(f"pairs.jsonl --repair --output out.{suffix}")
    assert pq.read_table("out.parquet").to_pylist() == printed
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == printed
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        row = list(csv.DictReader(file))[1]
    assert (row["id"], row["claims"]) == ("'=b()", "2")
    assert row["contradicted"] + row["unsupported"] == "Tom Reed sold 9 mills."


def test_check_all_takes_tuples_dicts_and_pandas(credulous):
    tuples = [(row["document"], row["summary"]) for row in ROWS]
    for pairs in (iter(tuples), ROWS, pd.DataFrame(ROWS).replace("", None), [([d, "Rain."], s) for d, s in tuples]):
        assert list(map(bool, check_all(pairs, model=credulous))) == [True, False, False, True]
    assert check_all([], model="/absent") == []


def test_repair_prints_only_the_summary(run, credulous):
    result = run("shops.txt bad.txt --repair")
    assert (result.code, result.out) == (1, "- Ann Hill opened five shops.\n") and "1 of 2" in result.err
    result = run("mill.txt paris.txt --repair", {"paris.txt": "The mill is in Paris."})
    assert (result.code, result.out) == (1, "") and "Nothing is left" in result.err
    assert repair(SHOPS, GOOD, model=credulous) == GOOD


def test_another_language_is_let_through_on_request(run, credulous):
    assert run("shops.txt hindi.txt --any-language").code != 2
    assert len(check_all([(HINDI, HINDI)], model=credulous, any_language=True)) == 1


def test_a_summary_may_quote_its_source_s_foreign_words():
    summary = "Two people signed the deal:\n- محمد صلاح\n- Ann Hill"
    assert checking.read_pair("The deal was signed by Ann Hill and محمد صلاح.", summary, "The", False)
    with pytest.raises(UserError, match="not in English"):
        checking.read_pair("The deal was signed by Ann Hill.", summary, "The", False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("shops.txt empty.txt", "empty"),
        ("shops.txt dots.txt", "dots.txt: the summary holds no words"),
        ("shops.txt dots.txt good.txt", "dots.txt: the document holds no words"),
        ("missing.txt good.txt", "missing.txt"),
        ("binary.png good.txt", "binary.png"),
        ("- -", "only one"),
        (". good.txt", "not a single file"),
        ("shops.txt good.txt --html good.txt", "overwrite"),
        ("shops.txt good.txt", "holds no model"),
        ("shops.txt", "name its document and then the summary"),
        ("shops.txt good.txt ./good.txt", "would support itself"),
        ("pairs.jsonl pairs.jsonl", "is a table"),
        ("pairs.jsonl --html page.html", "one summary"),
        ("pairs.jsonl --output pairs.jsonl", "overwrite"),
        ("gap.jsonl", "gap.jsonl, row 5: the document is empty"),
        ("shops.txt hindi.txt", f"hindi.txt: the summary's sentence '{HINDI}' is not in English"),
        ("hindi.jsonl", "hindi.jsonl, row 5: the document is not in English"),
    ],
)
def test_bad_input_is_refused_before_the_model_loads(command, arguments, message):
    files = FILES | {
        "empty.txt": "\n",
        "dots.txt": "...",
        "binary.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "gap.jsonl": [*ROWS, {"document": "", "summary": GOOD}],
        "hindi.jsonl": [*ROWS, {"document": HINDI, "summary": GOOD}],
    }
    result = command(f"check {arguments} --model .", files)
    assert (result.code, result.out) == (2, "") and message in result.err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check(Path("shops.txt"), GOOD), "Pass the text itself"),
        (lambda: check([], GOOD), "list of documents is empty"),
        (lambda: check([SHOPS, None], GOOD), "document at index 1 holds no words"),
        (lambda: check(SHOPS, HINDI), "The summary is not in English"),
        (lambda: check_all((SHOPS, GOOD)), "Pair 1 is not a document and a summary"),
        (lambda: check_all(ROWS[0]), "takes a list"),
        (lambda: check_all([(SHOPS, GOOD), (SHOPS, 3)]), "Pair 2: the summary is of type int"),
    ],
)
def test_python_callers_are_told_what_is_wrong(call, message):
    with pytest.raises(UserError, match=message):
        call()
