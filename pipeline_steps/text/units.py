"""The units that follow a number in prose. Pint converts between them.

Pint's own parser is not asked what is a unit, since it takes "in", "at" and "are" for units.
"""

import re
from functools import cache
from typing import Any

# Pint's name for each unit, then its other spellings. Within a family, one unit is easily written for another.
_FAMILIES = {
    "amount": "nanogram ng, microgram mcg µg μg ug, milligram mg, gram g gm gramme, kilogram kg kilo, tonne ton, "
    "ton tonne, ounce oz, pound lb, stone, microliter µl μl microlitre, milliliter ml cc millilitre, "
    "deciliter dl decilitre, liter l litre, gallon, pint, teaspoon tsp, tablespoon tbsp, dose_unit iu unit, "
    "millimole mmol, micromole µmol μmol umol, milliequivalent meq",
    "length": "nanometer nm nanometre, millimeter mm millimetre, centimeter cm centimetre, meter metre, "
    "kilometer km kilometre, inch inches, foot feet ft, yard yd, mile",
    "area": "acre, hectare, foot**2 square_feet square_foot sq_ft, meter**2 square_meter square_metre sq_m m² m2, "
    "mile**2 square_mile sq_mile, kilometer**2 square_kilometer square_kilometre sq_km km²",
    "time": "millisecond ms, second sec, minute min, hour h hr, day, week wk, month mo, year yr y/o, "
    "ten_years decade, century centuries",
    "speed": "mph mile_per_hour miles_per_hour miles_an_hour, knot, kph km/h kmh km_per_hour kilometers_per_hour "
    "kilometres_per_hour kilometers_an_hour kilometres_an_hour",
    "temperature": "degC °_c c celsius degrees_celsius degree_celsius degrees_c degrees_centigrade, "
    "degF °_f f fahrenheit degrees_fahrenheit degree_fahrenheit degrees_f",
    "data": "byte, kilobyte kb, megabyte mb, gigabyte gb, terabyte tb, petabyte pb",
    "bandwidth": "kilobaud kbps, megabaud mbps, gigabaud gbps",
    "power": "watt, kilowatt kw, megawatt mw, gigawatt gw, horsepower hp",
    "energy": "kilowatt_hour kwh, megawatt_hour mwh, gigawatt_hour gwh, kilojoule kj, kilocalorie kcal calorie",
    "frequency": "hertz hz, kilohertz khz, megahertz mhz, gigahertz ghz",
    "share": "per_cent % percent pct pc, percentage_point percent_point pp ppt, basis_point bp",
    "money": "dollar usd us_dollar, dollar_cent cent ¢, euro eur €, pound_sterling pound gbp, penny pence p, "
    "yen jpy, yuan cny rmb renminbi, rupee inr, franc chf",
}
_DEFINITIONS = (
    "ten_years = 10 year", "dose_unit = [dose]", "equivalent = [equivalent]", "per_cent = [share]",
    "percentage_point = [points]", "basis_point = percentage_point / 100", "dollar = [dollar]",
    "dollar_cent = dollar / 100", "euro = [euro]", "pound_sterling = [sterling]", "penny = pound_sterling / 100",
    "yen = [yen]", "yuan = [yuan]", "rupee = [rupee]", "franc = [franc]",
)  # fmt: skip
_SIGNS = {"$": ("dollar",), "£": ("pound_sterling",), "¥": ("yen", "yuan"), "₹": ("rupee",), "rs": ("rupee",)}

_SPELLED = [(family, unit.split()) for family, units in _FAMILIES.items() for unit in units.split(",")]
_FAMILY = {spellings[0]: family for family, spellings in _SPELLED}


def _squeezed(spelling: str) -> str:
    return re.sub(r"[\s_.-]", "", spelling.casefold())


def _meanings() -> dict[str, tuple[str, ...]]:
    """A pound is both a weight and a currency."""
    meanings = dict(_SIGNS)
    for _, spellings in _SPELLED:
        for spelling in map(_squeezed, spellings):
            meanings[spelling] = (*meanings.get(spelling, ()), spellings[0])
    return meanings


_MEANINGS = _meanings()
_LONGEST_FIRST = sorted({one for _, spellings in _SPELLED for one in spellings}, key=lambda one: (-len(one), one))
_UNIT = "|".join(re.escape(spelling).replace("_", r"\.?[\s-]?") for spelling in _LONGEST_FIRST)
_BETWEEN = "more|further|extra|additional|full|whole|long|short|straight|consecutive|business|working|calendar|metric"
_UNIT_AFTER = re.compile(
    rf"[+)]?(?:\s?-\s?|\s)?(?:(?:{_BETWEEN}|plus)[\s-])?(?P<unit>{_UNIT})(?P<plural>s)?(?![^\W_]|\.[a-z]\b|-(?<=\b\w-))"
    r"(?:(?:\s?/\s?|\sper\s)(?P<per>kg|kilogram|[dm]?l|(?:deci|milli)?lit(?:er|re))\b)?",
    re.IGNORECASE,
)
_CURRENCY_BEFORE = re.compile(r"([$£€¥₹]|\b(?:USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|Rs\.?))\s?\Z")


def units_after(text: str, position: int) -> tuple[tuple[str, ...], int]:
    """What the unit at `position` may mean, and where it ends. There are no meanings if there is no unit."""
    found = _UNIT_AFTER.match(text, position)
    if not found or (found["plural"] and len(found["unit"]) == 1):
        return (), position
    units = _MEANINGS.get(_squeezed(found["unit"]), ())
    if found["per"] and (per := _MEANINGS.get(_squeezed(found["per"]))):
        return tuple(f"{unit}/{per[0]}" if _FAMILY[unit] == "amount" else unit for unit in units), found.end()
    return units, found.end()


def currencies_before(text: str, position: int) -> tuple[tuple[str, ...], int]:
    """Likewise for a currency that ends at `position`, and where it starts."""
    found = _CURRENCY_BEFORE.search(text, max(position - 5, 0), position)
    return (_MEANINGS[_squeezed(found[1])], found.start()) if found else ((), position)


def family(unit: str) -> str:
    return _FAMILY[unit.partition("/")[0]]


def converted(value: float, unit: str, wanted: str) -> float | None:
    """None if the units measure different things."""
    line = _conversion(unit, wanted) if family(unit) == family(wanted) else None
    return line and line[0] * value + line[1]


@cache
def _conversion(unit: str, wanted: str) -> tuple[float, float] | None:
    """A factor and an offset."""
    zero, one = (_registry().Quantity(value, unit) for value in (0, 1))
    if not one.is_compatible_with(wanted):
        return None
    return one.m_as(wanted) - zero.m_as(wanted), zero.m_as(wanted)


@cache
def _registry() -> Any:
    import pint  # a third of a second, which only a pair of different units costs

    registry: Any = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry
