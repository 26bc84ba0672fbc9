"""The `garments` table, and the columns that describe garments in `purchases`."""

import hashlib
import json

from crawlers.importers.tables.cells import keyword, read_stock
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.prices import currency_code, price_reader
from crawlers.parsing.audience import audience_of
from crawlers.parsing.categories import EXCLUDED
from crawlers.parsing.model_notes import strip_model_notes
from crawlers.parsing.pages.product import Rules
from crawlers.products import NO_CATEGORY, NOT_RECOMMENDED
from warehouse.categories import CATEGORIES, Category
from warehouse.records import Audience, Garment

_LETTERS = {"m": "male", "h": "male", "f": "female", "w": "female", "u": "unisex"}


def read_garments(table: FileTable, rules: Rules) -> list[Garment]:
    table = table.requiring("garment")
    headed = table.units.get("price", "$")
    prices = table.parse("price", price_reader(table.distinct("price")))
    currencies, stock = table.parse("currency", currency_code), read_stock(table, rules.vocabulary)
    garments: dict[str, tuple[str, Garment]] = {}
    for index, row in enumerate(table.rows):
        cells = row.cells
        kind, name = cells.get("category", ""), cells.get("name", "")
        if not (category := category_of(kind, name, rules)):
            is_excluded = rules.categories.decide([kind], name) == EXCLUDED
            reason = (
                NOT_RECOMMENDED
                if is_excluded
                else NO_CATEGORY
                if kind or name
                else "the row has no `category`"
            )
            table.reject(index, "name" if name and not kind else "category", reason)
            continue
        price, signed = prices[index] or (None, None)
        stated = stated_audience([cells.get(column) for column in ("age_group", "audience", "gender")], rules)
        garment = Garment(
            cells["garment"],
            category,
            description=strip_model_notes(cells.get("description", ""), rules.vocabulary).strip() or None,
            price=price,
            currency=currencies[index]
            or signed
            or (rules.currency if headed == "$" else currency_code(headed)),
            in_stock=stock[index],
            audience=audience_of([kind], name, vocabulary=rules.vocabulary, stated=stated),
            content_hash=content_hash([cells, headed]),
            **{column: cells.get(column) for column in ("style", "name", "brand", "colour", "url")},
        )
        first_row, first = garments.setdefault(garment.key, (row.origin, garment))
        if first != garment:
            table.reject(
                index, "garment", f"{first_row} has this garment too: give each colourway its own key"
            )
    return [garment for _, garment in garments.values()]


def category_of(kind: str, name: str, rules: Rules) -> Category | None:
    """The category that a cell such as `Dresses`, and a name such as `Silk blouse`, mean together."""
    category = rules.categories.of(keyword(kind).split(">")[::-1] if kind else [], name)
    # One of Dressform's own category words wins over the name, unless that says swimwear or the like.
    return keyword(kind) if category and keyword(kind) in CATEGORIES else category


def stated_audience(cells: list[str | None], rules: Rules) -> Audience | None:
    """The audience in columns such as `age_group` and `gender`. The first cell that names one decides."""
    said = (_LETTERS.get(keyword(cell), cell) for cell in cells if cell)
    return next(filter(None, (audience_of([cell], "", vocabulary=rules.vocabulary) for cell in said)), None)


def content_hash(cells: object) -> str:
    return hashlib.sha256(json.dumps(cells, sort_keys=True).encode()).hexdigest()[:24]
