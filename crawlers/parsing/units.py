"""The one parser for lengths, weights and bra sizes, as pages, files and people write them."""

import re
import unicodedata

CM_PER = {"mm": 0.1, "cm": 1.0, "m": 100.0, "in": 2.54, "ft": 30.48}
KG_PER = {"kg": 1.0, "lb": 0.45359237, "st": 6.35029318}

# What an adult can measure, in cm or kg. Wide enough for everyone in ANSUR II and BodyM, and
# narrow enough that the same body in inches falls outside.
PLAUSIBLE = {
    "height": (120.0, 220.0),
    "bust": (60.0, 200.0),
    "waist": (45.0, 200.0),
    "navel": (45.0, 200.0),
    "hips": (60.0, 210.0),
    "weight": (30.0, 300.0),
}

_SPELLINGS = {
    "mm": r"mm|millimet(?:er|re)s?",
    "cm": r"cms?|centimet(?:er|re)s?",
    "m": r"m|met(?:er|re)s?",
    "in": r"\"|ins?|inch(?:es)?",
    "ft": r"'|ft|feet|foot",
    "kg": r"kgs?|kilos?|kilogram(?:me)?s?",
    "lb": r"lbs?|pounds?",
    "st": r"st|stones?",
}
_ASCII_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u2032\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | {"\u2044": "/"}
)
_FRACTION = r"(?:1/[2348]|2/3|3/[48]|[57]/8)(?!\d)"
_NUMBER = rf"{_FRACTION}|\d+[ -]{_FRACTION}|\d+(?:[.,]\d+)?"
_UNIT = "|".join(f"(?P<{unit}>{spelling})" for unit, spelling in _SPELLINGS.items())
_TERM = re.compile(rf"({_NUMBER}) ?(?:(?:{_UNIT})(?![a-z])\.?)?[ ,]*")  # one number and its unit: 96 cm
# 5'8 is feet and inches, 1m68 metres and centimetres, 9st 7 stones and pounds.
_SUBUNIT = {"ft": "in", "m": "cm", "st": "lb"}
# 5'8" / 173cm
_RESTATED = re.compile(r"[()\[\]|=]|\bor\b|/(?<!\b[12357]/)|(?<!\b[12357])/|/(?![2348](?!\d))")
# "approx.", "~", or the "tall" of "173cm tall"
_ABOUT = re.compile(r"\b(?:approx(?:imately)?|about|around|ca|tall)\b\.?|[~\u2248]")
_MAX_CHARACTERS = 100  # of one quantity, however it is spelled
_CUPS = r"AA|DDD|DD|FF|GG|HH|JJ|[A-K]"
_NAMES = {"in": "inches", "mm": "millimetres", "lb": "pounds", "st": "stones"}


class UnitError(ValueError):
    """Text that is not the quantity it should be. The message says why."""


def plain(text: str) -> str:
    """The text with typographic quotes, dashes and fractions in ASCII, and whitespace collapsed."""
    spaced = re.sub("(?<=\\d)(?=[\u00bc-\u00be\u2150-\u215e])", " ", text).translate(_ASCII_MARKS)
    keyed = unicodedata.normalize("NFKC", spaced).translate(_ASCII_MARKS).replace("''", '"')
    return " ".join(keyed.split())


def unit_named(word: str) -> str | None:
    """The unit that a word such as `Inches` or `lbs` names."""
    match = re.fullmatch(_UNIT, plain(word).lower())
    return match.lastgroup if match else None


def parse_length(text: str, unit: str = "cm") -> float:
    """Centimetres from `96`, `1,68 m`, `36-1/2"` or `5'8" (173 cm)`. A bare number is in `unit`."""
    return _quantity(text, unit, CM_PER, "a length such as 96cm, 38in or 5'8\"")


def parse_weight(text: str, unit: str = "kg") -> float:
    """Kilograms from `57`, `126 lbs (57 kg)` or `9st 7`. A bare number is in `unit`."""
    return _quantity(text, unit, KG_PER, "a weight such as 60kg, 132lb or 9st 7")


def parse_measurement(field: str, text: str, unit: str | None = None) -> float:
    """A person's measurement (a key of PLAUSIBLE) in cm or kg, refused if nobody could have it.

    A bare number is in `unit`, else in cm or kg, except that a height such as 1.68 is in metres.
    """
    if field == "weight":
        return check_plausible(
            field, parse_weight(text, unit or "kg"), is_in_default_unit=_is_metric(text, unit)
        )
    if field == "height":
        text = re.sub(r"^([4-7])[- ](\d|1[01])$", r"\1'\2", plain(text))
        if unit is None and re.fullmatch(r"[12][.,]\d+|2", text):
            unit = "m"
    return check_plausible(field, parse_length(text, unit or "cm"), is_in_default_unit=_is_metric(text, unit))


