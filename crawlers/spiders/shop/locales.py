"""Choosing one page for a product that a shop publishes in several languages or countries.

Such pages name each other in `<link rel="alternate" hreflang="de" href="...">`. Without this, each would
be a garment of its own, in its own currency.
"""

from collections import defaultdict
from collections.abc import Collection

from crawlers.parsing.pages.addresses import page_key, site_of
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.product import price_of
from crawlers.spiders.shop.items import ProductItem

_Address = tuple[str, str]  # a page's site and its path, which ignore how its URL is spelt


def alternates_of(document: Document) -> dict[str, str]:
    """The URL of the page in each locale, by lower-case language tag such as `en-gb` or `x-default`."""
    return {
        link.get("hreflang", "").lower(): url
        for link in document.root.iter("link")
        if link.get("hreflang") and (url := document.link(link.get("href")))
    }


def in_one_locale(
    items: list[ProductItem], unavailable: Collection[str], shop_url: str, currency: str | None
) -> list[ProductItem]:
    """The products, less those that were also found in a preferred locale.

    The order of preference is: the locale of `shop_url`, the `currency` that the settings give, the shop's
    default, the shortest path, English, then the language tag. It depends on nothing but the locale, so
    every product and every crawl make the same choice. `unavailable` holds known product pages that failed
    this time. They count as found, so that an outage does not move a garment to another locale.
    """
    currencies: dict[_Address, str | None] = dict.fromkeys(map(_address, unavailable), currency)
    tags: dict[_Address, set[str]] = defaultdict(set)
    for item in items:
        if item.is_latest:
            currencies[_address(item.product.url)] = price_of(item.product.variants)[1]
            for tag, url in item.alternates.items():
                tags[_address(url)].add(tag)
    shop_site, shop_path = _address(shop_url)
    shop_folder = shop_path.partition("?")[0].split("/")[1]  # `de` in /de/kleider

    def preference(address: _Address) -> tuple[object, ...]:
        site, path = address
        return (
            site != shop_site,
            path.split("/")[1] != shop_folder,
            bool(currency) and currencies.get(address) != currency,
            "x-default" not in tags[address],
            path.count("/") + path.count("="),
            not any(tag.startswith("en") for tag in tags[address]),
            sorted(tags[address]),
            address,
        )

    def is_preferred(item: ProductItem) -> bool:
        own = _address(item.product.url)
        found = {address for address in map(_address, item.alternates.values()) if address in currencies}
        return min(found | {own}, key=preference) == own

    return [item for item in items if not item.alternates or is_preferred(item)]


def _address(url: str) -> _Address:
    return site_of(url), page_key(url)
