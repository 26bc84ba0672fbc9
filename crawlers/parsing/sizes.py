"""Size labels, their order, and the dimensions of a size chart."""

import json
import re
from functools import cache
from statistics import fmean

from crawlers.parsing.units import UnitError, parse_range, plain
from warehouse.records import Basis, Reject, Size

ONE_SIZE = "One Size"

# Letters on the Australian and UK number scale, so that both kinds of label sort together.
_LETTER_RANKS = {"S": 10, "M": 12, "L": 14}
_RANK_STEP = 2
_WORDS = {"EXTRA[ -]?": "X", "SMALL": "S", "MEDIUM|MED": "M", "LARGE": "L"}

# The first pattern that matches a chart's heading names its dimension.
_DIMENSIONS = {
    "sleeve": r"sleeve",
    "waist_to_hem": r"waist to hem|skirt length",
    "inseam": r"inseam|inside leg",
    "length": r"length|to hem",
    "underbust": r"under ?bust",
    "bust": r"bust|chest",
    "waist": r"waist",
    "hips": r"hip",
}
# What a garment can measure, in cm. A girth may be that of an unstretched elastic, or of a kaftan.
_GIRTHS = (40.0, 300.0)
_CHARTED = {"bust": _GIRTHS, "waist": _GIRTHS, "hips": _GIRTHS, "length": (20.0, 200.0)}
_OTHER = (3.0, 200.0)


@cache
def size_label(text: str) -> str:
    """One spelling for each size: `AU 12` is `12`, `s-m` is `S/M`, and `2XL` is `XXL`."""
    label = plain(text).upper()
    if re.fullmatch(r"ONE[ -]?SIZE.*|O/?S(FA|FM)?|FREE[ -]?SIZE", label):
        return ONE_SIZE
    label = re.sub(r"^(SIZE:? ?)?((AUS?|UK) ?(?=\d))?", "", label)
    label = re.sub(r"^(\d+)[.,]0+$", r"\1", label)
    for word, letter in _WORDS.items():
        label = re.sub(rf"(?<![A-WYZ])(?:{word})", letter, label)
    label = re.sub(r"X[ -](?=X*[SL]\b)", "X", label)
    label = re.sub(r"\b([2-6])X(?=[SL]\b)", lambda match: "X" * int(match[1]), label)
    return re.sub(r" ?[-/] ?", "/", label)


@cache
def size_rank(label: str) -> float | None:
    """Where a label falls on the Australian and UK scale; None for a label with no place on it.

    A number wins over a letter (`L/12`), and one in brackets over a brand's own (`2 (10/12)`).
    """
    label = size_label(label)
    bracketed = re.search(r"\((.*\d.*)\)", label)
    scale = bracketed[1] if bracketed else label
    if plus := re.fullmatch(r"([0-6])X", scale):
        return float(_LETTER_RANKS["L"] + _RANK_STEP * (1 + int(plus[1])))
    ranks = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", scale)] or [
        _LETTER_RANKS[letter] + _RANK_STEP * len(extras) * (-1 if letter == "S" else 1)
        for extras, letter in re.findall(r"\b(X*)([SML])\b", scale)
    ]
    return fmean(ranks) if ranks else None


@cache
def dimension_name(heading: str) -> str:
    """`bust`, `waist`, `hips`, `length`, `sleeve` and so on, from a chart's own heading."""
    heading = plain(heading).lower()
    known = (name for name, pattern in _DIMENSIONS.items() if re.search(pattern, heading))
    return next(known, re.sub(r"\W+", "_", heading).strip("_"))


def chart_cell(
    garment: str, size: str, heading: str, text: str, unit: str = "cm", basis: Basis = "garment"
) -> Size:
    """One cell of a size chart. Raises UnitError for a value that no garment has."""
    dimension = dimension_name(heading)
    least, most = _range(text, unit)
    low, high = _CHARTED.get(dimension, _OTHER)
    if least < low or most > high:
        raise UnitError(f"a garment's {dimension} is between {low:g} and {high:g} cm")
    return Size(garment, size.strip(), dimension, least, most, basis)


_range = cache(parse_range)  # a catalogue's charts repeat a few hundred values


def birdsnest_chart(garment: str, text: str, origin: str) -> tuple[list[Size], list[Reject]]:
    """The chart in a `var measurements = {...}` script, or in the JSON object alone."""
    sizes, rejects = [], []
    try:
        chart, _ = json.JSONDecoder().raw_decode(re.sub(r",(?=\s*[\]}])", "", text[text.index("{") :]))
        cells = [
            (size, cell["dimension_name"], str(cell["value"]))
            for size, column in chart.items()
            for cell in column
        ]
    except (ValueError, KeyError, TypeError):
        return [], [Reject(origin, "size chart", None, "the size chart cannot be read")]
    for size, heading, value in cells:
        try:
            sizes.append(chart_cell(garment, size, heading, value))
        except UnitError as error:
            rejects.append(Reject(origin, f"{heading} of size {size}", value, str(error)))
    return sizes, rejects
