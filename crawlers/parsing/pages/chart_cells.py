"""Reading a grid of text as a size chart, either way round, in any language of the vocabulary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from crawlers.parsing.audience import are_child_sizes
from crawlers.parsing.options import is_size
from crawlers.parsing.pages.grids import Grid, transposed
from crawlers.parsing.sizes import chart_cell, dimension_name
from crawlers.parsing.units import CM_PER, UnitError, parse_range
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Basis, Size

# These match headings that have been translated into lower-case English.
_GIRTH = re.compile(r"bust|chest|waist|hip|pit to pit")
_GARMENT_ONLY = re.compile(r"length|sleeve|hem|shoulder|rise|pit to pit|width")
_DIMENSION = re.compile(rf"{_GIRTH.pattern}|{_GARMENT_ONLY.pattern}|inseam|inside leg|thigh")
_HALVED = re.compile(r"half|1/2|½|pit to pit|width|across")
# "inches", "Bust (in)", "Bust, in"
_INCHES = re.compile(r"\binch(es)?\b|[(\[] ?(ins?|\")\.? ?[)\]]|\bin\.?$|[\"″]$", re.I)
_CENTIMETRES = re.compile(r"\bcms?\b|\dcm|centimet", re.I)
_OF_THE_GARMENT = re.compile(  # "garment measurements", "laid flat"
    r"(garment|product|item|actual|finished) (measure|dimension|size)|\bflat\b|are of (the )?garment"
)
_OF_THE_BODY = re.compile(r"(?<!not )\bbody\b|to fit|\byour\b")  # "body measurements", "to fit bust"
_SYSTEM = re.compile(r"\b(?:us|uk|au|eu|fr|it|jp)\b")
_MIN_GIRTH_CM = 55  # a chart whose smaller girths are under this is in inches, or measured across
_MIN_WHOLE_CM = 66  # an adult's bust or hips under this, in such a chart, are measured across
_MAX_INCHES = {"length": 66, "sleeve": 38, "shoulder": 32}  # past these, a chart with no unit is in cm
_MIN_LENGTH_CM = 33  # of the longest size of a crop top or a mini skirt
_FIGURES = r"\d{1,3}(?:[.,]\d{1,2})?(?: ?[-–] ?\d{1,3}(?:[.,]\d{1,2})?)?"
_TWO_UNITS = re.compile(rf"({_FIGURES})\s?[/(|\s]\s?((?![248]\b){_FIGURES})\)?")  # "34 / 86", "86-89 (34-35)"
_ROUNDING_CM = 3.5  # how far the whole numbers of one length in inches and in cm can differ


@dataclass(frozen=True)
class Chart:
    headings: str  # all of them, in English
    labels: tuple[tuple[str, ...], ...]  # each size column's labels for the rows
    systems: tuple[str, ...]  # each size column's system, such as "us", or ""
    cells: tuple[tuple[int, Size], ...]  # with their row numbers
    faults: tuple[tuple[str, str, str], ...]  # the field, value and reason of each impossible cell
    in_inches: bool


@lru_cache(maxsize=1024)  # a brand's products share a few charts
def read_chart(grid: Grid, context: str, guide: str, vocabulary: Vocabulary) -> Chart | None:
    """The chart in a grid, if it is one. `context` introduces it, and `guide` is the prose around it."""
    for printed, *rows in (grid, transposed(grid)) if len(grid) > 1 else ():
        lines = "\n".join(" ".join(text.split()) for text in (context, guide, *printed))
        about, around, *header = vocabulary.translate(("measurements", "sizes"), lines).split("\n")
        for at in range(1, len(header)):  # French has one word for size and waist
            if re.match(r"size\b", header[at]) and re.match(r"5[6-9]\b|[6-9]\d\b", rows[0][at]) and at > 1:
                header[at] = header[at].replace("size", "waist")
        if not _GIRTH.search(" ".join(header)):  # a T-shirt's chart gives only its width and its length
            header = (
                [re.sub(r"^(?:body )?width\b", "chest width", heading) for heading in header]
                if len(rows) > 1
                else header
            )
        has_figures = [any(re.search(r"\d", row[at]) for row in rows) for at in range(len(header))]
        measured = [at for at, heading in enumerate(header) if _DIMENSION.search(heading) and has_figures[at]]
        named = [
            at
            for at, heading in enumerate(header)
            if at not in measured and not re.search("height|weight", heading)
            if "size" in heading or 2 * sum(is_size(row[at], vocabulary) for row in rows) > len(rows)
        ]
        is_one_model = len(rows) == 1 and re.search("height|model", " ".join(header))
        # One row with no girth is a product's dimensions, such as a sofa's width and length.
        is_a_specification = len(rows) == 1 and not _GIRTH.search(" ".join(header))
        if measured and named and not (is_one_model or is_a_specification):
            labels = tuple(tuple(" ".join(row[at].split()) for row in rows) for at in named)
            systems = tuple(system[0] if (system := _SYSTEM.search(header[at])) else "" for at in named)
            about = " ".join([about, header[0], *(each for each in header[1:] if "flat" in each)])
            columns = {at: (printed[at], header[at]) for at in measured}
            basis = _basis(header, about, around)
            about += " flat" if re.search(r"\bflat\b", around) else ""
            is_for_adults = not are_child_sizes(labels[0], vocabulary)
            cells, faults, unit = _cells(columns, rows, labels[0], about, basis, is_for_adults)
            return Chart(" ".join(header), labels, systems, tuple(cells), tuple(faults), unit == "in")
    return None


def _basis(header: list[str], about: str, around: str) -> Basis:
    """What was measured, by the table's own title, else by its size guide, else by its columns."""
    if bool(_OF_THE_GARMENT.search(about)) != bool(_OF_THE_BODY.search(about)):
        return "garment" if _OF_THE_GARMENT.search(about) else "body"
    says_garment = (
        _OF_THE_GARMENT.search(each) and not _OF_THE_BODY.search(each) for each in around.split(".")
    )
    if any(says_garment) and not re.search("(?<!not )body measure", around):
        return "garment"
    return "garment" if _GARMENT_ONLY.search(" ".join(header)) else "body"


