"""Finding products by walking a shop's listings, page by page."""

from dataclasses import dataclass

from crawlers.parsing.pages.addresses import page_key, site_of
from crawlers.parsing.pages.links import MOST_PAGES, next_page, onward_links
from crawlers.spiders.archive import Page
from crawlers.spiders.fetch.messages import Failure
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.harvest import Harvest, document_of

SECTION_DEPTH = 3  # links from a home page to a listing: department, section, subsection


@dataclass(frozen=True)
class _Links:
    products: list[str]
    others: list[str]
    after: str | None


def by_listings(source: ShopSource, harvest: Harvest) -> None:
    """Named listings lead straight to products. A shop's own address may first lead to its sections."""
    below = page_key(source.url).rstrip("/") + "/"
    listings = _follow(harvest, dict.fromkeys(harvest.unasked(source.listings or [source.url])))
    for _ in range(0 if source.listings else SECTION_DEPTH):
        sections = {url for links in listings for url in links.others if page_key(url).startswith(below)}
        listings = _descend(harvest, listings, sections)
    _descend(harvest, listings, set())


def _descend(harvest: Harvest, listings: list[_Links], sections: set[str]) -> list[_Links]:
    """Read the products that some listings lead to, and return the links on the sections among them."""
    found: list[_Links] = []

    def take_section(page: Page) -> None:
        if page.url in sections and site_of(page.final_url) == site_of(page.url):
            found.append(_links(harvest, page))

    harvest.read([*(url for links in listings for url in links.products), *sorted(sections)], take_section)
    for url in sections & harvest.failures.keys():
        was_section = not harvest.expects(url) and harvest.visit.archive.latest(url)
        if was_section and harvest.failures[url].trouble != "gone":
            harvest.fail_listing(harvest.failures[url])
    return found + _follow(harvest, _next_pages(harvest, found))


def _follow(harvest: Harvest, before: dict[str, _Links | None]) -> list[_Links]:
    """The links on some pages and those after them, until a page adds nothing to the one `before` it."""
    listings = []
    for _ in range(MOST_PAGES):
        fruitful = []
        for page in harvest.visit.pages(before, "listings"):
            if isinstance(page, Failure):
                harvest.fail_listing(page)
                continue
            links, last = _links(harvest, page), before[page.url]
            if not last or not {*links.products, *links.others} <= {*last.products, *last.others}:
                fruitful.append(links)
        listings += fruitful
        if not (before := _next_pages(harvest, fruitful)):
            return listings
    harvest.fail_listing(Failure(min(before), f"the listing has over {MOST_PAGES:,} pages"))
    return listings


def _next_pages(harvest: Harvest, listings: list[_Links]) -> dict[str, _Links | None]:
    before = {links.after: links for links in listings if links.after}
    return {url: before[url] for url in harvest.unasked(before)}


def _links(harvest: Harvest, page: Page) -> _Links:
    document, rules = document_of(page), harvest.rules
    after = next_page(document, rules.selector("next_page"))
    others = [url for url in onward_links(document) if url != after]
    products = document.links(rules.selector("product_links"))
    if not products and "product_links" not in rules.own:
        products = list(filter(harvest.pattern.search, others))
    return _Links(products, others, after)
