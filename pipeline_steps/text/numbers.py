"""Reading numbers, in digits or in English words, and deciding whether a document states one."""

import re
from bisect import bisect_left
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
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
# Words from which a reader takes a number, though they are not claims of one.
_IMPLIED = {"both": 2, "pair": 2, "couple": 2, "twice": 2, "duo": 2, "twins": 2, "fortnight": 2, "trio": 3,
            "decade": 10, "century": 100, "half": 50, "quarter": 25}  # fmt: skip
# Alone, these are more often pronouns, adverbs or units than counts.
_VAGUE = {"one", "first", "second", "00"}

_WORD, _SCALE = "|".join(_WORDS), "|".join(_SCALES)
_NUMBER = re.compile(
    rf"(?<!\d)(?P<digits>\d{{1,3}}(?:,\d{{3}}|, 0\d\d){{1,6}}(?!\d)|\d{{1,30}})(?P<decimals>\.\d{{1,30}})?"
    rf"(?:[ -]?(?P<scale>{_SCALE})\b| ?(?P<short>{'|'.join(_SHORT_SCALES)})\b)?"
    rf"|\b(?P<words>(?:{_WORD}|{_SCALE})\b(?:"
    rf"(?<=ty)[ -](?:{'|'.join(word for word, value in _WORDS.items() if 0 < value < 10)})\b"
    rf"|[ -](?:{_SCALE})\b|(?:(?<=hundred)|(?<=thousand))(?: and)?[ -](?:{_WORD})\b){{0,12}})",
    re.IGNORECASE | re.ASCII,
)
_HEDGE = re.compile(
    r"\b(?:(?P<above>more than|over|at least|above|upwards of)|(?P<below>nearly|almost|under|less than|"
    r"fewer than|up to)|about|around|roughly|some|approximately|estimated|close to) \W{0,2}$",
    re.IGNORECASE,
)
_HEDGE_SLACK = 0.15


class Number(NamedTuple):
    start: int
    end: int
    value: float
    unscaled: float  # "5m" may be five metres
    rounding: float  # "1.2 million" stands for anything within 50,000 of it


def find_numbers(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        if found["words"]:
            value = _spelled(found["words"].lower())
            yield Number(*found.span(), value, value, 0)
            continue
        decimals = found["decimals"] or ""
        value = float(re.sub("[, ]", "", found["digits"]) + decimals)
        scale = (_SCALES | _SHORT_SCALES).get((found["scale"] or found["short"] or "").lower(), 1)
        rounding = scale / 2 / 10 ** max(len(decimals) - 1, 0) if scale > 100 else 0
        yield Number(*found.span(), round(value * scale, 9), value if found["short"] else value * scale, rounding)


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


class StatedNumbers:
    def __init__(self, document: str) -> None:
        # Detokenized corpora write 3.5 as "3. 5".
        readings = {document, re.sub(r"(?<=\d[.,]) (?=\d)", "", document)}
        values = {v for text in readings for n in find_numbers(text) for v in (n.value, n.unscaled)}
        values.update(_IMPLIED[word] for word in _IMPLIED.keys() & re.findall("[a-z]+", document.lower()))
        values.update(float(a + b) for a, b in re.findall(r"\b(19|20)\d\d[-–/](\d\d)\b", document))  # 2014-15
        self.values = sorted(values)

    def lacking(self, text: str) -> Iterator[Number]:
        """The numbers in `text` that the document does not state, even rounded as `text` says."""
        for number in find_numbers(text):
            if text[number.start : number.end].lower() in _VAGUE or self._any_in(number.unscaled, number.unscaled):
                continue
            low, high = number.value - number.rounding, number.value + number.rounding
            is_year = re.fullmatch(r"(19|20)\d\d", text[number.start : number.end])
            if not is_year and (hedge := _HEDGE.search(text, max(number.start - 20, 0), number.start)):
                low -= 0 if hedge["above"] else _HEDGE_SLACK * number.value
                high += 0 if hedge["below"] else _HEDGE_SLACK * number.value
            if not self._any_in(low, high):
                yield number

    def _any_in(self, low: float, high: float) -> bool:
        index = bisect_left(self.values, low)
        return index < len(self.values) and self.values[index] <= high
