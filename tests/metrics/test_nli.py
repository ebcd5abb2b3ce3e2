import json
import random
import re
from pathlib import Path

import pytest
import yaml

from faithsum.checking import check
from faithsum.scoring import score
from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.checking.nli import Signals, support_score
from pipeline_steps.errors import UserError

DOCUMENT = "Ann Hill opened 5 shops.\n\nIt rained. The shops sell <b>bread</b> in Leeds. Prices rose later."
SUMMARY = "- Hill opened five shops that sell bread.\n- They are in \x1b[31m[red]Paris <script>x()</script>."
FILES = {"document.txt": DOCUMENT, "summary.txt": SUMMARY, "good.txt": "Prices rose."}


def test_verdicts_point_into_both_texts(credulous):
    checked = check(DOCUMENT, SUMMARY, model=credulous)
    first, second = checked.sentences
    assert (first.supported, second.supported, checked.supported, bool(checked)) == (
        True,
        False,
        False,
        False,
    )
    assert SUMMARY[first.start : first.end] == "Hill opened five shops that sell bread."
    evidence = {DOCUMENT[e.start : e.end] for e in first.evidence}
    assert evidence == {"Ann Hill opened 5 shops.", "The shops sell <b>bread</b> in Leeds."}
    assert "Paris" in [SUMMARY[m.start : m.end] for m in second.unsupported]
    scores = score([SUMMARY, "..."], documents=[DOCUMENT] * 2, metrics="nli", settings={"nli": {"model": credulous}})
    assert [row["nli"] for row in scores.rows] == pytest.approx([100 * checked.score, 0])


def test_evidence_at_the_end_of_a_long_document_without_full_stops(credulous):
    document = "and so it went on " * 5000 + "until the zebra escaped"
    [sentence] = check(document, "A zebra escaped.", model=credulous).sentences
    assert sentence.evidence[0].end == len(document) and len(sentence.evidence[0].text) <= 600


def test_a_doubtful_sentence_gets_a_wider_context(credulous, monkeypatch):
    monkeypatch.setattr(SupportClassifier, "log_odds", lambda _, pairs: [3 if "Ann" in p else -3 for p, _ in pairs])
    assert check(DOCUMENT, "Prices rose.", model=credulous).supported
    assert not check(DOCUMENT.replace("Ann", ""), "Prices rose.", model=credulous).supported


def test_the_score_agrees_with_the_verdict():
    draw = random.Random(0)
    for _ in range(1000):
        odds = sorted(draw.uniform(-20, 20) for _ in range(2))
        signals = Signals(*odds, draw.random() < 0.2, draw.random() < 0.2, draw.random())
        assert 0 < support_score(signals) < 1
        assert (support_score(signals) >= 0.5) == (odds[1] > 0 and not any(signals[2:4]))


def test_the_default_model_tells_edits_from_paraphrases():
    case = yaml.safe_load((Path(__file__).parents[2] / "benchmarks/check_edits.yaml").read_bytes())["development"][0]
    checked = check(case["document"], "\n\n".join([*case["edits"].values(), *case["paraphrases"]]))
    assert [sentence.supported for sentence in checked.sentences] == [False] * 6 + [True] * 6
    assert checked.stand_in is None


def test_check_exits_by_verdict_and_prints_json(command, credulous):
    for name, code in (("good.txt", 0), ("summary.txt", 1)):
        result = command(f"check document.txt {name} --json --model {credulous}", FILES)
        printed = json.loads(result.out)
        assert (result.code, printed["supported"], printed["stand_in"]) == (code, not code, credulous)
    assert [sentence["supported"] for sentence in printed["sentences"]] == [True, False]


def test_text_stays_text_in_the_terminal_and_the_page(command, credulous):
    result = command(f"check document.txt summary.txt --html page.html --model {credulous}", FILES)
    assert "\x1b" not in result.out and "[red]Paris" in result.out and "1 of 2 sentences" in result.out
    page = Path("page.html").read_text()
    assert "<script>x" not in page and "&lt;b&gt;bread" in page and "<mark>Paris</mark>" in page
    wanted = {start for starts in re.findall('data-evidence="(.*?)"', page) for start in starts.split()}
    assert wanted and wanted == set(re.findall(r'id="at(\d+)"', page))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("document.txt empty.txt", "empty"),
        ("document.txt dots.txt", "holds no words"),
        ("missing.txt summary.txt", "missing.txt"),
        ("binary.png summary.txt", "binary.png"),
        ("- -", "only one"),
        ("document.txt summary.txt --html summary.txt", "overwrite"),
        ("document.txt summary.txt --model .", "holds no model"),
    ],
)
def test_check_refuses_bad_input(command, arguments, message):
    files = FILES | {
        "empty.txt": "\n",
        "dots.txt": "...",
        "binary.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    }
    result = command(f"check {arguments}", files)
    assert (result.code, result.out) == (2, "") and message in result.err


def test_check_wants_texts_not_paths():
    with pytest.raises(UserError, match="Pass the text itself"):
        check(Path("document.txt"), "A summary.")
