"""Reading a product from Shopify's JSON: `/products.json`, or the copy that a theme puts in its page."""

import json
import re
from contextlib import suppress
from typing import Any

from crawlers.parsing.pages.document import Document, absolute, without_markup
from crawlers.parsing.pages.offers import read_price
from crawlers.parsing.pages.product import Picture, Product, Variant

MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)
"""What reading JSON of another shape raises."""


def read_listed(item: dict[str, Any], shop_url: str) -> Product:
    """One entry of `/products.json`."""
    url = f"{shop_url}/products/{item['handle']}"
    variants = _variants(item)
    colours = {
        each.get("id"): variant.colour for each, variant in zip(item["variants"], variants, strict=True)
    }
    pictures, colour = [], None
    for image in item.get("images") or []:
        shown = {colours.get(variant) for variant in image.get("variant_ids") or []}
        if shown:  # a colourway's photos follow the one that its variants point to
            colour = shown.pop() if len(shown) == 1 else None
        if address := absolute(url, image["src"]):
            pictures.append(Picture(address, image.get("alt") or "", colour))
    return Product(
        url,
        name=without_markup(item["title"]),
        brand=without_markup(item.get("vendor") or "") or None,
        sku=next((str(variant["sku"]) for variant in item["variants"] if variant.get("sku")), None),
        sections=[str(item["product_type"])] if item.get("product_type") else [],
        variants=variants,
        pictures=pictures,
    )


def embedded_variants(document: Document) -> list[Variant]:
    """The variants of the page's own product, whose options the theme's schema.org markup leaves unnamed."""
    for script in document.root.iter("script"):
        if script.get("type") == "application/json" and '"variants"' in (script.text or ""):
            with suppress(*MALFORMED):
                item = json.loads(script.text)
                item = item.get("product", item)
                if document.url.partition("?")[0].rstrip("/").endswith(f"/{item['handle']}"):
                    return _variants(item)
    return []


def _variants(item: dict[str, Any]) -> list[Variant]:
    names = [option["name"] if isinstance(option, dict) else option for option in item.get("options") or []]

    def option(variant: dict[str, Any], pattern: str) -> str | None:
        values = (
            variant.get(f"option{at}") for at, name in enumerate(names, 1) if re.search(pattern, name, re.I)
        )
        return next((str(value).strip() for value in values if value), None)

    def price(stated: str | float | None) -> float | None:
        """A theme's copy gives whole cents, and `/products.json` a decimal string."""
        return stated / 100 if isinstance(stated, int) else read_price(str(stated))[0]

    return [
        Variant(
            option(variant, "colou?r|couleur|farbe|print|shade"),
            option(variant, "size|taille|talla|gr[öo](ß|ss)e"),
            price(variant.get("price")),
            in_stock=None if variant.get("available") is None else bool(variant["available"]),
        )
        for variant in item["variants"]
    ]
