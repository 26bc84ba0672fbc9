"""Reading people's heights, girths and weights, and refusing a column whose unit would be misread."""

import re
from collections.abc import Callable
from functools import partial
from statistics import fmean, median

from crawlers.importers.tables.cells import MIN_SAMPLE
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.headings import LARGER_UNIT, SMALLER_UNIT
from crawlers.parsing.units import PLAUSIBLE, UnitError, parse_measurement

# A number with no unit: "165", "61,5".
_BARE = re.compile(r"\d+(?:[.,]\d+)?")
# 5.10 and 5.10 ft; 10.12 and 10.12 st. The figures after the point may be inches or pounds.
_DOTTED = {
    "height": re.compile(r"([4-7])(?:[.,](\d\d?))? ?(ft|feet|')?", re.IGNORECASE),
    "weight": re.compile(r"(\d\d?)(?:[.,](\d\d?))? ?(st|stones?)?", re.IGNORECASE),
}
# A body is nearly a cylinder: kg = height * (mean of bust, waist and hips)^2 / this, with lengths in cm.
_CM3_PER_KG = 21_000
# Pounds taken for kg are 2.2 times that estimate. This ratio is between them and a true weight.
_WRONG_WEIGHT_RATIO = 1.6
# In kg/m^2. No group's median is this high, and slim women's pounds, taken for kg, are higher.
_HIGHEST_MEDIAN_BMI = 38


def read_measurements(table: FileTable) -> dict[str, list[float | None]]:
    """Each row's measurements in cm or kg, under the keys of PLAUSIBLE."""
    for name in PLAUSIBLE:
        _check_unit(table, name)
    values = {name: table.parse(name, _parser(table, name)) for name in PLAUSIBLE}
    _check_weights(table, values)
    return values


def _bare_numbers(table: FileTable, name: str) -> list[float]:
    """A column's numbers that have no unit, in the cell or in the heading."""
    cells = () if name in table.units else table.cells.get(name, ())
    return [float(cell.replace(",", ".")) for cell in cells if cell and _BARE.fullmatch(cell)]


def _check_unit(table: FileTable, name: str) -> None:
    """Refuse a column that is in another unit throughout, which would otherwise just be empty."""
    if len(numbers := _bare_numbers(table, name)) < MIN_SAMPLE:
        return
    middle, (low, high), heading = median(numbers), PLAUSIBLE[name], table.headings[name]
    if not (low <= middle <= high or (name == "height" and middle < 8)):  # such a height is in m or ft
        unit, larger, smaller = ("kg", "st", "lb") if name == "weight" else ("cm", "in", "mm")
        raise table.refusal(
            name, f"cannot be in {unit}", f"{heading} ({larger if middle < low else smaller})"
        )


def _parser(table: FileTable, name: str) -> Callable[[str], float]:
    unit = table.units.get(name)
    parse = partial(parse_measurement, name, unit=unit and unit.split()[0])
    if name not in _DOTTED:
        return parse
    larger, pattern = LARGER_UNIT[name], _DOTTED[name]
    smaller, ratio = SMALLER_UNIT[larger]
    in_larger = (unit or "").startswith(larger) or (name == "height" and not unit)
    texts = table.distinct(name)
    dotted = {text: found for text in texts if (found := pattern.fullmatch(text)) and (in_larger or found[3])}
    parts = {int(found[2]) for found in dotted.values() if found[2]}
    is_decimal = unit != f"{larger} {smaller}" and any(part >= ratio for part in parts)
    is_compound = unit == f"{larger} {smaller}" or (not is_decimal and any(part >= 10 for part in parts))
    example = "5.6 may mean 5'6\"" if name == "height" else "9.7 may mean 9st 7lb"
    if any(parts) and not (is_decimal or is_compound) and 2 * len(dotted) > len(texts):
        problem = f"is ambiguous: {example}, or be a decimal. Write it with its units, or in cm or kg"
        raise table.refusal(name, problem, f"{name} ({larger} {smaller})")

    def parse_dotted(text: str) -> float:
        if not (found := dotted.get(text)):
            return parse(text)
        whole, part = found[1], found[2] or "0"
        # A spreadsheet saves 5.10 as 5.1, unless the column shows that it has kept the zero.
        if is_compound and int(part) < ratio and (part != "1" or 10 in parts):
            return parse(f"{whole}{larger} {int(part)}{smaller}")
        if not int(part) or (is_decimal and not 10 <= int(part) < ratio):
            return parse(f"{whole}.{part}{larger}")
        raise UnitError(f"it is ambiguous: write both units, as in {whole}{larger} 1{smaller}")

    return parse_dotted


def _check_weights(table: FileTable, values: dict[str, list[float | None]]) -> None:
    """Refuse bare weights that are pounds, and reject any weight that her girths rule out."""
    weights, heading = values["weight"], table.headings.get("weight")
    rows = zip(values["height"], weights, values["bust"], values["waist"], values["hips"], strict=True)
    body_mass_indices, wrong = [], []
    for index, (height, weight, bust, waist, hips) in enumerate(rows if heading else ()):
        if height and weight:
            body_mass_indices.append(weight / (height / 100) ** 2)
        if height and weight and bust and waist and hips:
            ratio = weight / (height * fmean((bust, waist, hips)) ** 2 / _CM3_PER_KG)
            wrong += [index] * (max(ratio, 1 / ratio) > _WRONG_WEIGHT_RATIO)
    if len(bare := _bare_numbers(table, "weight")) >= MIN_SAMPLE:
        in_inches = any(unit.startswith(("in", "ft")) for unit in table.units.values()) or any(
            re.search(r"\d ?(?:\"|'|in|ft)|^[4-7]\b", text) for text in table.distinct("height")[:100]
        )
        too_heavy = 2 * len(wrong) > len(bare) or median(body_mass_indices or [0]) > _HIGHEST_MEDIAN_BMI
        if in_inches or too_heavy:
            why = "the lengths are in inches" if in_inches else "as kg it is too much for these bodies"
            raise table.refusal(
                "weight", f"may be in pounds, since {why}", f"{heading} (lb)", f"{heading} (kg)"
            )
    for index in wrong:
        table.reject(index, "weight", "the weight does not agree with her girths: is it in pounds, or in kg?")
        weights[index] = None