def _is_metric(text: str, unit: str | None) -> bool:
    """Whether a quantity is written in cm or kg, or is taken to be."""
    stated = next((term.lastgroup for term in _TERM.finditer(plain(text).lower())), None)
    return (stated or unit) in (None, "cm", "kg")


def check_plausible(field: str, value: float, *, is_in_default_unit: bool = True) -> float:
    """Return the value (cm or kg) if an adult can have it, and else raise UnitError.

    If the value was written in cm or kg, the error suggests a unit in which that number would be possible.
    """
    low, high = PLAUSIBLE[field]
    if low <= value <= high:
        return value
    unit, others = ("kg", KG_PER) if field == "weight" else ("cm", CM_PER)
    meant = [other for other, factor in others.items() if low <= value * factor <= high]
    meant = [other for other in meant if other in _NAMES and is_in_default_unit]
    hint = f"; for {_NAMES[meant[0]]}, write {value:g}{meant[0]}" if meant else ""
    raise UnitError(f"{field} of {value:g} {unit} is not between {low:g} and {high:g} {unit}{hint}")


def parse_range(text: str, unit: str = "cm") -> tuple[float, float]:
    """A size chart's cell, such as `96cm`, `71-75cm`, `71 a 75` or `34" to 36"`, as its two ends in cm."""
    statement = _metric_statement(re.sub(r"(?<=\d) ?[~〜～] ?(?=\d)", "-", text))  # 82~86
    ends = re.split(rf" ?(?:-(?!{_FRACTION})|\b(?:to|bis|tot|[aà]|al|até)\b) ?", statement)
    if len(ends) > 2:
        raise UnitError(f"'{text}' is not a length or a range such as 71-75cm")
    shared = next((term.lastgroup for term in _TERM.finditer(ends[-1]) if term.lastgroup), unit)
    lengths = [parse_length(end, shared) for end in ends]
    return min(lengths), max(lengths)


def parse_bra(text: str) -> tuple[int, str | None]:
    """The band in US and UK inches, and the cup, from `34C`, `75 B` (European) or `12DD` (AU)."""
    match = re.match(
        rf"(?:(US|UK|EU|FR|AU) ?)?(\d+) ?-?({_CUPS})?(?![A-Z\d.,])", plain(text)[:_MAX_CHARACTERS].upper()
    )
    if match:
        band, cup = int(match[2]), match[3]
        if match[1] == "FR" or re.search(r"\bFR\b", text.upper()):
            band -= 15
        if 60 <= band <= 125 and band % 5 == 0:
            return 28 + (band - 60) // 5 * 2, cup
        if 6 <= band <= 24 and band % 2 == 0:
            return band + 22, cup
        if 26 <= band <= 56:
            return band, cup
    raise UnitError(f"'{text}' is not a bra size such as 34C")


def _metric_statement(text: str) -> str:
    """Of a quantity given in two units, as in `5'8" (173 cm)`, the metric one, which is less rounded."""
    if len(plain(text)) > _MAX_CHARACTERS:
        raise UnitError(f"'{plain(text)[:40]}...' is too long to be a measurement")
    parts = [part.strip(" .") for part in _RESTATED.split(_ABOUT.sub("", plain(text).lower()))]
    statements = [part for part in parts if part]
    if len(statements) == 2 and unit_named(statements[1]):
        return " ".join(statements)
    units = [{term.lastgroup for term in _TERM.finditer(part)} - {None} for part in statements]
    if len(statements) > 1 and not all(units):
        return plain(text)
    metric = (part for part, used in zip(statements, units, strict=True) if used & {"cm", "m", "mm", "kg"})
    return next(metric, statements[0] if statements else "")


def _quantity(text: str, unit: str, factors: dict[str, float], expected: str) -> float:
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+?0?\d", text):  # a spreadsheet's scientific format
        text = f"{float(text.replace(',', '.')):f}"
    statement = re.sub(r"(?<=')\s*-", "", _metric_statement(text))
    terms = list(_TERM.finditer(statement))
    units = [term.lastgroup for term in terms]
    if len(terms) == 2 and units[0] in _SUBUNIT and units[1] in {None, _SUBUNIT[units[0]]}:
        units[1] = _SUBUNIT[units[0]]
    elif len(terms) == 1:
        units[0] = units[0] or unit
    else:
        terms = []
    if not terms or "".join(term[0] for term in terms) != statement or set(units) - set(factors):
        raise UnitError(f"'{text}' is not {expected}")
    total = sum(_number(term[1], str(u)) * factors[str(u)] for term, u in zip(terms, units, strict=True))
    return round(total, 2)


def _number(text: str, unit: str) -> float:
    if unit == "mm":  # the only unit in which a body runs to thousands
        text = re.sub(r"^(\d)[.,](\d{3})$", r"\1\2", text)
    if "/" not in text:
        return float(text.replace(",", "."))
    *whole, numerator, denominator = re.split("[ /-]", text)
    return sum(map(int, whole)) + int(numerator) / int(denominator)
