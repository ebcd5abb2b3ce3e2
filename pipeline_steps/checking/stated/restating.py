"""Putting a claim's quantities into the document's own words.

An entailment model cannot tell that 5:30 pm is 17:30, or that 800 jobs are 500 and 300, and calls them contradictions.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from pipeline_steps.checking.stated.amounts import Bounds
from pipeline_steps.checking.stated.arithmetic import Working
from pipeline_steps.checking.stated.quantities import StatedQuantities, fraction_bounds
from pipeline_steps.text.dates import Date, find_dates, find_quarters, find_times
from pipeline_steps.text.fractions import find_fractions
from pipeline_steps.text.numbers import find_numbers, hedge_before
from pipeline_steps.text.quantities import Quantity, find_quantities
from pipeline_steps.text.rates import find_rates
from pipeline_steps.text.sentences import Span
from pipeline_steps.text.words import words

Edit = tuple[Span, str]

_LEAD_IN = re.compile(r"(?:\bby )?(?:\b(?:about|around|roughly|nearly|almost|approximately|more than|over) )?\Z")
_MID_SENTENCE_STOP = re.compile(r"(?<=\.m)\.(?! ?[A-Z]|$)")  # of "p.m."


class Restater:
    def __init__(self, stated: StatedQuantities) -> None:
        self.stated = stated

    def restated(self, text: str) -> str:
        """What the document lacks stays as it is."""
        taken = {offset for span in self.stated.lacking(text) for offset in range(*span)}
        edits = []
        for span, wording in (*self._phrases(text), *self._fractions(text), *self._quantities(text)):
            if taken.isdisjoint(range(*span)):
                taken.update(range(*span))
                edits.append((span, wording))
        pieces, end = [], 0
        for span, wording in sorted(edits):
            pieces += [text[end : span.start], wording]
            end = span.end
        restated = "".join([*pieces, text[end:]])
        return restated[0].upper() + restated[1:] if text[:1].isupper() else restated

    def _phrases(self, text: str) -> Iterator[Edit]:
        """One that stays is given too, so that its numbers are not restated one by one."""
        for span, meanings in _meanings(text):
            said = text[span.start : span.end]
            wordings = [wording for meaning in meanings for wording in self._wordings.get(meaning, ())]
            if not wordings or any(_is_alike(said, wording) for wording in wordings):
                yield span, said
            else:
                yield Span(span.start, span.end + bool(_MID_SENTENCE_STOP.match(text, span.end))), wordings[0]

    def _fractions(self, text: str) -> Iterator[Edit]:
        for claim in find_fractions(text):
            ratios = self.stated.ratios_for(claim, text) if claim.is_certain else []
            if ratio := next((one for one in ratios if fraction_bounds(claim, text).holds(one.value)), None):
                span, wording = _worked(ratio, Span(claim.start, claim.end), text)
                if text.endswith(("ed", "ing"), 0, claim.end):  # "halved"
                    span, wording = (
                        Span(claim.start, claim.end),
                        f"{'reduced' if claim.value < 1 else 'raised'} {wording}",
                    )
                yield span, wording

    def _quantities(self, text: str) -> Iterator[Edit]:
        for claim in find_quantities(text):
            below, above = hedge_before(text, claim.start)
            if below != above:  # what is more than 6 miles need not be more than 10 km
                continue
            amount, span = claim.readings[0], Span(claim.start, claim.end)
            matches = self.stated.amounts.matching(claim, amount, Bounds(amount.value, amount.value))
            if fitting := [match for match in matches if match.fits(claim)]:
                if all(match.written and _is_other_form(claim, match.unit, match.written) for match in fitting):
                    yield span, fitting[0].written
            elif working := self.stated.working_of(claim, text):
                yield _worked(working, span, text)

    @cached_property
    def _wordings(self) -> dict[Hashable, list[str]]:
        wordings: dict[Hashable, dict[str, None]] = defaultdict(dict)
        for span, meanings in _meanings(self.stated.document, is_source=True):
            for meaning in meanings:
                wordings[meaning][self.stated.document[span.start : span.end]] = None
        return {meaning: list(found) for meaning, found in wordings.items()}


def _meanings(text: str, is_source: bool = False) -> Iterator[tuple[Span, list[Hashable]]]:
    """Each date, time, quarter and rate, with keys that are equal for equal ones."""
    dates = list(find_dates(text))
    ends = Counter(date.start for date in dates)
    for date in dates:
        yield Span(date.start, date.end), _days(date, is_source) if ends[date.start] == 1 else []
    for time in find_times(text):
        yield Span(time.start, time.end), [("time", minute) for minute in sorted(time.readings)]
    for quarter in find_quarters(text):
        yield Span(quarter.start, quarter.end), [("quarter", quarter.number)]
    for rate in find_rates(text):
        if rate.counted:
            yield Span(rate.start, rate.end), [("rate", rate.hours)]


def _days(date: Date, is_source: bool) -> list[Hashable]:
    """A document's full date may stand for a claim's that has no year, but not the reverse."""
    return [*date.readings, *(day._replace(year=None) for day in date.readings if is_source)]


def _is_alike(said: str, wording: str) -> bool:
    """As "26 March" is to "March 26th", and to "26 March 2015"."""
    digits = [sorted(filter(str.isdigit, text)) for text in (said, wording)]
    return set(words(said)) <= set(words(wording)) or digits[0] == digits[1] != []


def _is_other_form(claim: Quantity, unit: str | None, written: str) -> bool:
    """Another unit or scale. Five for 5 is no trouble to a model."""
    own_unit = claim.readings[0].unit
    if own_unit and unit != own_unit:
        return unit is not None
    number = next(find_numbers(written))
    in_digits = number.text[0].isdigit() and claim.number.text[0].isdigit()
    return in_digits and (number.scale, number.short_scale) != (claim.number.scale, claim.number.short_scale)


def _worked(working: Working, claim: Span, text: str) -> Edit:
    first, second, *_ = operands = [operand.text for operand in working.operands]
    if working.kind == "sum":
        return claim, " and ".join(operands)
    lead_in = _LEAD_IN.search(text, max(claim.start - 20, 0), claim.start)
    span = Span(lead_in.start() if lead_in else claim.start, claim.end)
    if working.kind == "share":
        return span, f"{first} of {second}"
    return span, f"from {first}" if text.startswith(" to ", claim.end) else f"from {first} to {second}"
