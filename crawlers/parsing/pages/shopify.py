"""Reading a product from Shopify's JSON: `/products.json`, or the copy that a theme puts in its page."""

from typing import Any

from crawlers.parsing.options import variant_of
from crawlers.parsing.pages.document import absolute, without_markup
from crawlers.parsing.pages.offers import read_price
from crawlers.parsing.pages.product import Picture, Product, Variant
from crawlers.parsing.vocabulary import Vocabulary

MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)
"""What reading JSON of another shape raises."""


def read_listed(item: dict[str, Any], shop_url: str, vocabulary: Vocabulary) -> Product:
    """One entry of `/products.json`, or the differently named fields of `/products/HANDLE.js`."""
    url = f"{shop_url}/products/{item['handle']}"
    variants = shopify_variants(item, vocabulary)
    colours = {raw.get("id"): each.colour for raw, each in zip(item["variants"], variants, strict=True)}
    pictures, colour = [], None
    for listed in item.get("images") or []:
        image = listed if isinstance(listed, dict) else {"src": listed}
        shown = {colours.get(variant) for variant in image.get("variant_ids") or []}
        if shown:  # a colourway's photos follow the one that its variants point to
            colour = shown.pop() if len(shown) == 1 else None
        if address := absolute(url if shop_url else "https:", image["src"]):
            pictures.append(Picture(address, image.get("alt") or "", colour))
    kind = item.get("product_type") or item.get("type")
    return Product(
        url,
        name=without_markup(item["title"]),
        brand=without_markup(item.get("vendor") or "") or None,
        sku=next((variant.sku for variant in variants if variant.sku), None),
        sections=[str(kind)] if kind else [],
        tags=shopify_tags(item),
        variants=variants,
        pictures=pictures,
    )


def shopify_tags(item: dict[str, Any]) -> list[str]:
    tags = item.get("tags") or []
    return [str(tag).strip() for tag in (tags.split(",") if isinstance(tags, str) else tags)]


def shopify_variants(item: dict[str, Any], vocabulary: Vocabulary) -> list[Variant]:
    """A product's variants. The copy for analytics names no options, so there the title is split."""
    names = [option["name"] if isinstance(option, dict) else option for option in item.get("options") or []]
    variants = []
    for raw in item["variants"]:
        options = {name: raw.get(f"option{at}") for at, name in enumerate(names, 1)}
        variant = variant_of(options or {"Title": raw.get("public_title") or raw.get("title")}, vocabulary)
        price = raw.get("price")  # a theme's copy gives whole cents, and `/products.json` a decimal string
        variant.price = (price / 100 or None) if isinstance(price, int) else read_price(str(price))[0]
        variant.in_stock = None if raw.get("available") is None else bool(raw["available"])
        variant.sku = str(raw["sku"]) if raw.get("sku") else None
        variants.append(variant)
    return variants
