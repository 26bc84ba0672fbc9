"""The `sizes` table: one row for each size of each garment, with its chart and its stock."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import median
from typing import get_args

from crawlers.importers.tables.cells import MIN_SAMPLE, keyword, one_of, read_stock, size_text, sku_text
from crawlers.importers.tables.columns import DIMENSIONS, GIRTHS
from crawlers.importers.tables.file_table import FileTable
from crawlers.parsing.sizes import chart_cell
from crawlers.parsing.units import UnitError, parse_range
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Basis, Length, Size

Range = tuple[float, float]  # the least and the most, in cm

# In cm. A column whose median is below this is in inches, or measures garments laid flat.
_SMALLEST_MEDIAN = {"bust": 65, "hips": 65, "waist": 50}
# In cm. No adult's garment is below this in its largest size, even unstretched.
_SMALLEST_GARMENT = {"bust": 60, "hips": 62, "waist": 46}
_LENGTHS: dict[str, Length] = {length: length for length in get_args(Length)}
_BASES = {**{basis: basis for basis in get_args(Basis)}, "flat": "garment", "laid flat": "garment"}


def read_sizes(table: FileTable, vocabulary: Vocabulary) -> list[Size]:
    table = table.requiring("garment").requiring("size")
    table = table.where(table.parse("size", size_text))
    bases = table.parse("basis", one_of(_BASES))
    table = table.where(basis or not cell for basis, cell in zip(bases, table.column("basis"), strict=True))
    bases, labels = table.parse("basis", one_of(_BASES)), table.parse("size", size_text)
    stock, skus = read_stock(table, vocabulary), table.parse("sku", sku_text)
    lengths = table.parse("length", lambda text: _LENGTHS.get(keyword(text)))
    ranges = {name: _ranges(table, name) for name in DIMENSIONS}
    charts: dict[object, tuple[str, list[Size]]] = {}
    for index, (garment, label) in enumerate(zip(table.column("garment"), labels, strict=True)):
        origin, length = table.origin(index), lengths[index]
        size = Size(
            str(garment),
            f"{label} {length.title()}" if length and length != "regular" else str(label),
            basis="body" if bases[index] == "body" else "garment",
            in_stock=stock[index],
            sku=skus[index],
            length=length,
        )
        stated = ((name, values[index]) for name, values in ranges.items())
        cells = [replace(size, dimension=name, min_cm=cm[0], max_cm=cm[1]) for name, cm in stated if cm] or [
            size
        ]
        first_row, first = charts.setdefault((garment, size.size, size.basis), (origin, cells))
        if first != cells:
            table.reject(index, "size", f"{first_row} gives other values for this size")
    return [replace(cell, row=origin) for origin, cells in charts.values() for cell in cells]


def _ranges(table: FileTable, name: str) -> list[Range | None]:
    """One dimension of each row, from its own column, its flat column, or its least and its most."""
    ranges: list[Range | None] = [None] * len(table.numbers)
    is_flat = [name in GIRTHS and "flat" in keyword(cell or "") for cell in table.column("basis")]
    for column in filter(table.cells.__contains__, (name, f"{name}_min", f"{name}_max", f"flat_{name}")):
        flat = [each or column.startswith("flat_") for each in is_flat]
        for doubled in set(flat):
            indices = [index for index, each in enumerate(flat) if each == doubled]
            rows = table.take(indices)
            if not doubled:
                _check_whole_girths(rows, column, name)
            values = rows.parse(column, partial(_cell, name, table.units.get(column, "cm"), doubled))
            for index, value in zip(indices, values, strict=True):
                if value and (earlier := ranges[index]) and column.endswith("_max"):
                    value = min(earlier[0], value[0]), max(earlier[1], value[1])
                ranges[index] = value or ranges[index]
    if name in _SMALLEST_GARMENT:
        _reject_flat_garments(table, name, ranges)
    return ranges


def _cell(name: str, unit: str, doubled: bool, text: str) -> Range | None:
    if name == "length" and keyword(text) in _LENGTHS:
        return None
    least, most = (2 * cm if doubled else cm for cm in parse_range(text, unit))
    chart_cell("", "", name, f"{least:g}-{most:g}")  # raises UnitError for what no garment measures
    return least, most


def _check_whole_girths(table: FileTable, column: str, name: str) -> None:
    """Refuse a column that is in inches or measured flat throughout, and does not say so."""
    cm = {}
    for text in table.distinct(column):
        with suppress(UnitError):
            cm[text] = parse_range(text, table.units.get(column, "cm"))[1]
    values = [cm[cell] for cell in table.column(column) if cell in cm]
    if len(values) >= MIN_SAMPLE and median(values) < _SMALLEST_MEDIAN.get(name, 0):
        has_unit = column in table.units or any(re.search('[a-z"]', text) for text in cm)
        flat = f"{name} (flat, {table.units.get(column, 'cm')})"
        problem = "is too small for a whole girth. It may be measured flat" + (
            "" if has_unit else ", or in inches"
        )
        raise table.refusal(column, problem, flat, *([] if has_unit else [f"{table.headings[column]} (in)"]))


def _reject_flat_garments(table: FileTable, name: str, ranges: list[Range | None]) -> None:
    """Reject the girths of any one garment that are too small in all of its sizes."""
    largest: dict[str | None, float] = defaultdict(float)
    for garment, cm in zip(table.column("garment"), ranges, strict=True):
        largest[garment] = max(largest[garment], cm[1] if cm else 0)
    for index, garment in enumerate(table.column("garment")):
        if ranges[index] and largest[garment] < _SMALLEST_GARMENT[name]:
            ranges[index] = None
            table.reject(
                index, name, "it is too small for a whole girth: if it is measured flat, set `basis` to flat"
            )
