"""What the terminal and the page both say about a checked summary."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pipeline_steps.checking.verdicts import THRESHOLD, CheckedSummary, Finding, Verdict
from pipeline_steps.text.markup import whole, without_markup
from pipeline_steps.text.words import counted


class Wording(NamedTuple):
    name: str
    evidence: str  # what the passages beside it are
    meaning: str


WORDING: dict[Finding, Wording] = {
    "supported": Wording("supported", "evidence", "The source says so."),
    "contradicted": Wording("contradicted", "source says", "The source says otherwise."),
    "unsupported": Wording("unsupported", "closest", "The source was not found to say so. It may still be true."),
    "no_claim": Wording("no claim", "", "A heading, a preamble or the like. It has no score, and does not count."),
}


def headline(checked: CheckedSummary) -> str:
    if not checked.claims:
        return "The summary claims nothing, so it does not pass."
    counts = Counter(claim.verdict for claim in checked.claims)
    contradicted = f", {counts['contradicted']:,} contradicted" if counts["contradicted"] else ""
    total = counted(len(checked.claims), "sentence")
    return f"{counts['supported']:,} of {total} supported{contradicted}.{_judged_by(checked.stand_in)}"


def tally(passed: int, total: int, stand_in: str | None) -> str:
    return f"{passed:,} of {total:,} {'summary' if total == 1 else 'summaries'} supported.{_judged_by(stand_in)}"


def _judged_by(stand_in: str | None) -> str:
    return f" Judged by a stand-in model ({stand_in})." if stand_in else ""


def shown_score(score: float) -> str:
    """A score that misses the threshold is never rounded up to it."""
    return f"{math.floor(score * 100) / 100 if score < THRESHOLD <= round(score, 2) else score:.2f}"


def marked_parts(sentence: Verdict) -> Iterator[tuple[str, bool]]:
    """The sentence without Markdown's marks, in pieces, each with whether it is an unsupported name or number."""
    plain = without_markup(whole(re.sub(r"\s", " ", sentence.text)))
    marked = {offset - sentence.start for one in sentence.unsupported for offset in range(one.start, one.end)}
    for is_marked, run in groupby(zip(plain.text, plain.offsets, strict=True), lambda placed: placed[1] in marked):
        yield "".join(character for character, _ in run), is_marked
