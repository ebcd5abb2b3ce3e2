"""How often something happens: "a year", "twice daily", "every 48 hours", "q48h"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.numbers import find_numbers
from pipeline_steps.text.words import words

_HOURS = {"second": 1 / 3600, "sec": 1 / 3600, "minute": 1 / 60, "min": 1 / 60, "hour": 1, "hr": 1, "h": 1, "day": 24,
          "d": 24, "night": 24, "week": 168, "wk": 168, "month": 730.5, "mo": 730.5, "quarter": 2191.5, "year": 8766,
          "yr": 8766, "annum": 8766}  # fmt: skip
_ADVERBS = {"hourly": 1, "daily": 24, "nightly": 24, "weekly": 168, "monthly": 730.5, "quarterly": 2191.5,
            "yearly": 8766, "annually": 8766}  # fmt: skip
_PRESCRIBED = {"qd": 24, "qhs": 24, "qod": 48, "bid": 12, "tid": 8, "tds": 8, "qid": 6, "qds": 6}
_TIMES = {"once": 1, "twice": 2, "other": 2}
_COUNT = r"\d{1,3}|one|two|three|four|five|six|seven|eight|ten|twelve"
_PERIOD = "|".join(_HOURS)
_RATE = re.compile(
    rf"(?:\b(?:(?P<times>once|twice)|(?P<count>{_COUNT})(?: times| ?x))[ -])?"
    rf"(?:(?:\b(?:an?|per|each|every)[ -]|/)(?P<one>{_PERIOD})|\b(?P<adverb>{'|'.join(_ADVERBS)}))\b"
    r"(?![ -](?:ago|earlier|later|before|after|prior|and a half)\b)"
    rf"|\b(?:every |q ?)(?P<many>{_COUNT}|other) ?(?P<period>{_PERIOD})s?\b"
    r"|\b(?P<prescribed>qd|qhs|qod|(?-i:BID)|(?<=mg )bid|(?<=po )bid|tid|tds|qid|qds|[btq]\.i\.d)\b",
    re.IGNORECASE | re.ASCII,
)
_REACH = 45  # characters from an amount to the end of its rate
_GAP = re.compile(r"[ -]?(?:[A-Za-z]+ ){0,3}")


class Rate(NamedTuple):
    start: int
    end: int
    hours: float  # from one time to the next
    counted: bool  # it has a number of its own, unlike "a year"


def find_rates(text: str) -> Iterator[Rate]:
    return map(_rate, _RATE.finditer(text))


def rate_after(text: str, position: int) -> Rate | None:
    """The rate of the amount that ends at `position`, as in "750 mg by mouth twice daily"."""
    found = _RATE.search(text, position, position + 2 * _REACH)
    if not found or found.end() > position + _REACH or not _GAP.fullmatch(text, position, found.start()):
        return None
    between = words(text[position : found.start()].replace("by mouth", ""))
    return _rate(found) if FUNCTION_WORDS.isdisjoint(between) else None


def _rate(found: re.Match[str]) -> Rate:
    part = {name: written.lower() for name, written in found.groupdict().items() if written}
    if "prescribed" in part:
        return Rate(*found.span(), _PRESCRIBED[part["prescribed"].replace(".", "")], counted=True)
    if "many" in part:
        return Rate(*found.span(), _count(part["many"]) * _HOURS[part["period"]], counted=True)
    hours = _HOURS[part["one"]] if "one" in part else _ADVERBS[part["adverb"]]
    times = _count(part.get("times") or part.get("count") or "1") or 1
    return Rate(*found.span(), hours / times, counted=times > 1)


def _count(written: str) -> float:
    return _TIMES.get(written) or next(find_numbers(written)).value
