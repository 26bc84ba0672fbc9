"""Shopify's product CSV, under its present headings and its earlier ones.

A product's rows share a handle. The first has its title and the names of its options. Each row with an
option value is a variant, and any row may add a photo.
"""

from collections.abc import Iterator
from dataclasses import replace

from crawlers.importers.exports.entry import (
    Entry,
    ExportFormat,
    first_stated,
    grouped,
    listed,
    pictures_of,
    sections_of,
)
from crawlers.importers.tables.cells import keyword, size_text, sku_text, yes_or_no
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.prices import price_reader
from crawlers.parsing.options import variant_of
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.units import UnitError

_OPTIONS = ("option1", "option2", "option3")
_COLUMNS = {
    "handle": ("url handle",),
    "title": (),
    "description": ("body html",),
    "vendor": (),
    "type": ("product type", "custom product type"),
    "product_category": ("standardized product type",),
    "google_category": ("google shopping google product category",),
    "gender": ("google shopping gender", "target gender product metafields shopify target gender"),
    "age_group": ("google shopping age group", "age group product metafields shopify age group"),
    "tags": (),
    "published": ("published on online store",),
    "status": (),
    **{f"{option}_{part}": () for option in _OPTIONS for part in ("name", "value")},
    "sku": ("variant sku",),
    "price": ("variant price",),
    "inventory_tracker": ("variant inventory tracker",),
    "inventory_quantity": ("variant inventory qty",),
    "inventory_policy": ("variant inventory policy", "continue selling when out of stock"),
    "image": ("image src", "product image url"),
    "variant_image": ("variant image url",),
}


def _read(table: FileTable, rules: Rules) -> Iterator[Entry]:
    table = table.requiring("handle")
    rows, skus = table.rows, table.parse("sku", sku_text)
    prices = table.parse("price", price_reader(table.distinct("price")))
    values = {option: table.parse(f"{option}_value", size_text) for option in _OPTIONS}
    stock = _stock(table)
    # A shop that sells through another front end publishes nothing to Shopify's own.
    publishes = any(map(yes_or_no, table.distinct("published")))
    for handle, indices in grouped(table.column("handle")).items():
        own = [rows[index] for index in indices]
        cells = first_stated(own)
        off_sale = keyword(cells.get("status", "")) in ("draft", "archived") or (
            publishes and yes_or_no(cells.get("published", "")) is False
        )
        variants = []
        shown: list[tuple[str | None, str | None]] = [(row.cells.get("image"), None) for row in own]
        for index in indices:
            if rows[index].cells.keys() & {"option1_value", "sku", "price"}:
                named = ((cells.get(f"{option}_name"), values[option][index]) for option in _OPTIONS)
                variant = variant_of(
                    {name: value for name, value in named if name and value}, rules.vocabulary
                )
                price, _ = prices[index] or (None, None)
                in_stock = False if off_sale else stock[index]
                variants.append(replace(variant, sku=skus[index], price=price or None, in_stock=in_stock))
                shown.append((rows[index].cells.get("variant_image"), variant.colour))
        product = Product(
            f"/products/{handle}",
            name=cells.get("title"),
            brand=cells.get("vendor"),
            sections=sections_of([cells.get("type")]),
            tags=listed(cells.get("tags")),
            variants=variants,
            pictures=pictures_of(shown),
        )
        taxonomy = [path for name in ("product_category", "google_category") if (path := cells.get(name))]
        yield Entry(
            handle,
            product,
            cells.get("description", ""),
            own,
            taxonomy,
            cells.get("gender"),
            cells.get("age_group"),
        )


def _stock(table: FileTable) -> list[bool | None]:
    """Whether each variant can be bought. A shop with several locations exports no quantities."""

    def any_left(text: str) -> bool:
        if (stated := yes_or_no(text)) is None:
            raise UnitError("expected a count, so it is taken to be out of stock")
        return stated

    is_tracked = table.column("inventory_tracker") if "inventory_tracker" in table.cells else None
    oversold = table.parse("inventory_policy", lambda text: keyword(text) == "continue" or yes_or_no(text))
    left, counts = table.parse("inventory_quantity", any_left), table.column("inventory_quantity")
    return [
        True
        if oversold[index] or (is_tracked and not is_tracked[index])
        else bool(left[index])
        if count
        else None
        for index, count in enumerate(counts)
    ]


SHOPIFY = ExportFormat("Shopify product CSV", _COLUMNS, ("handle", "title", "option1_value"), _read)
