"""Reading a column of prices, whose decimal mark is told from all of them together."""

import re
from collections.abc import Callable, Iterable

from crawlers.importers.tables.grids import Number
from crawlers.parsing.pages import offers
from crawlers.parsing.units import UnitError, plain

# Matches $89.95, 1 299,50 € and 49,-
_PRICE = re.compile(
    r"(?P<before>[^\d\s.,(+-]{0,4}) ?\+?(?P<amount>[.,]?\d[\d.,' ]*?)(?:[.,]-)? ?(?P<after>[^\d\s.,%-]{0,4})"
)


def currency_code(text: str) -> str:
    """The ISO code for a code or a sign. A bare `$` could be any of twenty dollars."""
    if not (code := offers.currency_code(plain(text).removesuffix("."))):
        raise UnitError("expected a currency's code, such as AUD")
    return code


def price_reader(texts: Iterable[str]) -> Callable[[str], tuple[float, str | None]]:
    """A parser for a column of prices, which gives the amount and any currency written with it."""
    # `1.250` is a thousand and more, unless the column's other prices show the point to be decimal.
    marks = (re.search(r"([.,])\d\d?(?!\d)\D*$", text) for text in texts)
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
