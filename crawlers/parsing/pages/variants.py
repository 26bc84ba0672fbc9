"""Completing a product's colourways, sizes, stock and prices from the page, where its markup stops short."""

import re
from dataclasses import replace

from crawlers.parsing.pages.document import Element, text_of
from crawlers.parsing.pages.embedded import Embedded
from crawlers.parsing.pages.offers import currency_code, read_availability, read_price
from crawlers.parsing.pages.product import Product, Variant, price_of
from crawlers.parsing.pages.regions import Regions
from crawlers.parsing.sizes import size_label
from crawlers.parsing.vocabulary import Vocabulary

_PRICES_TRIED = 3  # later ones on a page are other products'


def add_sizes(
    product: Product, embedded: Embedded, picker: list[Variant], *, picker_is_selected: bool
) -> None:
    """Choose the fullest account of the sizes and their stock.

    In order: the picker that a user's selector names, a shop platform's own JSON, the markup, any other
    JSON that has all of the picker's sizes, and the picker. Markup often has only the selected size.
    """
    marked = product.variants or [Variant()]
    in_markup, in_json, in_picker = map(_labels, (marked, embedded.variants, picker))
    if picker_is_selected and picker:
        product.variants = _completed(picker, marked)
    elif embedded.is_from_platform:
        price, currency = price_of(marked)[0], marked[0].currency
        product.variants = [
            replace(each, price=each.price or price, currency=currency) for each in embedded.variants
        ]
    elif len(in_markup) > 1 or (in_markup and not in_markup < (in_picker or in_json)):
        product.variants = _with_stock_of(marked, picker or embedded.variants)
    elif in_json and in_json >= in_picker:
        product.variants = _completed(_with_stock_of(embedded.variants, [*marked, *picker]), marked)
    else:
        product.variants = _completed(picker, marked) if picker else marked


def states_every_size(product: Product) -> bool:
    """Whether the markup lists several sizes and the stock of each, so that a picker can add nothing."""
    return all(each.in_stock is not None for each in product.variants) and len(_labels(product.variants)) > 1


def _labels(variants: list[Variant]) -> set[str]:
    return {size_label(variant.size) for variant in variants if variant.size}


def _with_stock_of(variants: list[Variant], others: list[Variant]) -> list[Variant]:
    """Fill in unknown stock from another account of the same SKU, or of the same size in the first colour."""
    by_sku = {each.sku: each.in_stock for each in others if each.sku}
    by_size = {size_label(each.size): each.in_stock for each in others if each.size}
    for variant in variants:
        if variant.in_stock is None:
            is_shown = variant.size and variant.colour == variants[0].colour
            variant.in_stock = by_sku.get(
                variant.sku or "", by_size.get(size_label(variant.size or "")) if is_shown else None
            )
    return variants


def _completed(sized: list[Variant], marked: list[Variant]) -> list[Variant]:
    """Sizes with the price of the colourway that the page opens on, followed by the other colourways."""
    first = marked[0]
    for_sale = any(each.in_stock is not False for each in marked if each.colour == first.colour)
    if first.size or len({each.colour for each in sized}) > 1:
        for_sale = True  # the markup speaks only of one size or colour
    variants = [
        replace(
            each,
            colour=each.colour or first.colour,
            price=each.price or first.price,
            currency=first.currency,
            in_stock=for_sale and (first.in_stock if each.in_stock is None else each.in_stock),
            url=first.url if each.colour in (None, first.colour) else None,
        )
        for each in sized
    ]
    if any(each.colour for each in sized):
        return variants
    return [*variants, *(each for each in marked if each.colour != first.colour)]


def add_offers(
    product: Product, selected: list[str], meta: dict[str, str], regions: Regions, vocabulary: Vocabulary
) -> None:
    """Give the variants the price in a `selected` text, and whatever else the markup left out."""

    def stated(name: str) -> str:
        return meta.get(f"product:{name}") or meta.get(f"og:{name}") or ""

    price, currency = price_of(product.variants)
    currency = currency or currency_code(stated("price:currency") or meta.get("pricecurrency"))
    if selected or not price:
        outer = {up for block in [*regions["price"], *regions["ignored"]] for up in block.iterancestors()}
        shown = [_price_text(block) for block in regions["price"][:50] if block not in outer][:_PRICES_TRIED]
        texts = [*selected, stated("price:amount"), meta.get("price", ""), *shown]
        read = (read_price(text, currency) for text in texts)
        price, currency = next((each for each in read if each[0]), (price, currency))
    stock = read_availability(stated("availability"), vocabulary)
    if stock is None and (buttons := [each for each in regions["basket"] if each.tag == "button"]):
        said = read_availability(text_of(buttons[0]), vocabulary)  # "Sold out" in place of "Add to bag"
        stock = False if said is False else None if "disabled" in buttons[0].attrib else True
    for variant in product.variants:
        variant.price = price if selected else variant.price or price
        variant.currency = variant.currency or currency
        if variant.in_stock is None and not variant.size:
            variant.in_stock = stock


def _price_text(block: Element) -> str:
    """A price's text, with a decimal point before cents that are only raised, as in `79<sup>95</sup>`."""
    for raised in block.iter("sup"):
        if re.fullmatch(r"\d\d", raised.text or ""):
            raised.text = f".{raised.text}"
    return re.sub(r"[., ]{0,3}\.(?=\d\d\b)", ".", text_of(block))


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
