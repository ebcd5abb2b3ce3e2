"""The amounts that a reader takes from a document, though no number there says them."""

import re
from collections.abc import Iterator

from pipeline_steps.text.numbers import SCALES
from pipeline_steps.text.quantities import Amount, Quantity
from pipeline_steps.text.units import units_after

_WORDS = {
    **dict.fromkeys(("nil", "goalless", "scoreless", "unanimous", "unanimously"), 0),
    **dict.fromkeys(("both", "pair", "couple", "twice", "duo", "twins", "fortnight", "brace", "II"), 2),
    **dict.fromkeys(("trio", "thrice", "triplets", "III"), 3),
    **{"quartet": 4, "IV": 4, "decade": 10, "century": 100, "half": 50, "quarter": 25},
    **dict.fromkeys(("covid", "coronavirus"), 19),
}
_PERIODS = {"fortnight": Amount(2, "week"), "decade": Amount(10, "year"), "century": Amount(100, "year")}
_ONE_PERIOD = re.compile(
    r"\b(?P<half>half[ -]an?|an?[ -]half)?(?(half)|(?:an?|one|past|last|next))[ -]"
    r"(?P<unit>minute|hour|day|week|month|year|mile)(?P<more>[ -]and[ -]a[ -]half)?\b"
)
_SEASON = re.compile(r"\b(19|20)\d\d[-–/](\d\d)\b")  # 2014-15
_DECADE = re.compile(r"\b(?:19|20)(\d0)s\b")  # the 80s
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ \u00a0\u202f]\d{3}){1,4}(?!\d)")  # 119 319
_TABLE_SCALE = re.compile(r"(?:\bin (?:[$£€] ?)?|\((?:[$£€] ?|usd |eur )?)(thousand|million|billion)s\b(?! of [^de])"
                          r"|[$£€] ?(k|m|mn|bn|million|billion)\b")  # fmt: skip


def implied_amounts(document: str, quantities: list[Quantity]) -> Iterator[Amount]:
    lower = document.lower()
    words = {*re.findall("[a-z]+", lower), *re.findall(r"\bI[IV]+\b", document)}
    yield from (Amount(_WORDS[word], None) for word in words & _WORDS.keys())
    yield from (_PERIODS[word] for word in words & _PERIODS.keys())
    for found in _ONE_PERIOD.finditer(lower):
        yield Amount(0.5 if found["half"] else 1.5 if found["more"] else 1, found["unit"])
    yield from (Amount(float(century + year), None) for century, year in _SEASON.findall(document))
    yield from (Amount(float(decade), None) for decade in _DECADE.findall(document))
    yield from (Amount(float("".join(number.split())), None) for number in _SPACED.findall(document))
    for quantity in quantities:
        if quantity.noun and not quantity.readings[0].unit:  # "eight agonizing months"
            units, _ = units_after(document, quantity.end + 1 + len(quantity.noun))
            yield from (Amount(quantity.value, unit) for unit in units)
    # A table gives its scale once, in its heading.
    for scale in {SCALES[found[1] or found[2]] for found in _TABLE_SCALE.finditer(lower)}:
        unscaled = (one for quantity in quantities for one in quantity.readings if one.scale == 1)
        yield from (Amount(round(one.value * scale, 9), one.unit) for one in unscaled)
