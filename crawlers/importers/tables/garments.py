"""The `garments` and `sizes` tables."""

import hashlib
import json
from dataclasses import replace
from functools import cache, partial
from typing import get_args

from crawlers.importers.tables.cells import (
    YES_OR_NO,
    currency_code,
    has,
    one_of,
    price_reader,
    reject,
    typical,
    unit_needed,
    value,
)
from crawlers.importers.tables.table import FileTable
from crawlers.parsing.categories import Categories
from crawlers.parsing.model_notes import strip_model_notes
from crawlers.parsing.sizes import chart_cell
from crawlers.parsing.units import UnitError, plain
from warehouse.categories import CATEGORIES, Category
from warehouse.records import Basis, Garment, Size

GARMENT_KEY = ("garment id", "sku", "product id", "product")
GARMENT_COLUMNS = {
    "garment": (*GARMENT_KEY, "id"),
    "style": ("style id",),
    "category": ("type",),
    "name": ("title",),
    "brand": (),
    "colour": ("color",),
    "description": (),
    "price": (),
    "currency": (),
    "url": ("link",),
    "in_stock": ("available",),
}
_DIMENSIONS = {
    "bust": ("chest",),
    "waist": (),
    "hips": ("hip",),
    "length": (),
    "sleeve": ("sleeve length",),
    "inseam": ("inside leg",),
    "underbust": (),
}
SIZE_COLUMNS = {"garment": GARMENT_KEY, "size": (), **_DIMENSIONS, "basis": (), "in_stock": ("available",)}

_SMALLEST_TYPICAL_CM = {"bust": 65, "hips": 65, "waist": 50}
"""A chart whose middle value is below this is in inches, or measures the garment laid flat."""
_CATEGORIES = Categories({})


@cache
def parse_category(text: str) -> Category:
    """The category that a cell or a name such as `Dresses` or `Silk blouse` means."""
    if category := _CATEGORIES.of([plain(text)], plain(text)):
        return category
    raise UnitError(f"expected one of {', '.join(CATEGORIES)}")


def read_garments(table: FileTable) -> list[Garment]:
    parse_price, parse_stock = price_reader(table), one_of(YES_OR_NO)
    headed = table.units.get("price", "$")
    garments: dict[str, tuple[str, Garment]] = {}
    for row in table.rows:
        told_by = "name" if "name" in row.cells and "category" not in row.cells else "category"
        category = value(table, row, told_by, parse_category) if has(table, row, "garment", told_by) else None
        if category is None:
            continue
        price, signed = value(table, row, "price", parse_price) or (None, None)
        currency = value(table, row, "currency", currency_code) or signed
        content = json.dumps([row.cells, headed], sort_keys=True)
        garment = Garment(
            row.cells["garment"],
            category,
            description=strip_model_notes(row.cells.get("description", "")).strip() or None,
            price=price,
            currency=currency or (None if headed == "$" else currency_code(headed)),
            in_stock=value(table, row, "in_stock", parse_stock),
            content_hash=hashlib.sha256(content.encode()).hexdigest()[:24],
            **{name: row.cells.get(name) for name in ("style", "name", "brand", "colour", "url")},
        )
        first_row, first = garments.setdefault(garment.key, (row.origin, garment))
        if first != garment:
            reject(
                table, row, "garment", f"{first_row} has this garment too: give each colourway its own key"
            )
    return [garment for _, garment in garments.values()]


def read_sizes(table: FileTable) -> list[Size]:
    for name, smallest in _SMALLEST_TYPICAL_CM.items():
        if (typical(table, name) or smallest) < smallest:
            raise unit_needed(table, name, "is too small for a whole girth in cm", "in")
    parse_basis, parse_stock = one_of(get_args(Basis)), one_of(YES_OR_NO)
    charted = [(name, table.units.get(name, "cm")) for name in _DIMENSIONS if name in table.headings]
    charts: dict[tuple[str, str, str], tuple[str, list[Size]]] = {}
    for row in table.rows:
        if not has(table, row, "garment", "size"):
            continue
        garment, label = row.cells["garment"], row.cells["size"]
        basis: Basis | None = value(table, row, "basis", parse_basis) if "basis" in row.cells else "garment"
        if basis is None:
            continue
        read = (
            value(table, row, name, partial(chart_cell, garment, label, name, unit=unit, basis=basis))
            for name, unit in charted
        )
        cells = list(filter(None, read)) or [Size(garment, label, basis=basis)]
        in_stock = value(table, row, "in_stock", parse_stock)
        cells = [replace(cell, in_stock=in_stock, row=row.origin) for cell in cells]
        first_row, first = charts.setdefault((garment, label, basis), (row.origin, cells))
        if first is not cells and first != [replace(cell, row=first_row) for cell in cells]:
            reject(table, row, "size", f"{first_row} gives other values for this size")
    return [cell for _, cells in charts.values() for cell in cells]
