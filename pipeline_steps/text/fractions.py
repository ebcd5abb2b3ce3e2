"""Reading proportions that are written in words: "a third of", "fell by half", "doubled", "one in five"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline_steps.text.numbers import find_numbers

_DENOMINATORS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_CHANGES = {"halv": 0.5, "doubl": 1, "tripl": 2, "trebl": 2, "quadrupl": 3}
_COUNT = r"one|two|three|four|five|six|seven|eight|nine|ten|[1-9]0?"
_FRACTION = re.compile(
    rf"\b(?:(?P<by>by (?:\w{{4,7}} (?:than )?)?)?(?P<fraction>(?:(?P<numerator>an?|{_COUNT})[ -]{{1,3}}|(?=half))"
    rf"(?P<denominator>{'|'.join(_DENOMINATORS)})(?P<plural>s)?)(?P<of>(?= of\b))?"
    rf"|(?P<verb>{'|'.join(_CHANGES)})(?:ed|ing)(?! down| up| as)"
    rf"|(?P<some>{_COUNT})[ -](?:in|out of)[ -](?:every )?(?P<all>{_COUNT}|100))\b",
    re.IGNORECASE | re.ASCII,
)
_NO_FRACTION_BEFORE = re.compile(r"(?:first|second|other|latter|last|and|the)[ -]\Z", re.IGNORECASE)
_NO_FRACTION_AFTER = re.compile(
    r"-|\s(?:of )?an?\b|\s(?:of )?(?:the year|point|percentage|\d)"
)  # "half-time", "half an hour"


class Fraction(NamedTuple):
    start: int
    end: int
    value: float
    is_change: bool  # "doubled" is a change by 1
    is_certain: bool  # "a third" may be an ordinal, and "one in 10" two numbers


def find_fractions(text: str) -> Iterator[Fraction]:
    for found in _FRACTION.finditer(text):
        if found["verb"]:
            yield Fraction(*found.span(), _CHANGES[found["verb"].lower()], is_change=True, is_certain=True)
        elif found["some"]:
            yield Fraction(*found.span(), _count(found["some"]) / _count(found["all"]), False, is_certain=False)
        else:
            start, end = found.span("fraction")
            value = _count(found["numerator"] or "a") / _DENOMINATORS[found["denominator"].lower()]
            is_certain = (
                value < 1
                and (found["of"] is not None or bool(found["by"] or found["plural"]))
                and not _NO_FRACTION_BEFORE.search(text, max(start - 8, 0), start)
                and not _NO_FRACTION_AFTER.match(text, end)
            )
            yield Fraction(start, end, value, bool(found["by"]), is_certain)


def _count(written: str) -> float:
    return next((number.value for number in find_numbers(written)), 1)
