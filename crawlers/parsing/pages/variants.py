"""Completing a product's colourways, sizes, stock and prices from the page, where its markup stops short."""

import re
from dataclasses import replace

from crawlers.parsing.options import is_size
from crawlers.parsing.pages.document import Document, Element, text_of
from crawlers.parsing.pages.offers import currency_code, read_availability, read_price
from crawlers.parsing.pages.product import Product, Variant, price_of
from crawlers.parsing.pages.regions import Regions
from crawlers.parsing.pages.shopify import embedded_variants

_STOCK_NOTE = re.compile(
    r"\s+[-–—]\s+.*|\s*\(?(?:sold out|out of stock|unavailable|low stock|only \d).*", re.I | re.S
)
_PRICES_TRIED = 3  # later ones on a page are other products'


def add_sizes(product: Product, document: Document, controls: list[Element]) -> None:
    """Take the sizes from a Shopify theme's data, or else from the controls that choose one."""
    variants = product.variants or [Variant()]
    if embedded := embedded_variants(document):
        variants = [replace(variant, currency=variants[0].currency) for variant in embedded]
    if not any(variant.size for variant in variants) and (sizes := _offered_sizes(controls)):
        # The controls show the stock of the colourway that the page opens on.
        first = variants[0]
        for_sale = any(each.in_stock is not False for each in variants if each.colour == first.colour)
        variants = [
            *(replace(first, size=size, in_stock=for_sale and left) for size, left in sizes.items()),
            *(each for each in variants if each.colour != first.colour),
        ]
    product.variants = variants


def add_offers(product: Product, selected: list[str], meta: dict[str, str], regions: Regions) -> None:
    """Give the variants the price in a `selected` text, and whatever else the markup left out."""

    def stated(name: str) -> str:
        return meta.get(f"product:{name}") or meta.get(f"og:{name}") or ""

    price, currency = price_of(product.variants)
    currency = currency or currency_code(stated("price:currency") or meta.get("pricecurrency"))
    if selected or not price:
        outer = {up for block in [*regions["price"], *regions["ignored"]] for up in block.iterancestors()}
        shown = [text_of(block) for block in regions["price"][:50] if block not in outer][:_PRICES_TRIED]
        texts = [*selected, stated("price:amount"), meta.get("price", ""), *shown]
        read = (read_price(text, currency) for text in texts)
        price, currency = next((each for each in read if each[0]), (price, currency))
    for variant in product.variants:
        variant.price = price if selected else variant.price or price
        variant.currency = variant.currency or currency
        if variant.in_stock is None and not variant.size:
            variant.in_stock = read_availability(stated("availability"))


def keep_own_colourways(product: Product, url: str) -> None:
    """Where each colourway has a page, the one at `url` speaks only for its own, and points to the others."""
    linked = [(each, each.url) for each in product.variants if each.url]
    own = {each.colour for each, link in linked if _path(link) == _path(url)}
    others = {each.colour: link for each, link in reversed(linked) if each.colour not in own}
    if own and others:
        product.siblings = sorted(others.values())
        product.variants = [variant for variant in product.variants if variant.colour not in others]
        product.pictures = [each for each in product.pictures if not each.colour or each.colour not in others]


def _path(url: str) -> str:
    return url.partition("?")[0].rstrip("/")


def _offered_sizes(controls: list[Element]) -> dict[str, bool]:
    sizes: dict[str, bool] = {}
    for block in controls:
        for choice in list(block.iter("option", "button", "label", "input", "li")) or list(block) or [block]:
            text = text_of(choice) or choice.get("value", "")
            marks = f"{text} {choice.get('class', '')}"
            disabled = "disabled" in choice.attrib or choice.get("aria-disabled") == "true"
            if is_size(label := _STOCK_NOTE.sub("", text).strip()):
                sold_out = disabled or "disabled" in marks.split() or read_availability(marks) is False
                sizes[label] = sizes.get(label, True) and not sold_out
    return sizes
