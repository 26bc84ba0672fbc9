"""Reading a size chart's cells: their unit, and whether they are girths or widths measured flat."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from crawlers.parsing.sizes import chart_cell, dimension_name
from crawlers.parsing.units import CM_PER, UnitError, parse_range
from warehouse.records import Basis, Size

# These match headings that have been translated into lower-case English.
GIRTH = re.compile(r"bust|chest|waist|hip|pit to pit")
_HALVED = re.compile(r"half|1/2|½|pit to pit|width|across")
# "inches", "Bust (in)", "Bust, in"
_INCHES = re.compile(r"\binch(es)?\b|[(\[] ?(ins?|\")\.? ?[)\]]|\bin\.?$|[\"″]$", re.I)
_CENTIMETRES = re.compile(r"\bcms?\b|\dcm|centimet", re.I)
_MIN_GIRTH_CM = 55  # a chart whose smaller girths are under this is in inches, or measured across
_MIN_WHOLE_CM = 66  # an adult's bust or hips under this, in such a chart, are measured across
_MAX_INCHES = {"length": 66, "sleeve": 38, "shoulder": 32}  # past these, a chart with no unit is in cm
_MIN_LENGTH_CM = 33  # of the longest size of a crop top or a mini skirt
_FIGURES = r"\d{1,3}(?:[.,]\d{1,2})?(?: ?[-–] ?\d{1,3}(?:[.,]\d{1,2})?)?"
_TWO_UNITS = re.compile(rf"({_FIGURES})\s?[/(|\s]\s?((?![248]\b){_FIGURES})\)?")  # "34 / 86", "86-89 (34-35)"
_ROUNDING_CM = 3.5  # how far the whole numbers of one length in inches and in cm can differ


class Cells(NamedTuple):
    cells: tuple[tuple[int, Size], ...]  # with their row numbers
    faults: tuple[tuple[str, str, str], ...]  # the field, value and reason of each impossible cell
    in_inches: bool


def read_cells(
    columns: dict[int, tuple[str, str]],
    rows: list[tuple[str, ...]],
    labels: tuple[str, ...],
    about: str,
    basis: Basis,
    *,
    is_for_adults: bool,
) -> Cells:
    """The measurements in some columns, in cm.

    `columns` has each one's printed and English heading, by position. `labels` has each row's size, and
    `about` is the English text that may name the unit or say that garments were measured flat.
    """
    header = {at: english for at, (_, english) in columns.items()}
    girths = [at for at, heading in header.items() if GIRTH.search(heading) and "hem" not in heading]
    rows = [tuple(map(_in_one_unit, row)) for row in rows]
    numbers = _first_numbers(rows, girths or header)
    lower_quartile = numbers[len(numbers) // 4] if numbers else _MIN_GIRTH_CM
    says_flat, first = "flat" in about, min(header)
    is_halved = says_flat or any(_HALVED.search(header[at]) for at in girths)
    unit = _unit(about) or _unit(header[first]) or _unit(rows[0][first]) or _unit_by_lengths(header, rows)
    unit = unit or ("in" if lower_quartile < _MIN_GIRTH_CM / (2 if is_halved else 1) else "cm")
    # Some shops lay a garment flat and still give its whole girth, so the numbers must be small too.
    are_widths = lower_quartile * CM_PER[unit] < _MIN_GIRTH_CM
    cells, faults = [], []
    for at in sorted(header, key=lambda at: _unit(header[at]) == "in"):
        heading, own_unit = header[at].replace("pit to pit", "bust"), _unit(header[at]) or unit
        is_doubled = at in girths and (_HALVED.search(header[at]) or (says_flat and are_widths))
        for number, (label, row) in enumerate(zip(labels, rows, strict=True)):
            if not (label and re.search(r"\d", row[at])):
                continue
            try:
                text = row[at].replace("\n", " / ")
                if is_doubled:
                    text = "{:.2f}-{:.2f}cm".format(*(2 * end for end in parse_range(text, own_unit)))
                cell = chart_cell("", label, heading, text, own_unit, basis)
                cells.append((number, _checked_as_whole(cell) if is_for_adults and are_widths else cell))
            except UnitError as error:
                faults.append((f"{columns[at][0]} of size {label}", row[at], str(error)))
    return Cells(tuple(cells), tuple(faults), unit == "in")


def _checked_as_whole(cell: Size) -> Size:
    if cell.dimension in ("bust", "hips") and (cell.max_cm or 0) < _MIN_WHOLE_CM:
        raise UnitError("it is too small for a whole girth, and the chart does not say it is measured flat")
    return cell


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