def _cells(
    columns: dict[int, tuple[str, str]],
    rows: list[tuple[str, ...]],
    labels: tuple[str, ...],
    about: str,
    basis: Basis,
    is_for_adults: bool,
) -> tuple[list[tuple[int, Size]], list[tuple[str, str, str]], str]:
    """The cells, the faults and the unit. `columns` has each dimension's printed and English heading."""
    header = {at: english for at, (_, english) in columns.items()}
    girths = [at for at, heading in header.items() if _GIRTH.search(heading) and "hem" not in heading]
    rows = [tuple(map(_in_one_unit, row)) for row in rows]
    numbers = _first_numbers(rows, girths or header)
    low = numbers[len(numbers) // 4] if numbers else _MIN_GIRTH_CM
    flat, first = "flat" in about, min(header)
    is_halved = flat or any(_HALVED.search(header[at]) for at in girths)
    unit = _unit(about) or _unit(header[first]) or _unit(rows[0][first]) or _unit_by_lengths(header, rows)
    unit = unit or ("in" if low < _MIN_GIRTH_CM / (2 if is_halved else 1) else "cm")
    across = low * CM_PER[unit] < _MIN_GIRTH_CM  # some shops lay a garment flat and still give its girth
    cells, faults = [], []
    for at in sorted(header, key=lambda at: _unit(header[at]) == "in"):
        heading, own_unit = header[at].replace("pit to pit", "bust"), _unit(header[at]) or unit
        for number, (label, row) in enumerate(zip(labels, rows, strict=True)):
            if not (label and re.search(r"\d", row[at])):
                continue
            try:
                text = row[at].replace("\n", " / ")
                if at in girths and (_HALVED.search(header[at]) or (flat and across)):
                    text = "{:.2f}-{:.2f}cm".format(*(2 * end for end in parse_range(text, own_unit)))
                cell = chart_cell("", label, heading, text, own_unit, basis)
                if (
                    is_for_adults
                    and across
                    and cell.dimension in ("bust", "hips")
                    and (cell.max_cm or 0) < _MIN_WHOLE_CM
                ):
                    raise UnitError(
                        "it is too small for a whole girth, and the chart does not say it is measured flat"
                    )
                cells.append((number, cell))
            except UnitError as error:
                faults.append((f"{columns[at][0]} of size {label}", row[at], str(error)))
    return cells, faults, unit


def _unit_by_lengths(header: dict[int, str], rows: list[tuple[str, ...]]) -> str | None:
    """The one unit in which a chart's lengths are possible. Its girths cannot tell, as they may be flat."""
    for at, heading in header.items():
        name, numbers = dimension_name(heading), _first_numbers(rows, [at])
        if numbers and not _unit(heading):
            if name in _MAX_INCHES and numbers[0] > _MAX_INCHES[name]:
                return "cm"
            if name == "length" and numbers[-1] < _MIN_LENGTH_CM:
                return "in"
    return None


def _first_numbers(rows: list[tuple[str, ...]], columns: Iterable[int]) -> list[int]:
    """The first whole number in each cell of some columns, in ascending order."""
    return sorted(
        int(found[0]) for at in columns for row in rows if (found := re.search(r"\d{1,4}", row[at]))
    )


def _in_one_unit(text: str) -> str:
    """Of a cell that gives inches and centimetres without naming them, such as "34 / 86", the centimetres."""
    if both := _TWO_UNITS.fullmatch(text):
        inches, centimetres = sorted(both.groups(), key=lambda part: int(re.split(r"\D", part)[0]))
        whole_inches, whole_centimetres = (int(re.split(r"\D", part)[0]) for part in (inches, centimetres))
        if abs(whole_centimetres - whole_inches * CM_PER["in"]) <= _ROUNDING_CM:
            return f"{centimetres}cm"
    return text


def _unit(text: str) -> str | None:
    """The unit that a heading names, unless it names both."""
    inches, centimetres = bool(_INCHES.search(text)), bool(_CENTIMETRES.search(text))
    return None if inches == centimetres else "in" if inches else "cm"
