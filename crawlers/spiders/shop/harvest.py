"""Reading the pages that may be products, and keeping count of what was found and what failed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.document import Document, text_of
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.pages.reader import read_page
from crawlers.spiders.archive import Page
from crawlers.spiders.fetch.messages import Failure
from crawlers.spiders.visit import Visit
from warehouse.privacy.tombstones import Tombstones


@dataclass(slots=True)
class Reading:
    """A product, and where it was read."""

    page: str
    evidence: str
    product: Product
    changed: bool = False  # since the last crawl


class Harvest:
    """What one way of finding products has brought in."""

    def __init__(self, visit: Visit, rules: Rules, known: set[str]) -> None:
        self.visit, self.rules, self.known = visit, rules, known
        self.pattern = re.compile(rules.product_pattern or "")
        self.readings: list[Reading] = []
        self.earlier: list[Reading] = []  # older versions, when the archive is read again
        self.failures: dict[str, Failure] = {}
        self.broken_listings: set[str] = set()  # the failures that may hide products
        self.unreadable: set[str] = set()  # products' pages that answered with no product
        self.asked: set[str] = set()

    def read(self, urls: Iterable[str], otherwise: Callable[[Page], None] = lambda _: None) -> None:
        """Read some pages, and those of their other colourways. `otherwise` gets what is no product."""
        while urls := self.unasked(urls):
            siblings = []
            for page in self.visit.pages(urls, "pages"):
                if isinstance(page, Failure):
                    self.failures[page.url] = page
                elif self.pattern.search(page.url) and (reading := self._reading(page)):
                    self.readings.append(reading)
                    self.earlier += filter(None, map(self._reading, self.older(page)))
                    siblings += reading.product.siblings
                elif self.expects(page.url) and page_key(page.final_url) == page_key(page.url):
                    self.unreadable.add(page.url)
                else:
                    otherwise(page)
            urls = siblings

    def expects(self, url: str) -> bool:
        """Whether an address should be a product's."""
        return url in self.known or bool(self.rules.product_pattern and self.pattern.search(url))

    def unasked(self, urls: Iterable[str]) -> list[str]:
        fresh = [url for url in dict.fromkeys(urls) if url not in self.asked]
        self.asked.update(fresh)
        return fresh

    def fail_listing(self, failure: Failure) -> None:
        self.failures[failure.url] = failure
        self.broken_listings.add(failure.url)

    def older(self, page: Page) -> list[Page]:
        return [] if self.visit.fetcher else list(self.visit.archive.versions(page.url))[1:]

    def drop_if_forgotten(self, page: Page, product: Product) -> None:
        """The archive refuses a page with her name, but an unnamed model shows only once it is parsed."""
        if shows_the_forgotten(product, self.visit.context.tombstones, self.visit.context.name):
            self.visit.archive.drop(page.url)

    def _reading(self, page: Page) -> Reading | None:
        product = read_page(document_of(page), self.rules)
        if not (product.for_sale and product.name) or page_key(page.final_url) == "/":  # only featured there
            return None
        changed = page.earlier is not None
        if page.earlier and text_of(document_of(page.earlier).root) == text_of(document_of(page).root):
            changed = read_page(document_of(page.earlier), self.rules) != product
            if not changed:
                self.visit.archive.supersede(page)
        self.drop_if_forgotten(page, product)
        return Reading(page.url, page.evidence, product, changed)


def document_of(page: Page) -> Document:
    return Document(page.body, page.final_url, page.content_type)


def shows_the_forgotten(product: Product, tombstones: Tombstones, source: str) -> bool:
    return bool(tombstones) and any(tombstones.resembles(source, model.person()) for model in product.models)
