import random
import re

import pytest

from faithsum.checking import Checker, Pair
from pipeline_steps.checking.repair import without_failures
from pipeline_steps.checking.verdicts import CheckedSummary, Verdict

VERDICTS = {"+": "supported", "-": "unsupported", "!": "contradicted", "?": "no_claim"}


def repaired(marked):
    """In `marked`, {+a sentence} is supported, and so on."""
    summary, sentences = "", []
    for between, sign, text in re.findall(r"([^{]*)(?:\{(.)([^}]*)\})?", marked):
        start, summary = len(summary + between), summary + between + text
        if sign:
            sentences.append(Verdict(start, len(summary), text, 0.5, [], [], VERDICTS[sign]))
    return without_failures(summary, CheckedSummary(sentences))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{+A.} {-B.} {+C.}", "A. C."),
        ("{+A.} {-B.} {!C.}\r\n{-D.} {+E.}", "A.\r\nE."),
        ("{+A.}\n\n{-B.}\n\n{+C.}", "A.\n\nC."),
        ("- {-A, which is\n  wrapped.} {+B.}\n- {-C, which is\n  too.}\n- {+D.}", "- B.\n- D."),
        ("- {?**Cost:**} {-A.}\n- {?**Time:**} {+B.}", "- **Time:** B."),
        ("{?Summary:}\n# {?T}\n## {?X}\n- {-A.}\n\n## {?Y}\n- {+B.}\n\n{?Bye!}", "Summary:\n# T\n## Y\n- B.\n\nBye!"),
        ("{+A.}\n## {?X}\n### {?Y}\n{-B.}\n## {+C rose}", "A.\n## C rose"),
        ("- {?X:}\n  - {-A.}\n- {?Y:}\n  - {+B.}", "- Y:\n  - B."),
        ("| {?N} |\n|---|\n| {-A} |\n| {+B} |", "| N |\n|---|\n| B |"),
        ("{+A.}\n\n| {?N} |\n|---|\n| {-B} |\n\n{+C.}", "A.\n\nC."),
        ("{?Risks:}\n1. {-A.}\n\n{+B.}", "B."),
        ("# {?Risks}\n1. {-A.}\n\n{+B.}", "# Risks\n\nB."),
        ("{-A rose}\n===\n{+B.}", "B."),
        ("{+**A.} {-B.**} {+C.}", "**A.** C."),
        ("{-**A.} {+B.**}", "**B.**"),
        ("{+A.} {-**B.} {-C.**}", "A."),
        ("{?Summary:}\n{-A.}", ""),
        ("{?I cannot.}", ""),
    ],
)
def test_what_fails_goes_with_what_it_leaves_empty(marked, expected):
    assert repaired(marked) == expected


def test_every_supported_sentence_stays_in_order_and_no_failed_one():
    draw = random.Random(0)
    for _ in range(500):
        signs = draw.choices(list(VERDICTS), k=8)
        joints = draw.choices([" ", " ", "\n", "\n\n", "\n- ", "\n  - ", "\n# ", "\n## "], k=8)
        text = repaired("".join(f"{joints[n]}{{{sign}S{n}.}}" for n, sign in enumerate(signs)))
        left = [int(n) for n in re.findall(r"\d", text) if signs[int(n)] != "?"]
        assert left == [n for n, sign in enumerate(signs) if sign == "+"]
        assert not re.search(r"(?m)^[-# ]+$| $", text)


def test_a_sentence_that_leaned_on_a_removed_one_goes_too(monkeypatch):
    def verdict(found):
        is_false = "Bob" in found[0] or (found[0].startswith("He") and "Bob" not in found.string)
        return Verdict(*found.span(), found[0], 0.5, [], [], "unsupported" if is_false else "supported")

    def judge(_, pairs):
        return [CheckedSummary(list(map(verdict, re.finditer(r"\w[^.]*\.", pair.summary)))) for pair in pairs]

    monkeypatch.setattr(Checker, "check", judge)
    checker, pairs = Checker("", "auto"), [Pair([], "It rained."), Pair([], "Tom came. Bob won. He left.")]
    assert checker.repair(pairs, checker.check(pairs)) == ["It rained.", "Tom came."]
