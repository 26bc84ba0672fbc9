"""Choosing how a shop's products are found."""

from urllib.parse import urlsplit

from crawlers.parsing.pages.product import Rules
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.harvest import Harvest
from crawlers.spiders.shop.listings import by_listings
from crawlers.spiders.shop.shopify_feed import by_shopify
from crawlers.spiders.shop.sitemaps import by_sitemaps, is_sitemap
from crawlers.spiders.visit import Visit, give_up
from warehouse.errors import UserError

_WAYS = {"sitemap": by_sitemaps, "shopify": by_shopify, "listings": by_listings}


def discover(source: ShopSource, visit: Visit) -> tuple[Harvest, bool]:
    """What the first way that gives a product brings in, and whether it listed the whole shop."""
    known = visit.archive.products()
    way, harvest = _first_way(source, visit, set(known))
    # Another way than last time's may list fewer products, so it cannot yet say that one has gone.
    complete = not harvest.broken_listings and set(known.values()) <= {way}
    if not complete and way != "shopify":
        harvest.read(sorted(known))  # each can still say for itself
    if visit.fetcher:
        unsure = {
            url for url, failure in harvest.failures.items() if failure.trouble != "gone"
        } | harvest.unreadable
        products = {reading.page for reading in harvest.readings} | (unsure & known.keys())
        visit.archive.set_products(dict.fromkeys(products, way))
    return harvest, complete


def _first_way(source: ShopSource, visit: Visit, known: set[str]) -> tuple[str, Harvest]:
    rules, first_failure = Rules.of(source), None
    for way in _ways(source):
        harvest = Harvest(visit, rules, known)
        _WAYS[way](source, harvest)
        if harvest.readings:
            return way, harvest
        failures = sorted(
            harvest.failures.values(), key=lambda failure: (failure.trouble != "passing", failure.url)
        )
        if failures and failures[0].trouble == "passing":
            raise give_up(_named(failures[0].url, harvest), failures[0])
        if failures and (harvest.broken_listings or len(failures) == len(harvest.asked)):
            first_failure = first_failure or give_up(_named(failures[0].url, harvest), failures[0])
        if known & harvest.asked:  # the products are still listed, and it is the reading that fails
            return way, harvest
    raise first_failure or UserError(
        f"No products were found at {source.url}. Try `dressform probe` on a product's page, "
        "then set `listings`, `product_pattern` or `selectors`."
    )


def _ways(source: ShopSource) -> list[str]:
    path = urlsplit(source.url).path
    if source.discover != "auto":
        return [source.discover]
    if source.listings:
        return ["listings"]
    if source.sitemaps or is_sitemap(source.url):
        return ["sitemap"]
    if path.endswith("products.json"):
        return ["shopify"]
    return ["listings", "sitemap", "shopify"] if path.strip("/") else list(_WAYS)


def _named(url: str, harvest: Harvest) -> str:
    return url if url in harvest.broken_listings else f"any product, such as {url}"
