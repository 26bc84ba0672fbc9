"""Prices and stock, as shops write them."""

import re
from functools import lru_cache

from price_parser import Price

from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary

_DOLLARS = {"A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "US$": "USD", "C$": "CAD", "CA$": "CAD", "R$": "BRL"}
_SIGNS = {
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "LEI": "RON",
    "ZŁ": "PLN",
    "KČ": "CZK",
    "FT": "HUF",
    "ЛВ": "BGN",
    "₺": "TRY",
    "₩": "KRW",
    "₪": "ILS",
    **_DOLLARS,
}
_IN_THOUSANDTHS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"}
_HIGH_VALUE = {"AUD", "CAD", "CHF", "EUR", "GBP", "NZD", "USD"}
_MAX_PRICE = 1e12  # past this it is a barcode, in any currency
_NONE_LEFT = re.compile(r"(?<![\d.,])0+ \w")  # "0 in stock"


@lru_cache(maxsize=1024)
def read_price(text: str, currency: str | None = None) -> tuple[float | None, str | None]:
    """The amount, and the ISO code: that of `currency`, else of a sign in the text that has only one."""
    code = currency_code(currency)
    # "1.299" is over a thousand, and so is "29.990" in pesos, but no garment costs 79.000 euros.
    has_thousandths = code in _IN_THOUSANDTHS or (code in _HIGH_VALUE and text.find(".") > 1)
    if re.fullmatch(r"\d+(?:\.\d+)?", text) and (not re.search(r"\.\d{3}$", text) or has_thousandths):
        amount: float | None = float(text)
    else:
        price = Price.fromstring(text.strip().partition("\n")[0][:200])
        written = re.search(r"\b[A-Z]{3}\b(?<!NOW|WAS|RRP|VAT|GST|OFF)", text)
        amount, code = (
            price.amount_float,
            code or currency_code(price.currency) or currency_code(written and written[0]),
        )
    return (amount if amount and amount < _MAX_PRICE else None), code


@lru_cache(maxsize=1024)
def read_availability(text: str, vocabulary: Vocabulary = BUILT_IN) -> bool | None:
    """Whether a text such as "Ausverkauft" or "https://schema.org/InStock" says that it can be bought."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200])
    said = [found.senses[0].meaning for found in vocabulary.find(words, "stock")]
    if "sold_out" in said:
        return None if said[: said.index("sold_out")][-1:] == ["not"] else False
    if "in_stock" in said:
        return "not" not in said and not _NONE_LEFT.search(words)
    return None


def currency_code(text: str | None) -> str | None:
    """The ISO code of `eur`, `€` or `lei`. None for a sign that several currencies share, such as `$`."""
    text = (text or "").strip().upper()
    return _SIGNS.get(text.rstrip(".")) or (text if re.fullmatch("[A-Z]{3}", text) else None)
