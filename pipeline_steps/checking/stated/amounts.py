"""Whether a document states an amount: the number, in that unit, at that rate, and in that part of a change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import isclose
from typing import NamedTuple

from pipeline_steps.text.quantities import Amount, Quantity, Role
from pipeline_steps.text.units import converted, family

_CONVERSION_SLACK = 0.04  # 10 km is 6 miles, but 18 months are not 2 years
_EXACT = 1e-9


class Bounds(NamedTuple):
    """What the truth may be, for the summary to be right."""

    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


class Statement(NamedTuple):
    value: float
    hours: float | None = None  # its rate
    role: Role | None = None
    below_zero: bool | None = None
    unit: str | None = None
    written: str = ""  # empty if it is only implied

    def fits(self, claim: Quantity) -> bool:
        """What either side leaves unsaid is no conflict."""
        same_rate = not (self.hours and claim.rate) or isclose(self.hours, claim.rate.hours, rel_tol=0.03)
        pairs = (self.role, claim.role), (self.below_zero, claim.below_zero)
        return same_rate and all(None in pair or pair[0] == pair[1] for pair in pairs)


class StatedAmounts:
    def __init__(self, quantities: Iterable[Quantity], implied: Iterable[Amount]) -> None:
        by_unit: dict[str | None, set[Statement]] = defaultdict(set)
        for quantity in quantities:
            for amount in quantity.readings:
                hours = quantity.rate.hours if quantity.rate else None
                facets = hours, quantity.role, quantity.below_zero
                by_unit[amount.unit].add(Statement(amount.value, *facets, amount.unit, quantity.text))
        for amount in implied:
            by_unit[amount.unit].add(Statement(amount.value))
        self.by_unit = {unit: _by_value(statements) for unit, statements in by_unit.items()}
        self.in_any_unit = _by_value(set().union(*by_unit.values()))

    def has_number(self, bounds: Bounds) -> bool:
        return any(_within(self.in_any_unit, bounds))

    def has(self, unit: str | None, bounds: Bounds) -> bool:
        return any(self._in_unit(unit, bounds))

    def matching(self, claim: Quantity, amount: Amount, bounds: Bounds) -> Iterator[Statement]:
        """The statements of this amount, whatever their rate and role."""
        if amount.unit is None:
            yield from _within(self.in_any_unit, bounds)
            return
        yield from self._in_unit(amount.unit, bounds)
        rivals = [unit for unit in self.by_unit if unit and unit != amount.unit and family(unit) == family(amount.unit)]
        # A number without a unit may have this one, unless the document gives that very number another.
        # Ages are mostly written without.
        exact = Bounds(amount.value, amount.value)
        if claim.is_age or not any(self.has(unit, exact) for unit in rivals):
            yield from self._in_unit(None, bounds)
        slack = min(claim.number.precision * amount.scale, _CONVERSION_SLACK * amount.value) + _EXACT * amount.value
        wider = min(bounds.low, amount.value - slack), max(bounds.high, amount.value + slack)
        for unit in rivals:
            low, high = (converted(value, amount.unit, unit) for value in wider)
            if low is not None and high is not None:
                yield from self._in_unit(unit, Bounds(low, high))

    def _in_unit(self, unit: str | None, bounds: Bounds) -> Iterator[Statement]:
        return _within(self.by_unit.get(unit, []), bounds)


def _by_value(statements: set[Statement]) -> list[Statement]:
    return sorted(statements, key=lambda statement: (statement.value, statement.written))


def _within(statements: list[Statement], bounds: Bounds) -> Iterator[Statement]:
    index = bisect_left(statements, bounds.low, key=lambda statement: statement.value)
    while index < len(statements) and statements[index].value <= bounds.high:
        yield statements[index]
        index += 1
