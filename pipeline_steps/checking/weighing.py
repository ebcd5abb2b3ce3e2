"""From what is known about a claim to its score and verdict."""

import math
from typing import NamedTuple

from pipeline_steps.checking.cases import Case
from pipeline_steps.checking.classifier import Reading
from pipeline_steps.checking.verdicts import THRESHOLD, Finding

_STRONG = 2.0  # log-odds of contradiction
_SHORT_CLAIM = 10  # words; about these the model is seldom wrong
_CERTAIN = 10.0  # log-odds beyond these say no more


class Signals(NamedTuple):
    support: float  # the model's log-odds
    contradiction: float
    novel_pairs: float  # a splice of two sentences shows here even when the model accepts it
    novel_run: float  # the logarithm of one more than the most content words in a row that the document lacks
    share_read: float  # the more of a document the model saw, the more its doubt means


# From `python -m benchmarks.faithfulness_fit`, for the default model.
WEIGHTS = Signals(support=0.22, contradiction=-0.16, novel_pairs=-0.95, novel_run=-0.68, share_read=-0.9)
BIAS = 1.83


class Hearing(NamedTuple):
    """A claim, and the model's readings of it."""

    case: Case
    in_context: Reading
    by_closest: Reading | None

    @property
    def reading(self) -> Reading:
        """A strong contradiction overrules, that of the context first. Otherwise the better support counts."""
        readings = [self.in_context, *([self.by_closest] if self.by_closest else [])]
        strong = (reading for reading in readings if reading.contradiction > _STRONG)
        return next(strong, max(readings, key=lambda reading: reading.support))

    @property
    def is_vetoed(self) -> bool:
        """No weight of other signals makes up for these."""
        is_doubted = self.reading.support < 0 and len(self.case.text.split()) <= _SHORT_CLAIM
        return bool(self.case.unsupported) or self.reading.contradiction > _STRONG or is_doubted

    @property
    def signals(self) -> Signals:
        support, contradiction = (max(-_CERTAIN, min(odds, _CERTAIN)) for odds in self.reading)
        case = self.case
        return Signals(support, contradiction, case.novel_pairs, math.log1p(case.novel_run), case.share_read)


def weigh(hearing: Hearing, is_fitted: bool) -> tuple[float, Finding]:
    """The score runs from 0 to 1, and reaches the threshold just when the claim is supported.

    The weights suit only the model that they were fitted to. Any other is taken at its word.
    """
    signals = hearing.signals
    fitted = BIAS + sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))
    score = 1 / (1 + math.exp(-(fitted if is_fitted else signals.support)))
    if hearing.is_vetoed:
        score *= THRESHOLD
    if score >= THRESHOLD:
        return score, "supported"
    return score, "contradicted" if signals.contradiction > 0 else "unsupported"
