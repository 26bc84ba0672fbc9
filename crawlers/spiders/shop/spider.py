"""The shop spider: it finds products through sitemaps, listings or Shopify's JSON, then gets their photos."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin, urlsplit

from scrapy import Request
from scrapy.http import Response

from crawlers.middlewares.robots import RobotsFile
from crawlers.parsing.pages.addresses import page_key, site_of
from crawlers.parsing.pages.document import absolute, text_of
from crawlers.parsing.pages.links import MOST_PAGES, next_page, onward_links
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.pages.reader import read_shopify
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.parsing.vocabulary import Vocabulary
from crawlers.spiders.archive import MAX_SITEMAP_BYTES, Page, Validators
from crawlers.spiders.base import Phases
from crawlers.spiders.downloads import PhotoSpider
from crawlers.spiders.items import FailedRequest
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.items import (
    ListingItem,
    ProductItem,
    UnreadablePage,
    shows_forgotten_model,
)
from crawlers.spiders.shop.locales import alternates_of, in_one_locale
from crawlers.spiders.shop.reading import document_of, products_in
from crawlers.spiders.shop.shopify_feed import (
    MAX_PRODUCTS,
    PER_PAGE,
    ShopifyFeed,
    entry_hash,
    feed_entries,
    shop_currency,
    without_products,
)
from crawlers.spiders.shop.sitemaps import NOT_A_SITEMAP, Sitemap, is_sitemap, read_sitemap
from crawlers.spiders.shop.snapshot import add_products
from warehouse.errors import UserError
from warehouse.records import Reject, Snapshot

MAX_SITEMAPS = 50_000  # the protocol's limit for an index
SECTION_DEPTH = 3  # links from a home page to a listing: department, section, subsection
_TOO_MANY_PAGES = f"the listing has over {MOST_PAGES:,} pages"


class ShopSpider(PhotoSpider):
    """A failed request for a `listing` (or sitemap, or feed page) may hide products; a `page` hides one."""

    name = "shop"
    source: ShopSource
    revalidate = True

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.rules = Rules.of(self.source, Vocabulary.of_home(self.context.root))
        self.product_pattern = re.compile(self.rules.product_pattern or "")
        self.known = self.archive.products()  # the last crawl's product URLs, and the method that found them
        self.requested: set[str] = set()
        self.sitemaps: set[str] = set()
        self.sitemap_limit = max(MAX_SITEMAP_BYTES, self.context.limits.page_bytes)

    def phases(self) -> Phases[Snapshot]:
        method = yield from self._discover()
        # A method other than last time's may list fewer products, so it cannot yet say that one has gone.
        complete = set(self.known.values()) <= {method} and not self.failures("listing")
        if method == "sitemap" and all(sitemap.is_news_feed for sitemap in self.items[Sitemap]):
            complete = False
        if not complete and method != "shopify":
            yield "pages", self._follow(sorted(self.known), self.parse_page, "page")

        failures = self.items[FailedRequest]
        unreadable = {page.url for page in self.items[UnreadablePage]}
        snapshot = Snapshot(complete=complete, offline=self.offline)
        snapshot.gone = {failed.url for failed in failures if failed.kind == "gone"}
        snapshot.failed = {failed.url for failed in failures if failed.kind != "gone"} | unreadable
        snapshot.rejects = [Reject(url, "page", None, "no product was found on it") for url in unreadable]
        snapshot.rejects += self.items[Reject]
        unavailable = snapshot.failed & self.known.keys()
        products = in_one_locale(self.items[ProductItem], unavailable, self.source.url, self.rules.currency)
        if not self.offline:
            self.archive.set_products(dict.fromkeys({item.page for item in products} | unavailable, method))

        wanted = add_products(snapshot, products, self.context, images=self.source.images)
        changed = {picture.url for item in products if item.changed for picture in item.product.pictures}
        return (yield from self.download_photos(snapshot, wanted, may_have_changed=changed))

    def _discover(self) -> Phases[str]:
        """Try each discovery method in turn, and return the name of the first that finds products."""
        methods = {"sitemap": self._by_sitemaps, "shopify": self._by_feed, "listings": self._by_listings}
        first_error = None
        for method in _discovery_methods(self.source):
            self.items.clear()
            self.requested.clear()
            yield from methods[method]()
            if any(item.is_latest for item in self.items[ProductItem]):
                return method
            if failures := self.items[FailedRequest]:
                worst = min(failures, key=lambda failed: (failed.kind != "transient", failed.url))
                error = worst.as_error(f"any product, such as {worst.url}" if worst.what == "page" else None)
                if worst.kind == "transient":
                    raise error
                if len(failures) == len(self.requested) or self.failures("listing"):
                    first_error = first_error or error
            if self.requested & self.known.keys():  # the products are still listed, but cannot be parsed
                return method
        raise first_error or UserError(
            f"No products were found at {self.source.url}. Try `dressform probe` on a product's page, "
            "then set `listings`, `product_pattern` or `selectors`."
        )

    def _follow(
        self, urls: Iterable[str], callback: Callable[..., Any], what: str, **options: Any
    ) -> Iterator[Request]:
        """Requests for those of the URLs that have not been requested yet."""
        for url in urls:
            if url not in self.requested:
                self.requested.add(url)
                yield self.request(url, callback, what, **options)

    # Product pages

    def parse_page(self, response: Response, may_be_listing: bool = False) -> Iterator[Any]:
        """Yield a page's product, and requests for the pages of its other colourways."""
        page = response.meta["page"]
        if self.product_pattern.search(page.url):
            item, *older = map(self._product_item, [page, *self._older_versions(page)])
            if self._must_not_be_stored(item.product):
                self.archive.drop(page.url)
            if _is_on_sale(item.product, page):
                yield item
                older = [each for each in older if _is_on_sale(each.product, page)]
                yield from (replace(each, is_latest=False) for each in older)
                yield from self._follow(item.product.siblings, self.parse_page, "page")
                return
            for reject in item.product.rejects:
                if "JSON-LD" in str(reject.field):  # which may be why no product was found
                    yield replace(reject, origin=page.url)
        if self._expects_product(page.url) and page_key(page.final_url) == page_key(page.url):
            yield UnreadablePage(page.url)
        elif may_be_listing and site_of(page.final_url) == site_of(page.url):
            yield from self.parse_listing(response)

    def _product_item(self, page: Page) -> ProductItem:
        """Parse a page. A new version with the same text and product, but a new token, is not a change."""
        document = document_of(page)
        alternates, product = alternates_of(document), products_in(page, self.rules, document)[0]
        changed = page.previous is not None
        if page.previous and text_of(document_of(page.previous).root) == text_of(document_of(page).root):
            changed = products_in(page.previous, self.rules)[0] != product
            if not changed:
                self.archive.supersede(page)
        return ProductItem(page.url, page.content_hash, product, alternates, changed)

    def _expects_product(self, url: str) -> bool:
        return url in self.known or bool(self.rules.product_pattern and self.product_pattern.search(url))

    def _older_versions(self, page: Page) -> list[Page]:
        return list(self.archive.versions(page.url))[1:] if self.offline else []

    def _must_not_be_stored(self, product: Product) -> bool:
        """Whether a product's page describes a minor or a forgotten person, which only parsing can show."""
        tombstones, source = self.context.tombstones, self.context.name
        return product.describes_minor or shows_forgotten_model(product, tombstones, source)

    # Sitemaps

    def _by_sitemaps(self) -> Phases[None]:
        """Start from the sitemaps in the settings, else from those in robots.txt."""
        url = self.source.url
        if named := self.source.sitemaps or ([url] if is_sitemap(url) else []):
            yield "pages", self._follow_sitemaps(named, depth=1)
        else:
            robots_url = urljoin(url, "/robots.txt")
            yield "pages", [self.request(robots_url, self.parse_robots, "page", errback=self.on_robots_error)]

    def parse_robots(self, response: Response) -> Iterator[Any]:
        url = self.source.url
        listed = [
            found for each in RobotsFile(response.body).rules.sitemaps if (found := absolute(url, each))
        ]
        usual = [urljoin(url, "/sitemap.xml"), f"{url.rstrip('/')}/sitemap.xml"]
        yield from self._follow_sitemaps(listed or usual, depth=1, guessed=not listed)

    def on_robots_error(self, failure: Any) -> None:
        raise self.failed_request(failure).as_error(self.source.url)

    def parse_sitemap(self, response: Response, depth: int, guessed: bool) -> Iterator[Any]:
        page = response.meta["page"]
        sitemap = read_sitemap(page, self.sitemap_limit)
        if sitemap.fault and not (guessed and sitemap.fault == NOT_A_SITEMAP):
            yield FailedRequest(page.url, "listing", sitemap.fault)
        if sitemap.is_index:
            yield from self._follow_sitemaps(sitemap.urls, depth + 1)
        elif sitemap.urls:
            yield sitemap
            yield from self._follow(
                filter(self.product_pattern.search, sitemap.urls), self.parse_page, "page"
            )

    def on_listing_error(self, failure: Any) -> Iterator[FailedRequest]:
        """A sitemap or feed at a guessed URL may simply not exist, which is no failure."""
        failed = self.failed_request(failure)
        exists = failed.kind == "transient" or failed.reason.startswith("it is larger")
        if exists or not failure.request.cb_kwargs["guessed"]:
            yield failed

    def _follow_sitemaps(self, urls: Iterable[str], depth: int, guessed: bool = False) -> Iterator[Any]:
        max_depth = self.context.limits.sitemap_depth
        for url in urls:
            if url in self.sitemaps or len(self.sitemaps) > MAX_SITEMAPS:
                continue
            self.sitemaps.add(url)
            if len(self.sitemaps) > MAX_SITEMAPS:
                yield FailedRequest(url, "listing", f"it is one of over {MAX_SITEMAPS:,} sitemaps")
            elif depth > max_depth:
                reason = f"it is nested deeper than the limit of {max_depth} sitemaps"
                yield FailedRequest(url, "listing", reason)
            else:
                meta = {"download_maxsize": self.sitemap_limit}
                cb_kwargs = {"depth": depth, "guessed": guessed}
                yield self.request(
                    url, self.parse_sitemap, "listing", meta, self.on_listing_error, **cb_kwargs
                )

    # Listings

    def _by_listings(self) -> Phases[None]:
        """Named listings lead straight to products. The shop's own URL may first lead to its sections.

        Each level of sections is one phase, so that the order of responses never decides how deep a page is.
        """
        source = self.source
        prefix = page_key(source.url).rstrip("/") + "/"
        yield "listings", self._follow(source.listings or [source.url], self.parse_listing, "listing")
        for levels_left in reversed(range(1 if source.listings else SECTION_DEPTH + 1)):
            listings = self.items.pop(ListingItem, [])
            links = {url for listing in listings for url in listing.links if levels_left}
            sections = sorted(url for url in links if page_key(url).startswith(prefix))
            products = sorted({url for listing in listings for url in listing.products})
            options = {"errback": self.on_section_error, "may_be_listing": True}
            requests = list(self._follow(sections, self.parse_page, "page", **options))
            yield "pages", [*requests, *self._follow(products, self.parse_page, "page")]

    def parse_listing(
        self, response: Response, previous: ListingItem | None = None, number: int = 1
    ) -> Iterator[Any]:
        """Yield a listing's links and request its next page, until a page adds nothing to the one before."""
        document = document_of(response.meta["page"])
        after = next_page(document, self.rules.selector("next_page"))
        links = [url for url in onward_links(document) if url != after]
        products = document.links(self.rules.selector("product_links"))
        if not products and "product_links" not in self.rules.own:
            products = list(filter(self.product_pattern.search, links))
        if previous and {*products, *links} <= {*previous.products, *previous.links}:
            return
        yield (listing := ListingItem(products, links))
        if after and number == MOST_PAGES:
            yield FailedRequest(after, "listing", _TOO_MANY_PAGES)
        elif after:
            yield from self._follow(
                [after], self.parse_listing, "listing", previous=listing, number=number + 1
            )

    def on_section_error(self, failure: Any) -> Iterator[FailedRequest]:
        """A page that an earlier crawl archived, and that was not a product, was a listing."""
        failed = self.failed_request(failure)
        was_listing = not self._expects_product(failed.url) and self.archive.latest(failed.url)
        yield replace(failed, what="listing") if was_listing and failed.kind != "gone" else failed

    # Shopify's JSON

    def _by_feed(self) -> Phases[None]:
        feed = ShopifyFeed(self.source.url)
        guessed = self.source.discover == "auto" and "products.json" not in self.source.url
        yield "pages", [self._feed_request(feed, 1, guessed)]
        if feed.handles and not self.rules.currency:
            # If the request fails, the archive may still hold the page from an earlier crawl.
            yield "pages", [self.request(feed.meta_url, self.parse_shop_meta, "page", errback=lambda _: None)]
            currency = shop_currency(
                self.items[Page][0] if self.items[Page] else self.archive.latest(feed.meta_url)
            )
            for item in self.items[ProductItem]:
                for variant in item.product.variants:
                    variant.currency = variant.currency or currency

    def parse_shop_meta(self, response: Response) -> Iterator[Page]:
        yield response.meta["page"]

    def parse_feed(self, response: Response, feed: ShopifyFeed, number: int, guessed: bool) -> Iterator[Any]:
        """Yield the products on one page of the feed and request the next, until a page adds none."""
        page = response.meta["page"]
        entries = feed_entries(page)
        if entries is None and not guessed:
            yield FailedRequest(page.url, "listing", "it is not Shopify's JSON")
        items = {str(entry.get("handle")): self._feed_item(feed, entry) for entry in entries or []}
        for older in self._older_versions(page):
            found = (self._feed_item(feed, entry) for entry in feed_entries(older) or [])
            yield from (replace(each, is_latest=False) for each in found if isinstance(each, ProductItem))
        products = {handle: item.product for handle, item in items.items() if isinstance(item, ProductItem)}
        if private := {handle for handle, product in products.items() if self._must_not_be_stored(product)}:
            self.archive.drop(page.url)
            # With no validators, the next crawl gets the whole page again.
            self.archive.store(without_products(page, private), Validators(page.url), None)
        if items.keys() <= feed.handles:
            return
        yield from (item for handle, item in items.items() if handle not in feed.handles)
        feed.handles.update(items)
        if number == MOST_PAGES:
            yield FailedRequest(page.url, "listing", _TOO_MANY_PAGES)
        else:
            yield self._feed_request(feed, number + 1, guessed=False)

    def on_feed_error(self, failure: Any) -> Iterator[FailedRequest]:
        for failed in self.on_listing_error(failure):
            if failed.status == 400 and failure.request.cb_kwargs["number"] * PER_PAGE > MAX_PRODUCTS:
                failed.reason = (
                    f"Shopify's products.json stops at {MAX_PRODUCTS:,} products; "
                    'set `discover = "sitemap"` to find the rest'
                )
            yield failed

    def _feed_request(self, feed: ShopifyFeed, number: int, guessed: bool) -> Request:
        cb_kwargs = {"feed": feed, "number": number, "guessed": guessed}
        return self.request(
            feed.page_url(number), self.parse_feed, "listing", None, self.on_feed_error, **cb_kwargs
        )

    def _feed_item(self, feed: ShopifyFeed, entry: dict[str, Any]) -> ProductItem | UnreadablePage:
        try:
            product = read_shopify(entry, feed.shop_url, self.rules)
        except MALFORMED:
            return UnreadablePage(f"{feed.shop_url}/products/{entry.get('handle')}")
        return ProductItem(product.url, entry_hash(entry), product)


def _is_on_sale(product: Product, page: Page) -> bool:
    """A home page only features products."""
    return bool(product.for_sale and product.name) and page_key(page.final_url) != "/"


def _discovery_methods(source: ShopSource) -> list[str]:
    """The methods that fit the source's settings and URL, in the order to try them."""
    path = urlsplit(source.url).path
    if source.discover != "auto":
        return [source.discover]
    if source.listings:
        return ["listings"]
    if source.sitemaps or is_sitemap(source.url):
        return ["sitemap"]
    if path.endswith("products.json"):
        return ["shopify"]
    return ["listings", "sitemap", "shopify"] if path.strip("/") else ["sitemap", "shopify", "listings"]
