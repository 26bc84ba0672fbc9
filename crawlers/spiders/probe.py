"""What the parsers read from one page, for `dressform probe`."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crawlers.parsing.pages.document import read_json
from crawlers.parsing.pages.product import Product, Rules, any_in_stock, price_of, stock_by_size
from crawlers.parsing.pages.reader import read_page, read_shopify
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.products import sizes_of
from crawlers.source import Limits
from crawlers.spiders.archive import Page
from crawlers.spiders.crawl import download_page
from crawlers.spiders.settings import PRESETS, ShopSource, WebSource
from crawlers.spiders.shop.items import document_of
from warehouse.errors import UserError


def probe(target: str, source: ShopSource | None, contact: str | None, limits: Limits) -> dict[str, Any]:
    """Read a URL or a saved page as `source` would. Without one, every preset's selectors are tried."""
    on_the_web = target.lower().startswith(("http://", "https://"))
    page = (
        download_page(target, source or WebSource(), contact, limits)
        if on_the_web
        else _open(Path(target), limits)
    )
    selectors = {name: css for preset in PRESETS.values() for name, css in preset.selectors.items()}
    products = products_in(page, Rules.of(source) if source else Rules(preset=selectors))
    if not products or not products[0].name:
        raise UserError(
            f"No product was found in {target}. Give the address or the saved HTML of a product's page."
        )
    return _described(products[0])


def products_in(page: Page, rules: Rules) -> list[Product]:
    """The products in Shopify's JSON, or the one on any other page."""
    with suppress(*MALFORMED):
        data = read_json(page.body)
        shop = page.final_url.partition("/products")[0]
        return [read_shopify(item, shop, rules) for item in data.get("products") or [data["product"]]]
    return [read_page(document_of(page), rules)]


def _open(path: Path, limits: Limits) -> Page:
    if not path.exists() or path.is_dir():
        raise UserError(
            f"There is no file {path}. Give a saved page, or an address that starts with https://."
        )
    with path.open("rb") as file:
        page = Page("", "", "", file.read(limits.page_bytes + 1), "")
    page.body = page.unpacked(limits.page_bytes)
    if len(page.body) > limits.page_bytes:
        raise UserError(f"{path} is larger than the limit of {limits.page_mb:g} MB. Raise `limits.page_mb`.")
    return page


def _described(product: Product) -> dict[str, Any]:
    price, currency = price_of(product.variants)
    return {
        "name": product.name,
        "brand": product.brand,
        "sku": product.sku,
        "category": product.category,
        "price": price,
        "currency": currency,
        "in_stock": any_in_stock(product.variants),
        "description": product.description,
        "images": [picture.url for picture in product.pictures],
        "sizes": list(dict.fromkeys(cell.size for cell in sizes_of("", product.chart, product.variants))),
        "models": [
            asdict(model)
            | {"images": [picture.url for picture in product.pictures if picture.model == model]}
            for model in product.models
        ],
        "url": product.url or None,
        "is_product": product.for_sale,
        "filed_under": product.sections,
        "colourways": [
            {
                "colour": colour,
                "price": price_of(variants)[0],
                "in_stock": any_in_stock(variants),
                "sizes": stock_by_size(variants),
            }
            for colour, variants in product.colourways().items()
        ],
        "size_chart": [
            {name: getattr(cell, name) for name in ("size", "dimension", "min_cm", "max_cm", "basis")}
            for cell in product.chart
        ],
        "rejects": [
            {"field": each.field, "value": each.value, "reason": each.reason} for each in product.rejects
        ],
    }
