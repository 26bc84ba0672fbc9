"""What the parsers read from one page, for `dressform probe`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from crawlers.parsing.categories import Categories
from crawlers.parsing.pages.addresses import site_of
from crawlers.parsing.pages.product import Product, Rules, any_in_stock, price_of
from crawlers.parsing.vocabulary import Vocabulary
from crawlers.products import no_category, sizes_of
from crawlers.source import Limits
from crawlers.spiders.archive import Page
from crawlers.spiders.crawl import download_page
from crawlers.spiders.settings import PRESETS, ShopSource, WebSource
from crawlers.spiders.shop.reading import document_of, products_in
from warehouse.errors import UserError


def probe(
    target: str,
    shops: Mapping[str, ShopSource],
    name: str | None,
    contact: str | None,
    limits: Limits,
    vocabulary: Vocabulary,
) -> dict[str, Any]:
    """Read a URL or a saved page as a crawl would, with the settings of the shop `name` or of its site."""
    if target.lower().startswith(("http://", "https://")):
        name = name or _shop_at(target, shops)
        page = download_page(target, shops[name] if name else WebSource(), contact, limits)
    else:
        page = _open(Path(target), limits)
        name = name or _shop_at(document_of(page).url, shops)
    rules = Rules(categories=Categories({}, vocabulary), vocabulary=vocabulary)
    product = products_in(page, Rules.of(shops[name], vocabulary) if name else rules)[0]
    settings = {"source": name, "needs_preset": None}
    for preset, known in PRESETS.items() if not (name or product.for_sale) else ():
        with_preset = products_in(page, replace(rules, preset=known.selectors, currency=known.currency))[0]
        if with_preset.for_sale:
            product, settings["needs_preset"] = with_preset, preset
    if not product.name:
        why = "".join(f" Its {each.field} was left out: {each.reason}." for each in product.rejects[:1])
        raise UserError(
            f"No product was found in {target}.{why} Give the address or the saved HTML of a product's page."
        )
    return _described(product) | settings


def _shop_at(url: str, shops: Mapping[str, ShopSource]) -> str | None:
    """The shop on the URL's site. A saved page that gives no URL is taken for the only shop's, if so."""
    if not url:
        return next(iter(shops)) if len(shops) == 1 else None
    with suppress(ValueError):
        return next((name for name, shop in shops.items() if site_of(shop.url) == site_of(url)), None)
    return None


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
    sizes = list(sizes_of("", [], product.variants)) or product.chart
    rejects = [*product.rejects, *([] if product.category else [no_category(product, "")])]
    return {
        "name": product.name,
        "brand": product.brand,
        "sku": product.sku,
        "category": product.category,
        "audience": product.audience,
        "price": price,
        "currency": currency,
        "in_stock": any_in_stock(product.variants),
        "description": product.description,
        "images": [picture.url for picture in product.pictures],
        "sizes": list(dict.fromkeys(cell.size for cell in sizes)),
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
                "sizes": {size.size: size.in_stock for size in sizes_of("", [], variants)},
                "skus": {size.size: size.sku for size in sizes_of("", [], variants) if size.sku},
            }
            for colour, variants in product.colourways().items()
        ],
        "size_chart": [
            {"size": product.chart_rows.get(cell.size, cell.size), "sold_as": cell.size}
            | {name: getattr(cell, name) for name in ("dimension", "min_cm", "max_cm", "basis")}
            for cell in product.chart
        ],
        "rejects": [{"field": each.field, "value": each.value, "reason": each.reason} for each in rejects],
    }
