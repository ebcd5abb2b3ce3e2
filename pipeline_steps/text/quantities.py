"""Reading a number with what stands around it: its unit, its rate, and its part in a change."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from pipeline_steps.text.function_words import FUNCTION_WORDS
from pipeline_steps.text.numbers import Number, find_numbers
from pipeline_steps.text.rates import Rate, rate_after
from pipeline_steps.text.units import currencies_before, family, units_after

Role = Literal["by", "from", "to"]

_CHANGE = (
    r"r[io]se[ns]?|rising|f[ae]ll(?:s|en|ing)?|gr[eo]w(?:s|n|th|ing)?|shr[aiu]nks?|cut(?:s|ting)?|dropp?(?:s|ed|ing)?|"
    r"(?:increas|decreas|declin|reduc|rais|improv|surg|plung|tumbl|halv|doubl|hik|eas|accelerat|revis)(?:e[sd]?|ing|tion)|"
    r"(?:climb|jump|lower|soar|slump|boost|slash|expand|narrow|widen|slow|gain|plummet)(?:s|ed|ing)?|"
    r"slid|slipped|dipped|sank|trimmed"
)
_SAME_SENTENCE = r"(?:(?![.;!?]\s)[^\n])"
_OWN_PREPOSITION = "up|compared|relative|due|thanks|close|equal|equivalent|led|leading|amounting"  # "compared to 5%"
_NOT_A_TARGET = "".join(rf"(?<!\b{word})" for word in _OWN_PREPOSITION.split("|"))
_HEDGED = r"(?:(?:about|around|nearly|almost|roughly|approximately|over|more than|some|just) )?\Z"
_ROLE = re.compile(
    rf"\b(?:{_CHANGE}|up(?! to)|down)\b{_SAME_SENTENCE}*?{_NOT_A_TARGET} (?P<role>by|from|to) {_HEDGED}"
    rf"|\b(?:{_CHANGE}|up|down) {_HEDGED}|\b(?:increase|decrease|rise|drop|decline|reduction) of {_HEDGED}",
    re.IGNORECASE | re.ASCII,
)
_ROLE_REACH = 100
_CHANGE_AFTER = re.compile(r" (?:increase|decrease|rise|fall|drop|decline|reduction|growth|jump)\b")
_RANGE = re.compile(r" ?[-–—] ?|[ -](?:to|or|and)[ -]")
_SHORT_YEAR = re.compile(r"(?:\bFY ?|\bfiscal (?:year )?|(?<!\w)['’])\Z", re.IGNORECASE)
_NEXT_WORD = re.compile(r"[ -]([^\W\d_]{1,30})\b")
_MINUS = re.compile(r"(?:(?<![^\s(])[-–]|minus )\Z", re.IGNORECASE)
_AGE = re.compile(r"[ -]{1,3}olds?\b| of age\b")


class Amount(NamedTuple):
    value: float
    unit: str | None
    scale: float = 1


@dataclass
class Quantity:
    number: Number
    start: int  # with the currency
    end: int  # with the unit
    text: str
    readings: list[Amount]  # the likeliest first
    noun: str = ""  # what it counts, if it has no unit
    rate: Rate | None = None
    role: Role | None = None  # in "fell by 2 from 5 to 3"
    is_age: bool = False
    below_zero: bool | None = None  # known only of temperatures: a loss of 3% is also written -3%

    @property
    def value(self) -> float:
        return self.readings[0].value

    @property
    def measure(self) -> str:
        """Two quantities can be added or compared if they share this, and it is not empty."""
        return self.readings[0].unit or self.noun


def find_quantities(text: str) -> list[Quantity]:
    quantities = [_read(text, number) for number in find_numbers(text)]
    for first, second in pairwise(quantities):
        if _RANGE.fullmatch(text, first.end, second.start) and not first.number.is_year:
            _share_range(first, second, text[first.end : second.start])
    return quantities


def _read(text: str, number: Number) -> Quantity:
    units, start = currencies_before(text, number.start)
    end = number.end
    if number.is_ordinal or (number.is_year and not units_after(text, end)[0]):
        return Quantity(number, start, end, text[start:end], [Amount(number.value, units[0] if units else None)])
    if not units:
        units, end = units_after(text, end)
    readings = [Amount(number.value, unit, number.scale) for unit in units or (None,)]
    if number.short_scale and not units:
        readings.append(Amount(number.unscaled, "meter" if number.short_scale == "m" else None))
    if len(number.text) == 2 and _SHORT_YEAR.search(text, max(start - 13, 0), start):
        readings += [Amount(century + number.value, None) for century in (1900, 2000)]
    following = _NEXT_WORD.match(text, end)
    noun = following[1].lower() if following and following[1].lower() not in FUNCTION_WORDS else ""
    role = _role(text, start, end) if units or noun == "" or _has_preposition(text, start) else None
    quantity = Quantity(number, start, end, text[start:end], readings, noun, rate_after(text, end), role)
    quantity.is_age = bool(_AGE.match(text, end))
    if units and family(units[0]) == "temperature":
        quantity.below_zero = bool(_MINUS.search(text, max(start - 7, 0), start)) or text.startswith(" below", end)
    return quantity


def _has_preposition(text: str, start: int) -> bool:
    """Without one, the number in "cut 500 jobs" is an object, not a change."""
    return text.endswith((" by ", " from ", " to "), 0, start)


def _role(text: str, start: int, end: int) -> Role | None:
    if _CHANGE_AFTER.match(text, end):
        return "by"
    found = _ROLE.search(text, max(start - _ROLE_REACH, 0), start)
    if not found:
        return None
    roles: dict[str, Role] = {"from": "from", "to": "to"}
    return roles.get((found["role"] or "").lower(), "by")


def _share_range(first: Quantity, second: Quantity, joint: str) -> None:
    """In "$1.25-1.3 billion", each end lends the other what it lacks."""
    low, high = first.readings[0], second.readings[0]
    if "and" in joint and (low.unit or first.number.unscaled >= second.number.unscaled) and high.scale == 1:
        return
    if low.unit and not high.unit and first.start < first.number.start and not second.number.is_year:
        second.readings = [Amount(high.value, low.unit, high.scale), *([high] if second.noun else [])]
    if high.unit and not low.unit and second.start == second.number.start and not first.number.is_ordinal:
        first.readings = [Amount(low.value, other.unit, low.scale) for other in second.readings]
        first.readings += [low] if "and" in joint else []
        first.is_age = second.is_age
    if low.scale == 1 and high.scale > 1:
        scaled = [Amount(round(one.value * high.scale, 9), one.unit, high.scale) for one in first.readings]
        is_sure = first.number.unscaled < second.number.unscaled and joint.strip() in "-–—"
        first.readings = scaled if is_sure else [*scaled, *first.readings]
    if first.role != "from" and second.role == "to" and (not low.unit or low.unit == high.unit):
        first.role = second.role = None  # "rose 5 to 10%" may be a range or a change
    first.noun, first.rate = first.noun or second.noun, first.rate or second.rate
