"""The `purchases` table: a row for each garment that a customer took, which may describe both of them too."""

import re
from dataclasses import replace
from datetime import date
from functools import cache

from crawlers.importers.tables import columns, feedback
from crawlers.importers.tables.cells import keyword, size_text, sku_text, yes_or_no
from crawlers.importers.tables.dates import read_dates
from crawlers.importers.tables.file_table import FileTable, last_stated
from crawlers.importers.tables.garments import category_of
from crawlers.importers.tables.keys import Keys
from crawlers.parsing.pages.product import Rules
from crawlers.parsing.units import UnitError
from warehouse.errors import UserError
from warehouse.records import Purchase, Size


def prepare(table: FileTable) -> FileTable:
    """The rows that are purchases, from the oldest to the newest, so that later rows' values win."""
    if not {"garment", "sku"} & set(table.headings):
        raise UserError(
            f"{table.label} has no column `garment` or `sku`. Map your own heading to one under `columns`: "
            f"`dressform probe {table.label}` suggests how."
        )
    if keyword(table.headings.get("sku", "")) == "lineitem sku":
        # Shopify states an order's status on its first line only. Its `Name` is the order's number.
        for name in table.cells.keys() & {"status", "cancelled", "date"}:
            stated = last_stated(table.column("name"), table.column(name))
            lines = zip(table.column(name), table.column("name"), strict=True)
            table.cells[name] = [cell or (order and stated.get(order)) for cell, order in lines]
    table = table.requiring("person")
    keys = zip(table.column("garment"), table.column("sku"), strict=True)
    table = table.without((not any(each) for each in keys), "the row has no `garment` or `sku`", "garment")
    cancelled = zip(
        table.parse("cancelled", lambda text: yes_or_no(text) is not False),
        table.parse("status", feedback.says_cancelled),
        strict=True,
    )
    table = table.without(map(any, cancelled), "the order was cancelled")
    if "date" not in table.cells:
        return table
    dates = [day or date.min for day in read_dates(replace(table, rejects=[]), "date")]
    return table.take(sorted(range(len(dates)), key=dates.__getitem__))


def with_catalogue_keys(table: FileTable, keys: Keys, sizes: list[Size]) -> FileTable:
    """The table with each garment under its key in the catalogue, and with the size of its SKU."""
    labels: dict[str | None, set[str]] = {}
    for size in sizes:
        labels.setdefault(size.sku, set()).add(size.size)
    by_sku = Keys({sku: min(each) for sku, each in labels.items() if sku and len(each) == 1})
    # With no catalogue and no `garment`, a file that has categories describes a garment for each SKU.
    sku_is_key = "garment" not in table.cells and "category" in table.cells

    @cache
    def resolve(garment: str | None, sku: str | None, colour: str | None) -> str | None:
        references = (sku, colour and f"{garment}#{colour}", garment)
        found = (keys.find(reference) for reference in references if reference)
        return next(filter(None, found), sku if sku_is_key else garment)

    garments = list(map(resolve, table.column("garment"), table.column("sku"), table.column("colour")))
    of_skus = zip(table.column("size"), table.parse("sku", by_sku.find), strict=True)
    return replace(
        table, cells=table.cells | {"garment": garments, "size": [own or sku for own, sku in of_skus]}
    )


def customer_columns(table: FileTable, rules: Rules) -> FileTable:
    names = {name: name for name in ("person", *columns.BODY)}
    return table.select(names | {_name_column(table, rules, "person"): "name"})


def garment_columns(table: FileTable, rules: Rules) -> FileTable:
    """One row for each garment, with the last stated value of each column that describes garments."""
    names = {name: name for name in columns.GARMENTS if name not in ("name", "status")}
    table = table.select(names | {_name_column(table, rules, "garment"): "name"})
    keys = table.column("garment")
    last_rows = {key: index for index, key in enumerate(keys) if key}
    stated = {name: last_stated(keys, cells) for name, cells in table.cells.items()}
    return replace(
        table,
        numbers=[table.numbers[index] for index in last_rows.values()],
        cells={name: list(map(by_key.get, last_rows)) for name, by_key in stated.items()},
    )


