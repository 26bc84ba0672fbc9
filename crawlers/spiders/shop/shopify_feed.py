"""The layout of Shopify's `/products.json`, which lists a shop's products page by page."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from crawlers.parsing.pages.document import read_json
from crawlers.parsing.pages.offers import currency_code
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.spiders.archive import Page, hash_of

PER_PAGE = 250  # the most that Shopify gives at once
MAX_PRODUCTS = 25_000  # Shopify answers 400 for any page past this many
_TIMESTAMP = re.compile(r'"updated_at": "[^"]*"')  # "updated_at": "2026-01-05T03:00:00+11:00"


class ShopifyFeed:
    """The feed of the shop or collection at `url`."""

    def __init__(self, url: str) -> None:
        self._base = url.partition("?")[0].removesuffix("products.json").rstrip("/")
        self.shop_url = self._base.partition("/collections/")[0]
        self.meta_url = f"{self.shop_url}/meta.json"  # it names the currency, which the feed does not
        self.handles: set[str] = set()  # of the products read so far

    def page_url(self, number: int) -> str:
        return f"{self._base}/products.json?limit={PER_PAGE}&page={number}"


def feed_entries(page: Page) -> list[dict[str, Any]] | None:
    """The products on one page of the feed, or None if it is not Shopify's JSON."""
    with suppress(*MALFORMED):
        return [dict(entry) for entry in read_json(page.body)["products"]]
    return None


def entry_hash(entry: dict[str, Any]) -> str:
    """A product's content hash. It ignores `updated_at`, which may be just the time of the response."""
    return hash_of(_TIMESTAMP.sub("", json.dumps(entry)).encode())


def without_products(page: Page, handles: Collection[str]) -> Page:
    """The page with some products cut down to their handles. An offline crawl leaves those as they are."""
    entries = feed_entries(page) or []
    kept = [{"handle": each["handle"]} if str(each.get("handle")) in handles else each for each in entries]
    body = json.dumps({"products": kept}).encode()
    return Page(page.url, page.final_url, "application/json", body, hash_of(body))


def shop_currency(meta_page: Page | None) -> str | None:
    with suppress(*MALFORMED):
        return currency_code(read_json(meta_page.body)["currency"]) if meta_page else None
    return None
