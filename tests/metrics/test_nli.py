import math
import random
from pathlib import Path
from statistics import fmean

import pytest
import yaml

from benchmarks.check_cases import development_cases, misjudged
from faithsum.checking import check
from faithsum.scoring import score
from pipeline_steps.checking import nli
from pipeline_steps.checking.cases import Case, Sources
from pipeline_steps.checking.classifier import Reading, SupportClassifier
from pipeline_steps.checking.mentions import Mention
from pipeline_steps.checking.nli import SupportJudge
from pipeline_steps.checking.weighing import Hearing, weigh
from pipeline_steps.config.metrics import NliSettings
from pipeline_steps.text.sentences import Span

ENTAILED, NEUTRAL, CONTRADICTED = (4, -5), (-4, -5), (-5, 4)  # log-odds of support and of contradiction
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


def judged(monkeypatch, model, in_context, by_closest):
    """The verdict when the model reads the whole document, and the closest sentence alone, as given."""

    def read(_, pairs):
        return [Reading(*(in_context if "Ann" in passage else by_closest)) for passage, _ in pairs]

    monkeypatch.setattr(SupportClassifier, "read", read)
    return check(DOCUMENT, "Prices rose.", model=model).sentences[0].verdict


@pytest.mark.parametrize(
    ("in_context", "by_closest", "verdict"),
    [
        (ENTAILED, NEUTRAL, "supported"),
        (NEUTRAL, ENTAILED, "supported"),
        (NEUTRAL, NEUTRAL, "unsupported"),
        (CONTRADICTED, ENTAILED, "contradicted"),
        (ENTAILED, CONTRADICTED, "contradicted"),
    ],
)
def test_a_strong_contradiction_overrules(credulous, monkeypatch, in_context, by_closest, verdict):
    assert judged(monkeypatch, credulous, in_context, by_closest) == verdict


def test_the_sources_alone_move_the_grade_and_never_the_verdict(credulous, monkeypatch):
    judge, claim = SupportJudge(NliSettings(model=credulous), "fp32"), "Hill opened shops and prices rose."
    [case] = Sources([DOCUMENT]).cases(claim)
    assert case.spliced == "Ann Hill opened 5 shops. Prices rose later."
    scores = []
    for odds in (CONTRADICTED, ENTAILED):
        readings = {case.spliced: Reading(*odds)}
        monkeypatch.setattr(
            judge.classifier, "read", lambda pairs, r=readings: [r.get(one, Reading(*NEUTRAL)) for one, _ in pairs]
        )
        [[verdict]] = judge.judge([(DOCUMENT, claim)])
        assert (verdict.verdict, judge.supports([case])) == ("unsupported", [False])
        scores.append(verdict.score)
    assert scores[0] < scores[1]


@pytest.mark.parametrize(
    ("claim", "support", "is_written"),
    [
        ("Ann Hill opened 5 shops.", 1.0, True),
        ("Five shops were opened by Hill.", 1.0, False),
        ("Five shops were opened by Hill.", 3.0, True),
    ],
)
def test_a_paraphrase_that_check_passes_is_written_only_if_the_model_is_sure(
    claim, support, is_written, credulous, monkeypatch
):
    judge = SupportJudge(NliSettings(model=credulous), "fp32")
    monkeypatch.setattr(judge.classifier, "read", lambda pairs: [Reading(support, -4.0)] * len(pairs))
    assert judge.judge([(DOCUMENT, claim)])[0][0].supported
    assert judge.supports(list(Sources([DOCUMENT]).cases(claim))) == [is_written]


def test_the_score_is_graded_and_agrees_with_the_verdict():
    draw = random.Random(0)
    for _ in range(1000):
        lacking = [Mention(0, 1, "5", "number")] * (draw.random() < 0.2)
        text = "word " * draw.randrange(1, 30)
        case = Case(Span(0, 1), text, "", None, "", [], lacking, draw.random(), draw.randrange(5), draw.random())
        support, contradiction = draw.uniform(-9, 8), draw.choice([draw.uniform(-9, 9), -math.inf])
        is_fitted = draw.random() < 0.5 and math.isfinite(contradiction)
        (score, verdict), (higher, _) = (
            weigh(Hearing(case, Reading(odds, contradiction), None), is_fitted) for odds in (support, support + 1)
        )
        assert 0 < score < higher < 1
        assert (score >= 0.5) == (verdict == "supported")
        assert not (verdict == "supported" and (lacking or contradiction > 2))


@pytest.mark.parametrize(
    ("summary", "verdicts", "passes"),
    [
        ("Here is a summary:\n\n## Key points\n- Prices rose.", ["no_claim", "no_claim", "supported"], True),
        ("Here is a summary:\n\n## Key points", ["no_claim", "no_claim"], False),
        ("Prices rose. I cannot summarize the rest.", ["supported", "unsupported"], False),
        ("Zed Roe will sell:\n- bread", ["unsupported", "supported"], False),
    ],
)
def test_only_claims_count(credulous, summary, verdicts, passes):
    checked = check(DOCUMENT, summary, model=credulous)
    assert ([sentence.verdict for sentence in checked.sentences], checked.supported) == (verdicts, passes)
    assert checked.score == fmean([s.score for s in checked.sentences if s.verdict != "no_claim"] or [0])


def test_each_document_is_read_once_and_results_keep_their_order(credulous, monkeypatch):
    judge, read = SupportJudge(NliSettings(model=credulous), "fp32"), []
    monkeypatch.setattr(nli, "Sources", lambda texts: read.append(texts) or Sources(texts))
    pairs = [(DOCUMENT, "Prices rose."), (["Cats purr.", "Dogs bark."], "Dogs bark."), (DOCUMENT, "It rained.")]
    found = [(verdict.evidence[0].text, verdict.evidence[0].source) for [verdict] in judge.judge(pairs)]
    assert found == [("Prices rose later.", 0), ("Dogs bark.", 1), ("It rained.", 0)]
    assert len(read) == 2


def test_a_huge_word_costs_the_model_little():
    [case] = Sources(["a" * 100_000]).cases("A word.")
    assert len(case.context) < 2000


def test_the_default_model_reads_structure():
    kinds = ("dialogue-", "list-", "table-", "clinical-neg", "summary-pronoun", "markdown-", "24-hour", "refusal")
    cases = [case for case in development_cases() if case.kind.startswith(kinds)]
    assert len(cases) == 14 and misjudged(cases) == []
    listed = next(case for case in cases if case.kind.startswith("list-"))
    assert check(listed.document, listed.summary).sentences[0].verdict == "contradicted"


def test_the_default_model_tells_edits_from_paraphrases():
    case = yaml.safe_load((Path(__file__).parents[2] / "benchmarks/check_edits.yaml").read_bytes())["development"][0]
    checked = check(case["document"], "\n\n".join([*case["edits"].values(), *case["paraphrases"]]))
    assert [sentence.supported for sentence in checked.sentences] == [False] * 6 + [True] * 6
    assert checked.stand_in is None
