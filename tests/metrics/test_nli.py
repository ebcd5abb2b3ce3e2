import random
from pathlib import Path

import pytest
import yaml

from faithsum.checking import check
from faithsum.scoring import score
from pipeline_steps.checking.classifier import SupportClassifier
from pipeline_steps.checking.nli import Signals, support_score

DOCUMENT = "Ann Hill opened 5 shops.\n\nIt rained. The shops sell <b>bread</b> in Leeds. Prices rose later."
SUMMARY = "- Hill opened five shops that sell bread.\n- They are in \x1b[31m[red]Paris <script>x()</script>."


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
