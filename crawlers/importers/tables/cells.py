"""Reading the cells of a table. A value that cannot be read is rejected, and the rest of its row is kept."""

import re
from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import TypeVar

from crawlers.importers.tables.grids import Number
from crawlers.importers.tables.table import FileTable, Row
from crawlers.parsing.pages import offers
from crawlers.parsing.units import UnitError, plain
from warehouse.errors import UserError
from warehouse.records import Reject

T = TypeVar("T")

YES_OR_NO = dict.fromkeys(("true", "yes", "y", "t", "1", "x", "in stock", "instock", "available"), True) | (
    dict.fromkeys(("false", "no", "n", "f", "0", "out of stock", "outofstock", "sold out"), False)
)
# Matches $89.95, 1 299,50 € and 49,-
_PRICE = re.compile(
    r"(?P<before>[^\d\s.,(+-]{0,4}) ?\+?(?P<amount>[.,]?\d[\d.,' ]*?)(?:[.,]-)? ?(?P<after>[^\d\s.,%-]{0,4})"
)
_BARE = re.compile(r"(\d+(?:[.,]\d+)?)(?: ?- ?[\d.,]+)?")
_MIN_SAMPLE = 3  # with fewer numbers, an implausible one is a typo and says nothing of the column's unit


def value(table: FileTable, row: Row, column: str, parse: Callable[[str], T]) -> T | None:
    """A cell's value: None if it is blank, or if it is rejected."""
    if (text := row.cells.get(column)) is None:
        return None
    try:
        return parse(text)
    except UnitError as error:
        reject(table, row, column, str(error))
        return None


def reject(table: FileTable, row: Row, column: str | None, reason: str) -> None:
    text = row.cells.get(column or "")
    table.rejects.append(Reject(row.origin, column, text, reason, row.cells.get("person")))


def has(table: FileTable, row: Row, *columns: str) -> bool:
    """Whether a row has these cells. One that lacks any is rejected."""
    lacking = next((column for column in columns if column not in row.cells), None)
    if lacking:
        reject(table, row, lacking, f"the row has no `{lacking}`")
    return not lacking


def one_of(meanings: Mapping[str, T] | Sequence[T]) -> Callable[[str], T]:
    """A parser for a column that holds one of a few words, in any case."""
    known = meanings if isinstance(meanings, Mapping) else {str(word): word for word in meanings}

    def parse(text: str) -> T:
        if (word := plain(text).lower().removesuffix(".")) not in known:
            raise UnitError(f"expected one of {', '.join(dict.fromkeys(map(str, known.values()))).lower()}")
        return known[word]

    return parse


def typical(table: FileTable, column: str) -> float | None:
    """The median of a column's numbers that have no unit, in the cell or in the heading."""
    bare = (_BARE.fullmatch(row.cells.get(column, "")) for row in table.rows)
    numbers = [float(found[1].replace(",", ".")) for found in bare if found]
    return median(numbers) if len(numbers) >= _MIN_SAMPLE and column not in table.units else None


def unit_needed(table: FileTable, column: str, problem: str, unit: str) -> UserError:
    heading = table.headings[column]
    return UserError(
        f"In {table.label}, `{heading}` {problem}. Put the unit in its heading, as in `{heading} ({unit})`."
    )


def currency_code(text: str) -> str:
    """The ISO code for a code or a sign. A bare `$` could be any of twenty dollars."""
    if not (code := offers.currency_code(text)):
        raise UnitError("expected a currency's code, such as AUD")
    return code


def price_reader(table: FileTable) -> Callable[[str], tuple[float, str | None]]:
    """A parser for this table's prices, which gives the amount and any currency written with it."""
    # `1.250` is a thousand and more, unless the column's other prices show the point to be decimal.
    marks = (re.search(r"([.,])\d\d?(?!\d)\D*$", row.cells.get("price", "")) for row in table.rows)
    decimal_marks = {mark[1] for mark in marks if mark}

    def parse(text: str) -> tuple[float, str | None]:
        if isinstance(text, Number) or re.fullmatch(r"\d+(\.\d+)?[eE][+-]?\d\d?", text):
            amount, sign = float(text), ""
        elif found := _PRICE.fullmatch(plain(text)):
            amount, sign = _amount(found["amount"], decimal_marks), found["after"] or found["before"]
        else:
            amount, sign = -1, ""
        if amount < 0 or sign.lower() in ("k", "m"):
            raise UnitError("expected a price such as 89.95")
        return amount, None if sign.isalpha() and not sign.isupper() else offers.currency_code(sign)

    return parse


def _amount(digits: str, decimal_marks: set[str]) -> float:
    digits = re.sub("[' ]", "", digits)
    whole, mark, last = re.split(r"([.,])(?=\d*$)", digits) if re.search("[.,]", digits) else (digits, "", "")
    is_decimal = len(last) != 3 or decimal_marks == {mark} or whole in ("", "0") or not whole.isdigit()
    if mark and (mark in whole or not is_decimal):
        whole, last = digits, ""
    if not re.fullmatch(r"\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole):
        raise UnitError("expected a price such as 89.95")
    return float(f"0{re.sub('[.,]', '', whole)}.{last}")
