"""A Google Merchant feed, as RSS, Atom or delimited text. Each item is one variant of its `item_group_id`."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from urllib.parse import parse_qsl, urlencode, urlsplit

from crawlers.importers.exports.entry import (
    Entry,
    ExportFormat,
    first_stated,
    grouped,
    listed,
    pictures_of,
    sections_of,
)
from crawlers.importers.tables.cells import keyword, read_stock, size_text, sku_text
from crawlers.importers.tables.file_table import FileTable, Row
from crawlers.importers.tables.prices import price_reader
from crawlers.parsing.options import variant_of
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.vocabulary import Vocabulary

_NAMES = """
id item_group_id item_group_title title link image_link additional_image_link price sale_price
sale_price_effective_date brand product_type google_product_category gender age_group size size_system
size_type product_highlight
"""
_COLUMNS = {
    **{name: (f"g {name}",) for name in _NAMES.split()},
    "description": ("g description", "summary"),
    "color": ("g color", "colour"),
    "in_stock": ("availability", "g availability"),
}
_SYSTEMS = {"US": "US", "UK": "UK", "AU": "AU", "EU": "EU", "DE": "EU", "FR": "FR", "IT": "IT", "JP": "JP"}
# a link's parameters, such as utm_source
_OF_ONE_VISIT = re.compile(r"variant|utm_.*|attribute_.*|size|colou?r")


def _read(table: FileTable, rules: Rules) -> Iterator[Entry]:
    table = table.requiring("id")
    rows, skus, stock = table.rows, table.parse("id", sku_text), read_stock(table, rules.vocabulary)
    parse_price = price_reader(table.distinct("price"))
    regular, sale = table.parse("price", parse_price), table.parse("sale_price", parse_price)
    sizes = table.parse("size", lambda text: list(map(size_text, listed(text))))
    for key, indices in grouped(row.cells.get("item_group_id") or row.cells["id"] for row in rows).items():
        own = [rows[index] for index in indices]
        cells = first_stated(own)
        variants, shown = [], []
        for index, item in zip(indices, (row.cells for row in own), strict=True):
            price, currency = (sale[index] if _sale_is_on(item) else None) or regular[index] or (None, None)
            length = next(
                (each for each in listed(keyword(item.get("size_type", ""))) if each in ("petite", "tall")),
                "",
            )
            system = _SYSTEMS.get(item.get("size_system", "").upper())
            for size in sizes[index] or [""]:
                label = f"{system} {size}" if system and size[:1].isdigit() else size
                options = {"color": item.get("color"), "size": label, "length": length}
                variant = variant_of(
                    {name: value for name, value in options.items() if value}, rules.vocabulary
                )
                variants.append(
                    replace(variant, sku=skus[index], price=price, currency=currency, in_stock=stock[index])
                )
            urls = [item.get("image_link"), *re.split(r", ?(?=http)", item.get("additional_image_link", ""))]
            shown += [(url, variants[-1].colour) for url in urls]
        product = Product(
            _product_link(cells.get("link", "")),
            name=cells.get("item_group_title") or _name(own, rules.vocabulary),
            brand=cells.get("brand"),
            sections=sections_of(listed(cells.get("product_type"))),
            variants=variants,
            pictures=pictures_of(shown),
        )
        description = "<br>".join(
            cells[name] for name in ("description", "product_highlight") if name in cells
        )
        taxonomy = [path] if (path := cells.get("google_product_category")) else []
        yield Entry(
            key,
            product,
            description.replace("\n", "<br>"),
            own,
            taxonomy,
            cells.get("gender"),
            cells.get("age_group"),
        )


def _sale_is_on(item: dict[str, str]) -> bool:
    """A period is written 2026-02-24T13:00-0800/2026-02-28T15:30-0800. Without one, the sale is on."""
    days = re.findall(r"\d{4}-\d\d-\d\d", item.get("sale_price_effective_date", ""))
    return len(days) != 2 or days[0] <= date.today().isoformat() <= days[1]


def _name(rows: list[Row], vocabulary: Vocabulary) -> str | None:
    """The first item's title, without the colour and the size at its end: `Wrap Dress - Red / S`."""
    cells = rows[0].cells
    stated = "|".join(re.escape(cells[name]) for name in ("color", "size") if name in cells)
    title = html.unescape(cells.get("title", ""))  # feeds often escape text that is already in CDATA
    found = vocabulary.find(title, "sizes")
    leads = ["in", *(title[each.start : each.end] for each in found if each.senses[0].meaning == "size")]
    lead = "|".join(map(re.escape, leads))
    for _ in range(2 if stated else 0):
        title = re.sub(
            rf"(?:[-–,/|( ]){{1,4}}(?:(?:{lead})[:.]? )?(?:{stated})\)?$", "", title, flags=re.IGNORECASE
        )
    return title or None


def _product_link(url: str) -> str:
    """The address of an item's product, without the parameters that pick a variant or track a click."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    kept = [pair for pair in parse_qsl(parts.query) if not _OF_ONE_VISIT.fullmatch(pair[0])]
    return parts._replace(query=urlencode(kept)).geturl()


GOOGLE = ExportFormat("Google Merchant feed", _COLUMNS, ("id", "title", "link", "price"), _read)
