"""From what is known about a claim to its verdict and its score.

The verdict is half of the score. The other half grades it, so that systems and candidates can be ranked.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pipeline_steps.checking.cases import Case
from pipeline_steps.checking.classifier import Reading
from pipeline_steps.checking.verdicts import Finding

CLOSE_ENOUGH = 0.25  # a text with no greater share of new word pairs is close to its document
_STRONG_CONTRADICTION = 2.0  # log-odds
_STRONG_SUPPORT = 2.0
_SHORT_CLAIM = 10  # words; about these the model is seldom wrong


class VerdictSignals(NamedTuple):
    support: float  # the model's log-odds
    contradiction: float
    novel_pairs: float  # a splice of two sentences shows here even when the model accepts it
    novel_run: float  # on a logarithmic scale
    share_read: float  # the more of a document the model saw, the more its doubt means


class GradeSignals(NamedTuple):
    spliced_support: float  # by its sources alone, which is too trusting for a verdict but ranks claims well
    best_support: float
    novel_pairs: float
    unsupported_name: float
    unsupported_number: float


# Two logistic models for the default entailment model, from `python -m benchmarks.faithfulness_fit`.
VERDICT_WEIGHTS = VerdictSignals(support=0.22, contradiction=-0.16, novel_pairs=-0.95, novel_run=-0.68, share_read=-0.9)
VERDICT_BIAS = 1.73
GRADE_WEIGHTS = GradeSignals(
    spliced_support=0.07, best_support=0.13, novel_pairs=-1.71, unsupported_name=-0.74, unsupported_number=-1.56
)
GRADE_BIAS = 1.57


class Hearing(NamedTuple):
    """A claim, and the model's readings of it."""

    case: Case
    in_context: Reading
    by_closest: Reading | None
    by_spliced: Reading | None = None  # a verdict can do without it

    @property
    def reading(self) -> Reading:
        """A strong contradiction overrules, that of the context first. Otherwise the better support counts."""
        readings = [self.in_context, *([self.by_closest] if self.by_closest else [])]
        strong = (reading for reading in readings if reading.contradiction > _STRONG_CONTRADICTION)
        return next(strong, max(readings, key=lambda reading: reading.support))

    @property
    def is_vetoed(self) -> bool:
        """No weight of other signals makes up for these."""
        is_doubted = self.reading.support < 0 and len(self.case.text.split()) <= _SHORT_CLAIM
        return bool(self.case.unsupported) or self.reading.contradiction > _STRONG_CONTRADICTION or is_doubted

    @property
    def verdict_signals(self) -> VerdictSignals:
        case = self.case
        return VerdictSignals(*self.reading, case.novel_pairs, math.log1p(case.novel_run), case.share_read)

    @property
    def grade_signals(self) -> GradeSignals:
        kinds, spliced = {mention.kind for mention in self.case.unsupported}, (self.by_spliced or self.reading).support
        lacking = "name" in kinds, "number" in kinds
        return GradeSignals(spliced, max(spliced, self.reading.support), self.case.novel_pairs, *lacking)


def weigh(hearing: Hearing, is_fitted: bool) -> tuple[float, Finding]:
    """The score runs from 0 to 1, and is at least 0.5 just when the claim is supported.

    A model that the weights were not fitted to is taken at its word.
    """
    reading = hearing.reading
    odds = _odds(hearing.verdict_signals, VERDICT_WEIGHTS, VERDICT_BIAS) if is_fitted else reading.support
    grade = (1 + math.tanh(_odds(hearing.grade_signals, GRADE_WEIGHTS, GRADE_BIAS) / 2)) / 2
    if odds > 0 and not hearing.is_vetoed:
        return (1 + grade) / 2, "supported"
    return grade / 2, "contradicted" if reading.contradiction > 0 else "unsupported"


def is_safe_to_write(hearing: Hearing, is_fitted: bool) -> bool:
    """A verdict gives a loose paraphrase the benefit of the doubt. A writer need not, since it can quote instead."""
    is_sure = hearing.case.novel_pairs <= CLOSE_ENOUGH or hearing.reading.support > _STRONG_SUPPORT
    return is_sure and weigh(hearing, is_fitted)[1] == "supported"


def _odds(signals: Sequence[float], weights: Sequence[float], bias: float) -> float:
    return bias + sum(weight * signal for weight, signal in zip(weights, signals, strict=True))
