"""Whether a document states a date, a time of day or a quarter."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from pipeline_steps.text.dates import MONTHS, Date, Quarter, Time, find_dates, find_quarters, find_times
from pipeline_steps.text.numbers import find_numbers

_NOON = 12 * 60
_NAMED_TIMES = {"noon": _NOON, "midday": _NOON, "midnight": 0}
# "at five", "until 9.30" and "from 0930": times only to a reader who expects one.
_BEFORE_TIME = re.compile(
    r"(?:\b(?:at|by|until|till|from|to|before|after|around|about|between|and) |\d ?[-–] ?)\Z", re.IGNORECASE
)
_AFTER_TIME = re.compile(r" ?(?:[-–] ?\d|(?:hours|hrs|h|[A-Z]{1,2}[SDM]?T|UTC)\b)")
_AFTER_MONTH = tuple(f"{month.title()} " for month in MONTHS)


class StatedCalendar:
    """Each kind is read when a summary first has one."""

    def __init__(self, document: str) -> None:
        self.document = document

    @cached_property
    def dates(self) -> list[Date]:
        return list(find_dates(self.document))

    @cached_property
    def times(self) -> set[int]:
        named = {_NAMED_TIMES[word] for word in re.findall(r"\b(?:noon|midday|midnight)\b", self.document.lower())}
        return named.union(*(time.readings for time in find_times(self.document)))

    @cached_property
    def quarters(self) -> set[int]:
        return {quarter.number for quarter in find_quarters(self.document)}

    def states_date(self, date: Date) -> bool:
        for year, month, day in date.readings:
            years = self._years_of.get((month, day)) or ({None} if day in self._lone_days else set())
            if years and (year is None or year in years or (None in years and year in self._years)):
                return True
        return False

    def states_time(self, time: Time) -> bool:
        if not self.times.isdisjoint(time.readings):
            return True
        face = min(time.readings) % _NOON
        return self.times.isdisjoint({face, face + _NOON}) and face in self._possible_times

    def states_quarter(self, quarter: Quarter) -> bool:
        return quarter.number in self.quarters

    def numbers(self) -> Iterator[int]:
        """Those of its dates and times that may be written otherwise: the 5 of 17:00, the 2021 of 3/4/21."""
        yield from (time // 60 % 12 or 12 for time in self.times)
        yield from (day.year for date in self.dates for day in date.readings if day.year)

    @cached_property
    def _years_of(self) -> dict[tuple[int, int], set[int | None]]:
        years = defaultdict(set)
        for date in self.dates:
            for year, month, day in date.readings:
                years[month, day].add(year)
        return years

    @cached_property
    def _years(self) -> set[int]:
        return {*map(int, re.findall(r"(?<!\d)\d{4}(?!\d)", self.document)), *self.numbers()}

    @cached_property
    def _lone_days(self) -> set[float]:
        """As in "the 17th", which may be of any month, and in a transcript's "March three"."""
        in_dates = {position for date in self.dates for position in range(date.start, date.end)}
        return {
            number.value
            for number in find_numbers(self.document)
            if number.start not in in_dates
            and (number.is_ordinal or self.document.endswith(_AFTER_MONTH, 0, number.start))
        }

    @cached_property
    def _possible_times(self) -> set[int]:
        """On a twelve-hour clock."""
        in_times = {time.start for time in find_times(self.document)}
        faces = set()
        for number in find_numbers(self.document):
            if (
                number.start not in in_times
                and number.value <= 2400
                and (
                    _BEFORE_TIME.search(self.document, max(number.start - 9, 0), number.start)
                    or _AFTER_TIME.match(self.document, number.end)
                )
            ):
                hour, minute = divmod(round(number.value * (100 if number.value <= 24 else 1)), 100)
                faces.add((hour * 60 + minute) % _NOON)
        return faces