def read_purchases(table: FileTable) -> list[Purchase]:
    """The purchases. One that may or may not have come back is left out, so that it never counts as kept."""
    returns, quantities = table.parse("returned", feedback.parse_returned), table.parse("quantity", _quantity)
    names_returns = (
        table.cells.keys() & {"returned", "return_reason"} or min(filter(None, quantities), default=0) < 0
    )
    readable = zip(returns, table.column("returned"), quantities, table.column("quantity"), strict=True)
    table = table.where(
        (came is not None or not said) and (many or not count) for came, said, many, count in readable
    )
    if not names_returns:
        reason = "part of the order was refunded, and the file does not say which line"
        table = table.without(table.parse("status", feedback.says_partly_refunded), reason)
    returns, quantities = table.parse("returned", feedback.parse_returned), table.parse("quantity", _quantity)
    reasons = table.parse("return_reason", feedback.parse_return_reason)
    refunds = table.parse("status", feedback.says_returned)
    # A shop that marks only its returns leaves the cell blank for what was kept.
    blank = False if {"returned", "return_reason"} & set(table.cells) and False not in returns else None
    returned = [
        bool(reason or refund) or blank if stated is None else stated
        for stated, reason, refund in zip(returns, reasons, refunds, strict=True)
    ]
    fields = {
        "person": table.column("person"),
        "garment": table.column("garment"),
        "sku": table.parse("sku", sku_text),
        "size": table.parse("size", size_text),
        "date": read_dates(table, "date"),
        "quantity": [quantity or 1 for quantity in quantities],
        "fit": table.parse("fit", feedback.parse_fit),
        "rating": feedback.read_ratings(table),
        "returned": returned,
        "return_reason": [reason if came else None for reason, came in zip(reasons, returned, strict=True)],
        "row": table.origins,
    }
    purchases = list(map(Purchase, *(fields[name] for name in Purchase.__slots__)))
    return _with_refunds_applied(purchases) if any(n and n < 0 for n in quantities) else purchases


def _quantity(text: str) -> int:
    if not (found := re.fullmatch(r"(\(|-)?\+?0*([1-9]\d{0,5})(?:[.,]0+)?\)?", keyword(text))):
        raise UnitError("expected a whole number other than 0, so the purchase is left out")
    return -int(found[2]) if found[1] else int(found[2])


def _with_refunds_applied(purchases: list[Purchase]) -> list[Purchase]:
    """A row with a negative quantity is a refund. It marks her last purchase of that size as returned."""
    sales = [replace(each, returned=bool(each.returned)) for each in purchases if each.quantity > 0]
    kept: dict[object, list[int]] = {}
    for index, sale in enumerate(sales):
        kept.setdefault((sale.person, sale.garment or sale.sku, sale.size), []).append(index)
    for refund in (each for each in purchases if each.quantity < 0):
        if indices := kept.get((refund.person, refund.garment or refund.sku, refund.size)):
            index = indices.pop()
            reason = refund.return_reason or sales[index].return_reason
            sales[index] = replace(sales[index], returned=True, return_reason=reason)
        else:
            sales.append(replace(refund, quantity=-refund.quantity, returned=True))
    return sales


def _name_column(table: FileTable, rules: Rules, owner: str) -> str:
    """The column that names the `person` or the `garment`. A bare `name` or `title` may be neither's."""
    if f"{owner}_name" in table.cells or "name" not in table.cells:
        return f"{owner}_name"
    names = table.distinct("name")[:200]

    def follows(key: str) -> bool:
        """Whether nearly every key has one name. A few are renamed over time."""
        pairs = {pair for pair in zip(table.column(key), table.column("name"), strict=True) if all(pair)}
        return 0 < len(pairs) <= 1.1 * len(dict(pairs)) and all(re.search(r"[^\W\d]", name) for name in names)

    # A name that may be a customer's is never published as a garment's.
    reads_as_garment = 2 * sum(bool(category_of("", name, rules)) for name in names) > len(names)
    may_be_hers = follows("person") and not reads_as_garment
    if owner == "person":
        return "name" if may_be_hers and keyword(table.headings["name"]) != "title" else ""
    return "name" if follows("garment") and not may_be_hers else ""
