"""Finding the numbers, amounts, dates and times in a text that a document does not bear out."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from pipeline_steps.checking.stated.amounts import Bounds, StatedAmounts
from pipeline_steps.checking.stated.arithmetic import Arithmetic, Working, clause_around, lists_of
from pipeline_steps.checking.stated.calendar import StatedCalendar
from pipeline_steps.checking.stated.implied import implied_amounts
from pipeline_steps.text.dates import find_dates, find_quarters, find_times
from pipeline_steps.text.fractions import Fraction, find_fractions
from pipeline_steps.text.numbers import hedge_before
from pipeline_steps.text.quantities import Amount, Quantity, find_quantities
from pipeline_steps.text.rates import find_rates
from pipeline_steps.text.sentences import Span

# Alone, these are more often pronouns, adverbs or units than counts.
_VAGUE = {"one", "first", "second", "00"}
_BEFORE_VAGUE = ("multi-", "multi - ", "degrees below ")
_FRACTION_SLACK = 0.1  # 31% is a third
_DETOKENIZED = re.compile(r"(?<=\d[.,]) (?=\d)")  # 3.5 as "3. 5"
_WRAPPED = re.compile(r"\n(?=[a-z])|(?<=[a-z,])\n(?=\d)")


class StatedQuantities:
    """The document is read only as far as a text's claims need."""

    def __init__(self, document: str) -> None:
        self.document = _WRAPPED.sub(" ", document)
        self.calendar = StatedCalendar(self.document)

    def lacking(self, text: str) -> list[Span]:
        """Where `text` has a quantity that the document does not state, even rounded as `text` says."""
        text = _WRAPPED.sub(" ", text)
        phrases = list(self._judged_phrases(text))
        judged = {offset for span, _ in phrases for offset in range(*span)}
        quantities = [one for one in find_quantities(text) if one.number.start not in judged]
        lacking = [span for span, stated in phrases if not stated]
        lacking += filter(None, (self._fault(quantity, text) for quantity in quantities))
        for group in lists_of(text, quantities):
            for pair in combinations(group, 2):
                if self._arithmetic.are_swapped(*pair, text):
                    lacking += (Span(one.start, one.end) for one in pair)
        return list(_joined(lacking))

    def _judged_phrases(self, text: str) -> Iterator[tuple[Span, bool]]:
        """The phrases that are stated or not as a whole. The numbers of any other are judged one by one."""
        for date in find_dates(text):
            if (is_stated := self.calendar.states_date(date)) or date.is_certain:
                yield Span(date.start, date.end), is_stated
        for time in find_times(text):
            yield Span(time.start, time.end), self.calendar.states_time(time)
        for quarter in find_quarters(text):
            if self.calendar.quarters:
                yield Span(quarter.start, quarter.end), self.calendar.states_quarter(quarter)
        for rate in find_rates(text):
            if rate.counted and (rate.hours in self._rates or any(self._rates.values())):
                yield Span(rate.start, rate.end), rate.hours in self._rates
        for fraction in find_fractions(text):
            if (stated := self._states_fraction(fraction, text)) is not None:
                yield Span(fraction.start, fraction.end), stated

    def _fault(self, claim: Quantity, text: str) -> Span | None:
        """The number if the document lacks it, or the whole quantity if the document has the number otherwise."""
        number = claim.number
        if number.text.lower() in _VAGUE or text.endswith(_BEFORE_VAGUE, 0, number.start):
            return None
        bounded = [(amount, _bounds(claim, amount, text)) for amount in claim.readings]
        matches = (match for amount, bounds in bounded for match in self.amounts.matching(claim, amount, bounds))
        if any(match.fits(claim) for match in matches) or self.working_of(claim, text):
            return None
        if any(self.amounts.has_number(bounds) for _, bounds in bounded):
            return Span(claim.start, claim.rate.end if claim.rate else claim.end)
        return Span(number.start, number.end)

    def working_of(self, claim: Quantity, text: str) -> Working | None:
        """How the claim follows from the document's quantities, if it does."""
        if not claim.measure:
            return None
        if total := self._arithmetic.total(claim):
            return total
        clause, bounds = clause_around(text, claim.start, claim.end), _bounds(claim, claim.readings[0], text)
        for difference in self._arithmetic.differences(clause, claim.measure) if claim.role == "by" else ():
            if bounds.holds(difference.value):
                return difference
        for ratio in self._arithmetic.ratios(clause, claim.role == "by") if claim.measure == "per_cent" else ():
            if bounds.holds(100 * ratio.value) or abs(100 * ratio.value - claim.value) <= claim.number.precision:
                return ratio
        return None

    def ratios_for(self, claim: Fraction, text: str) -> list[Working]:
        """Those that the claim may be about, whether or not it gets them right."""
        return self._arithmetic.ratios(clause_around(text, claim.start, claim.end), claim.is_change)

    def _states_fraction(self, claim: Fraction, text: str) -> bool | None:
        """None if the document has nothing to go by."""
        bounds = fraction_bounds(claim, text)
        if any(map(bounds.holds, self._fractions)):
            return True
        if not claim.is_certain:
            return None
        ratios = [ratio.value for ratio in self.ratios_for(claim, text)]
        if any(map(bounds.holds, ratios)) or self.amounts.has("per_cent", Bounds(100 * bounds.low, 100 * bounds.high)):
            return True
        return False if ratios else None

    @cached_property
    def _quantities(self) -> list[Quantity]:
        return find_quantities(self.document)

    @cached_property
    def amounts(self) -> StatedAmounts:
        rejoined = _DETOKENIZED.sub("", self.document)
        quantities = self._quantities + (find_quantities(rejoined) if rejoined != self.document else [])
        implied = [
            *implied_amounts(self.document, quantities),
            *(Amount(number, None) for number in self.calendar.numbers()),
            *(Amount(round(100 * value, digits), "per_cent") for value in self._fractions for digits in (0, 1)),
        ]
        return StatedAmounts(quantities, implied)

    @cached_property
    def _fractions(self) -> set[float]:
        return {fraction.value for fraction in find_fractions(self.document)}

    @cached_property
    def _rates(self) -> dict[float, bool]:
        """By their hours, whether any is counted."""
        return dict(sorted((rate.hours, rate.counted) for rate in find_rates(self.document)))

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self.document, self._quantities)


def fraction_bounds(claim: Fraction, text: str) -> Bounds:
    below, above = hedge_before(text, claim.start)
    return Bounds(claim.value * (1 - _FRACTION_SLACK - below), claim.value * (1 + _FRACTION_SLACK + above))


def _bounds(claim: Quantity, amount: Amount, text: str) -> Bounds:
    """Anything within 50,000 of it may be called "1.2 million", and more after a word such as "about"."""
    rounding = claim.number.precision * amount.scale if amount.scale > 100 else 0
    below, above = (0, 0) if claim.number.is_year else hedge_before(text, claim.start)
    return Bounds(amount.value * (1 - below) - rounding, amount.value * (1 + above) + rounding)


def _joined(spans: list[Span]) -> Iterator[Span]:
    """In order, with those that overlap as one."""
    current = None
    for span in sorted(spans):
        if current and span.start < current.end:
            current = Span(current.start, max(current.end, span.end))
            continue
        if current:
            yield current
        current = span
    if current:
        yield current
