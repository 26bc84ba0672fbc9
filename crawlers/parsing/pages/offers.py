"""Prices, stock and sizes, as shops write them."""

import re
from functools import lru_cache

from price_parser import Price

from crawlers.parsing.model_measurements import SIZE

_DOLLARS = {"A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "US$": "USD", "C$": "CAD", "CA$": "CAD", "R$": "BRL"}
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", **_DOLLARS}
_IN_THOUSANDTHS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"}
_MAX_PRICE = 1e12  # past this it is a barcode, in any currency
SOLD_OUT = re.compile(
    r"sold[ _-]?out|out[ _-]?of[ _-]?stock|unavailable|not[ _-]available|discontinued|\boos\b", re.I
)
_ON_OFFER = re.compile(
    r"in[ _-]?(?:stock|store)|online|limited|pre[ _-]?(?:order|sale)|back[ _-]?order|made|available", re.I
)
_A_SIZE = re.compile(rf"{SIZE}(?: ?[(/].*)?|O/?S", re.I)


@lru_cache(maxsize=1024)
def read_price(text: str, currency: str | None = None) -> tuple[float | None, str | None]:
    """The amount, and the ISO code: that of `currency`, else of a sign in the text that has only one."""
    code = currency_code(currency)
    if re.fullmatch(r"\d+(?:\.\d+)?", text) and (not re.search(r"\.\d{3}$", text) or code in _IN_THOUSANDTHS):
        amount: float | None = float(text)
    else:
        price = Price.fromstring(text.strip().partition("\n")[0])
        written = re.search(r"\b[A-Z]{3}\b(?<!NOW|WAS|RRP|VAT|GST|OFF)", text)
        amount, code = price.amount_float, code or currency_code(price.currency) or (written and written[0])
    return (amount if amount and amount < _MAX_PRICE else None), code


@lru_cache(maxsize=64)
def read_availability(text: str) -> bool | None:
    return False if SOLD_OUT.search(text) else True if _ON_OFFER.search(text) else None


def is_size(text: str) -> bool:
    return bool(_A_SIZE.fullmatch(text))


def currency_code(text: str | None) -> str | None:
    text = (text or "").strip().upper()
    return text if re.fullmatch("[A-Z]{3}", text) else _SIGNS.get(text)
