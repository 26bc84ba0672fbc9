"""Finding and reading products through Shopify's `/products.json`."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from crawlers.parsing.pages.document import read_json
from crawlers.parsing.pages.links import MOST_PAGES
from crawlers.parsing.pages.offers import currency_code
from crawlers.parsing.pages.reader import read_shopify
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.spiders.archive import Page
from crawlers.spiders.fetch.messages import Failure
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.harvest import Harvest, Reading

PER_PAGE = 250  # the most that Shopify gives at once
_STAMP = re.compile(r'"updated_at": "[^"]*"')  # which may be only the time of the answer


def by_shopify(source: ShopSource, harvest: Harvest) -> None:
    feed = source.url.partition("?")[0].removesuffix("products.json").rstrip("/")
    guessed = source.discover == "auto" and "products.json" not in source.url
    shop, handles = feed.partition("/collections/")[0], set[str]()
    for number in range(1, MOST_PAGES + 1):
        page = harvest.visit.page(url := f"{feed}/products.json?limit={PER_PAGE}&page={number}")
        items = feed_items(page) if isinstance(page, Page) else None
        if isinstance(page, Failure) or items is None:
            failure = page if isinstance(page, Failure) else Failure(url, "it is not Shopify's JSON")
            if number > 1 or not guessed or failure.trouble == "passing":
                harvest.fail_listing(failure)
            return
        if number == 1 and not harvest.rules.currency:
            harvest.rules = replace(harvest.rules, currency=_currency(harvest, shop))
        if not (fresh := [item for item in items if str(item.get("handle")) not in handles]):
            return
        handles.update(str(item.get("handle")) for item in fresh)
        harvest.readings += _readings(harvest, page, fresh, shop)
        for older in harvest.older(page):
            harvest.earlier += _readings(harvest, older, feed_items(older) or [], shop)
    harvest.fail_listing(Failure(url, f"the listing has over {MOST_PAGES:,} pages"))


def feed_items(page: Page) -> list[dict[str, Any]] | None:
    with suppress(*MALFORMED):
        return [dict(item) for item in read_json(page.body)["products"]]
    return None


def _readings(harvest: Harvest, page: Page, items: list[dict[str, Any]], shop: str) -> Iterator[Reading]:
    for item in items:
        try:
            product = read_shopify(item, shop, harvest.rules)
        except MALFORMED:
            harvest.unreadable.add(f"{shop}/products/{item.get('handle')}")
            continue
        harvest.drop_if_forgotten(page, product)
        evidence = hashlib.sha256(_STAMP.sub("", json.dumps(item)).encode()).hexdigest()[:32]
        yield Reading(product.url, evidence, product)


def _currency(harvest: Harvest, shop: str) -> str | None:
    """The feed's prices come without one, which the shop's description gives."""
    answer = harvest.visit.page(f"{shop}/meta.json")
    page = answer if isinstance(answer, Page) else harvest.visit.archive.latest(answer.url)
    with suppress(*MALFORMED):
        return currency_code(read_json(page.body)["currency"]) if page else None
    return None
