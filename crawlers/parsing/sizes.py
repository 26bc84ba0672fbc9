"""Reading size labels, such as `IT 40`, `12 Petite` or `W28 L32`, and the cells of a size chart."""

import json
import re
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from crawlers.parsing.units import UnitError, parse_range, plain
from crawlers.parsing.vocabulary import BUILT_IN
from warehouse.records import Basis, Reject, Size

ONE_SIZE = "One Size"
_MAX_LABEL_CHARACTERS = 100  # the rest of a longer text is not read

_SYSTEM = r"US|UK|AU|EU|FR|IT|JP"
_WORDS = {"EXTRA[ -]?": "X", "SMALL": "S", "MEDIUM|MED": "M", "LARGE": "L"}
# A letter size: XXS, M, XL. Plus sizes (1X) are read apart, since they have a chart of their own.
_LETTER = r"X*[SL]|M"
# Brazil's letters, as steps from M.
_BRAZILIAN = {"PP": -2, "P": -1, "G": 1, "GG": 2, "XG": 3, "XGG": 3}
# A length as a word, or as a letter beside the size: 12P, 10 S (short), 10L (long), PM, LT.
_LENGTHS = {
    "petite": rf"\b(?:PETITE|SHORT)\b|(?<=\d) ?[PS]$|^P(?=\d|(?:{_LETTER})$)|(?<=[SML])P$",
    "tall": r"\b(?:TALL|LONG)\b|(?<=\d) ?[TL]$|(?<=[SML])T$",
    "regular": r"\b(?:REGULAR|REG)\b|(?<=\d) ?R$",
}
# Jeans, by the waist and then the inside leg in inches: W28, 28", W28 L32, 28W 32L, 28x32.
_JEANS = re.compile(
    r"(?:W|WAIST) ?(\d\d)(?:[ /X]*L? ?(\d\d))?"
    r'|(\d\d)(?: ?"| ?IN|W? ?(?:X ?L?|[ /]+L) ?(\d\d)L?|W[ /]*(\d\d)L)'
)
_REGULAR_INSEAMS = (31, 32)  # inches

# The first pattern that matches a chart's heading names its dimension.
_DIMENSIONS = {
    "sleeve": r"sleeve",
    "waist_to_hem": r"waist to hem|skirt length",
    "inseam": r"inseam|inside leg",
    "length": r"length|to hem",
    "underbust": r"under ?bust",
    "bust": r"bust|chest",
    "waist": r"waist",
    "high_hip": r"(?:high|upper|top) hip",
    "hips": r"hip",
}
# What a garment can measure, in cm. A girth may be that of an unstretched elastic, or of a kaftan.
_GIRTHS = (40.0, 300.0)
_CHARTED = {"bust": _GIRTHS, "waist": _GIRTHS, "hips": _GIRTHS, "length": (20.0, 200.0)}
_OTHER = (3.0, 200.0)


@dataclass(frozen=True)
class SizeLabel:
    """What a label says. One that covers several sizes, such as `8-10` or `S/M`, has a value for each."""

    name: str
    """One spelling for each size, without its system or length: `s-m` is `S/M`, and `2XL` is `XXL`."""
    system: str | None = None
    """The size system that the label names, such as `it`."""
    length: str | None = None
    numbers: tuple[float, ...] = ()
    """00 is -2, so that it is one step below 0."""
    letters: tuple[int, ...] = ()
    """Steps from M: S is -1, and XL is 2."""
    plus: tuple[int, ...] = ()
    """1 for 1X, and so on."""
    is_waist: bool = False
    """Whether the label says that its number is a waist in inches."""


@cache
def read_size(text: str) -> SizeLabel:
    label = BUILT_IN.translate("sizes", plain(text)[:_MAX_LABEL_CHARACTERS]).upper().strip()
    if re.fullmatch(r"ONE[ -]?SIZE.*|O/?S(FA|FM)?|FREE[ -]?SIZE", label):
        return SizeLabel(ONE_SIZE)
    label = re.sub(r"\bSIZE:? ?", "", label).strip()
    if jeans := _JEANS.fullmatch(label):
        waist, *inseam = (int(inches) for inches in jeans.groups() if inches)
        length = _length_of_leg(inseam[0]) if inseam else None
        return SizeLabel(str(waist), length=length, numbers=(waist,), is_waist=True)

    label = re.sub(r"^(\d+)[.,]0+$", r"\1", label)  # a spreadsheet's 12.0
    for word, letter in _WORDS.items():
        label = re.sub(rf"(?<![A-WYZ])(?:{word})", letter, label)
    if label in _BRAZILIAN:
        return SizeLabel(label, letters=(_BRAZILIAN[label],))
    label = re.sub(r"X[ -](?=X*[SL]\b)", "X", label)  # X-S
    label = re.sub(r"\b([2-6])X(?=[SL]\b)", lambda match: "X" * int(match[1]), label)  # 2XL
    label = re.sub(r"^P(ETITE)? ?/ ?S$", "XS/S", label)  # here, petite is the size below S and not a length
    length = next((name for name, pattern in _LENGTHS.items() if re.search(pattern, label)), None)
    if length:
        label = re.sub(_LENGTHS[length], "", label).replace("()", "").strip(" /-,") or label

    # The first size with a system decides: US 8 / UK 12, M (EU 38), 40 IT.
    sizes = rf"\d+(?: ?[-/] ?\d+(?! ?(?:{_SYSTEM})))?W?|[0-6]X\b|(?:{_LETTER})(?:[-/](?:{_LETTER}))?\b"
    named = re.search(rf"\b(?P<system>{_SYSTEM})[ :.-]*(?P<size>[0-6]X\b|{sizes})", label) or re.search(
        rf"\b(?P<size>{sizes}) ?\(?(?P<system>{_SYSTEM})\b", label
    )
    name = re.sub(r" ?[-/] ?", "/", named["size"] if named else label)
    # Numbers in brackets translate a brand's own: 2 (10-12).
    bracketed = re.search(r"\((.*\d.*)\)", name)
    sized = bracketed[1] if bracketed else name
    # A number with any other letter beside it, such as the age 4Y, is no size. 18W is a US plus size.
    numbers = re.findall(r"(?<![\w.])(\d+(?:\.\d+)?)W?(?![\w.])", sized)
    letters = re.findall(rf"\b(?:{_LETTER})\b", name)
    return SizeLabel(
        name,
        named["system"].lower() if named else None,
        length,
        tuple(2.0 - 2 * len(number) if not number.strip("0") else float(number) for number in numbers),
        tuple({"S": -1, "M": 0, "L": 1}[letter[-1]] * len(letter) for letter in letters),
        tuple(int(number) for number in re.findall(r"\b([0-6])X\b", name)),
    )


def size_label(text: str) -> str:
    """The key by which two spellings of a size are compared: `AU 12` is `12`, and `12P` is `12 Petite`."""
    label = read_size(text)
    return f"{label.name} {label.length.title()}" if label.length in ("petite", "tall") else label.name


def size_rank(text: str) -> float | None:
    """A number that orders one garment's sizes: the label's own, or else 10 for S, 12 for M and so on."""
    label = read_size(text)
    ranks = label.numbers or [12 + 2 * step for step in label.letters] or [16 + 2 * x for x in label.plus]
    return fmean(ranks) if ranks else None


def _length_of_leg(inches: int) -> str:
    return "petite" if inches < _REGULAR_INSEAMS[0] else "tall" if inches > _REGULAR_INSEAMS[1] else "regular"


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
