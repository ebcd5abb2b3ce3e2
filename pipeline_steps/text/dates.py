"""Reading dates, times of day and quarters of a year, however they are written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from pipeline_steps.text.numbers import find_numbers

# Not `calendar`'s, which follow the locale.
MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
          "november", "december")  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_MONTH_NUMBERS = {month[:3]: number for number, month in enumerate(MONTHS, 1)}
_MONTH = rf"(?:{'|'.join(MONTHS)}|(?:{'|'.join(_MONTH_NUMBERS)}|sept)\b(?:\.(?= ?\d))?)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_TH = r"(?:st|nd|rd|th)"
_YEAR = r"(?:1[5-9]|2[01])\d\d"
_ENDS = r"(?![^\W_]|[.,:]\d|%)"
_THROUGH = r"(?: ?[-–] ?| (?:to|and|or|through|until) )"
_DATE = re.compile(
    rf"\b(?:(?P<month>{_MONTH}) ?(?:the )?(?P<day>{_DAY}){_TH}?{_ENDS}(?:{_THROUGH}(?P<last>{_DAY}){_TH}?{_ENDS}"
    rf"(?! {_MONTH}))?|(?<![.,:]\d)(?<!\d[.,:])(?:(?P<first>{_DAY}){_TH}?{_THROUGH})?(?P<day2>{_DAY}){_TH}?"
    rf"(?: of |[ -])(?P<month2>{_MONTH})(?![^\W_])(?-i:(?<!\d may)))(?:(?: ?, | |-)(?P<year>{_YEAR}){_ENDS})?"
    rf"|(?<![\w./-])(?P<numeric>{_YEAR}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?/\d\d?/\d\d)(?![\d/]|\.\d)"
    r"|(?<![\w./-])(?!24/7|[123]/[234]\b)(?P<short>\d\d?/\d\d?)(?![\w/]|\.\d)",
    re.IGNORECASE | re.ASCII,
)
_HOUR_WORD = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HALF_DAY = r"[ap]\.? ?m\b|in the (?:morning|afternoon|evening)|o['’]clock(?: in the (?:morning|afternoon|evening))?"
_TIME = re.compile(
    r"(?<![\d.,:$£€])(?P<hour>2[0-4]|[01]?\d)"
    rf"(?::(?P<minute>[0-5]\d)(?::[0-5]\d)?(?!\d)|(?:\.|[.:] )?(?P<minute2>[0-5]\d)(?= ?(?:{_HALF_DAY}))"
    rf"|(?= ?(?:[ap]\.? ?m\b|o['’]clock)))(?: ?(?P<half>{_HALF_DAY}))?"
    rf"|\b(?P<word>{_HOUR_WORD}) (?P<half2>(?!in)(?:{_HALF_DAY}))"
    rf"|\b(?P<offset>half past|quarter past|quarter to) (?P<word2>{_HOUR_WORD}|1[0-2]|[1-9])\b",
    re.IGNORECASE | re.ASCII,
)
_OFFSETS = {"half past": 30, "quarter past": 15, "quarter to": -15}
_NOON = 12 * 60
_NTH = "first|second|third|fourth|1st|2nd|3rd|4th"
_QUARTER = re.compile(
    rf"\b(?:q(?P<after>[1-4])(?![^\W_]| ?h(?:rs?|ours?)?\b)|(?P<before>[1-4])q(?![a-z])"
    rf"|(?P<nth>{_NTH})(?:(?: ?- ?| )(?:fiscal )?quarter\b(?![ -]{{1,3}}final)"
    rf"|(?=-? (?:and|or) (?:{_NTH})[ -]quarter)))",
    re.IGNORECASE | re.ASCII,
)


class Day(NamedTuple):
    year: int | None
    month: int
    day: int

    def names(self) -> list[str]:
        """Its month and, if that can be known, its day of the week."""
        with suppress(ValueError):
            return [MONTHS[self.month - 1], WEEKDAYS[date(self.year or 0, self.month, self.day).weekday()]]
        return [MONTHS[self.month - 1]]


class Date(NamedTuple):
    start: int
    end: int
    readings: list[Day]  # 3/4/2021 has two
    is_certain: bool = True  # 5/14 may be a score


class Time(NamedTuple):
    start: int
    end: int
    readings: set[int]  # in minutes after midnight; a plain 5:30 has two


class Quarter(NamedTuple):
    start: int
    end: int
    number: int


def find_dates(text: str) -> Iterator[Date]:
    """Each end of "March 3-5" is a date of its own, with the same span."""
    for found in _DATE.finditer(text):
        if written := found["numeric"] or found["short"]:
            if readings := _numeric_days(written):
                yield Date(*found.span(), readings, is_certain=not found["short"])
            continue
        month = _MONTH_NUMBERS[(found["month"] or found["month2"])[:3].lower()]
        year = int(found["year"]) if found["year"] else None
        for day in filter(None, found.group("first", "day", "day2", "last")):
            yield Date(*found.span(), [Day(year, month, int(day))])


def _numeric_days(written: str) -> list[Day]:
    a, b, *rest = map(int, re.split("[-/.]", written))
    years: list[int | None] = [year for c in rest for year in ([c] if c > 99 else [2000 + c, 1900 + c])]
    days = (
        [Day(a, b, *rest)] if a > 99 else [Day(year, *order) for year in years or [None] for order in ((a, b), (b, a))]
    )
    return [day for day in days if 1 <= day.month <= 12 and 1 <= day.day <= 31]


def find_times(text: str) -> Iterator[Time]:
    for found in _TIME.finditer(text):
        written = found["hour"] or found["word"] or found["word2"]
        hour = int(next(find_numbers(written)).value)
        minute = int(found["minute"] or found["minute2"] or 0) + _OFFSETS.get((found["offset"] or "").lower(), 0)
        half = (found["half"] or found["half2"] or "").lower()
        early = (hour * 60 + minute) % _NOON
        if hour > 12 or (written.startswith("0") and not half):
            readings = {(hour * 60 + minute) % (2 * _NOON)}
        elif half.startswith("a") or half.endswith("morning"):
            readings = {early}
        elif half.startswith("p") or half.endswith(("afternoon", "evening")):
            readings = {early + _NOON}
        else:
            readings = {early, early + _NOON}
        yield Time(*found.span(), readings)


def find_quarters(text: str) -> Iterator[Quarter]:
    for found in _QUARTER.finditer(text):
        yield Quarter(*found.span(), int(next(find_numbers(found["after"] or found["before"] or found["nth"])).value))
