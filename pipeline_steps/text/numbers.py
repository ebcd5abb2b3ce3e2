"""Reading numbers, in digits or in English words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: value for value, word in enumerate(_SMALL.split())}
_CARDINALS |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_ORDINALS |= {re.sub("y$", "ie", word) + "th": value for word, value in _CARDINALS.items() if value > 3}
_WORDS = _CARDINALS | _ORDINALS
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9,
           "trillion": 1e12}  # fmt: skip
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "mln": 1e6, "b": 1e9, "bn": 1e9, "bln": 1e9, "tn": 1e12}
SCALES = _SCALES | _SHORT_SCALES
_PARTS = {"half": 0.5, "1/2": 0.5, "½": 0.5, "1/4": 0.25, "¼": 0.25, "3/4": 0.75, "¾": 0.75}

_WORD, _SCALE = "|".join(_WORDS), "|".join(_SCALES)
_NUMBER = re.compile(
    r"(?:(?<!\d)(?P<digits>\d{1,3}(?:,\d{3}|, 0\d\d){1,6}(?!\d)|\d{1,30}|(?<![^\s$(])(?=\.\d))"
    r"(?P<decimals>\.\d{1,30})?"
    rf"|\b(?=[bcdefhlmnostz])(?P<halved>half[ -]a[ -](?={_SCALE}))?(?P<words>(?:{_WORD}|{_SCALE})\b(?:"
    rf"(?<=ty)[ -](?:{'|'.join(word for word, value in _WORDS.items() if 0 < value < 10)})\b"
    rf"|[ -](?:{_SCALE})\b|(?:(?<=hundred)|(?<=thousand))(?: and)?[ -](?:{_WORD})\b){{0,12}}))"
    r"(?P<part>[ -]and(?:[ -]a)?[ -]half\b|[ -](?:1/2|[13]/4)(?![\d/])| ?[½¼¾])?"
    rf"(?:[ -]?(?P<scale>{_SCALE})\b|(?<=\d) ?(?!(?-i:mm))(?P<short>{'|'.join(_SHORT_SCALES)})\b(?!\.[a-z]\.))?",
    re.IGNORECASE | re.ASCII,
)
_HEDGE = re.compile(
    r"(?:\b(?:(?P<above>more than|over|at least|above|upwards of|exceed\w{0,3})|(?P<below>nearly|almost|under|"
    r"less than|fewer than|up to)|about|around|roughly|some|approximately|approx\.?|estimated|close to) |[~≈])"
    r"\W{0,2}$",
    re.IGNORECASE,
)
_HEDGE_SLACK = 0.15
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b")
_YEAR = re.compile(r"(19|20)\d\d")


class Number(NamedTuple):
    start: int
    end: int
    text: str
    unscaled: float
    scale: float
    short_scale: str  # "5m" may be five metres
    precision: float  # half of the last digit's place, before the scale
    is_ordinal: bool

    @property
    def value(self) -> float:
        return round(self.unscaled * self.scale, 9)

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text))


def find_numbers(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        decimals, short = found["decimals"] or "", (found["short"] or "").lower()
        if found["words"]:
            value = _spelled(found["words"].lower()) / (2 if found["halved"] else 1)
        else:
            value = float(re.sub("[, ]", "", found["digits"]) + decimals)
        value += _PARTS[re.split("[ -]", found["part"].lower())[-1]] if found["part"] else 0
        scale = SCALES.get((found["scale"] or short).lower(), 1)
        precision = 0.5 / 10 ** max(len(decimals) - 1, 1 if found["part"] else 0)
        is_ordinal = found.group().lower().endswith(tuple(_ORDINALS)) or bool(_ORDINAL_ENDING.match(text, found.end()))
        yield Number(*found.span(), found.group(), value, scale, short, precision, is_ordinal)


def hedge_before(text: str, position: int) -> tuple[float, float]:
    """How far below and above a number the truth may lie, as shares of it, after words such as "nearly"."""
    hedge = _HEDGE.search(text, max(position - 20, 0), position)
    if not hedge:
        return 0, 0
    return 0 if hedge["above"] else _HEDGE_SLACK, 0 if hedge["below"] else _HEDGE_SLACK


def _spelled(phrase: str) -> float:
    total = group = 0.0
    for word in re.split("[ -]", phrase):
        if word in _WORDS:
            group += _WORDS[word]
        elif word in _SCALES:
            group = (group or 1) * _SCALES[word]
            if _SCALES[word] > 100:
                total, group = total + group, 0
    return total + group
