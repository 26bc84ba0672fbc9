"""Finding the next page of a listing, and its links to products."""

import re
from urllib.parse import parse_qsl, urlsplit

from crawlers.parsing.pages.addresses import page_key, site_of
from crawlers.parsing.pages.document import Document, text_of

MOST_PAGES = 2000  # per listing, so that endless pagination cannot trap a crawl
# "Next page", "Load more", "›"
_NEXT_WORDS = re.compile(
    r"\W*(?:next(?: page)?|(?:load|show|view) more.*|weiter|suivant|siguiente)\W*|[›»>→]", re.I
)
_NEXT_CLASS = re.compile(r"\bnext\b", re.I)
# "?page=2", "/page/2"
_PAGE_NUMBER = re.compile(r"(?:[?&](?:page|p|pg|paged)=|/page[/-])(\d{1,6})\b")
# A GET on some of these changes something, and none is a product.
_NOT_A_PRODUCT = re.compile(
    r"/(?:cart|basket|checkout|account|my-account|customer|login|logout|sign-?in|register|wishlist|search|blogs?)(?:[/?.]|$)"
    r"|add[-_]to[-_]|\.(?:jpe?g|png|webp|gif|svg|pdf|zip|css|js|xml|atom|mp4)(?:\?|$)",
    re.I,
)
# The name in "?sort=price".
_FILTER_PARAMETER = re.compile(r"sort|order|dir|filter|view|limit|price|size|colou?r|currency|lang", re.I)


def next_page(document: Document, selector: str | None) -> str | None:
    """The page after this one: by selector, by `rel=next`, by its link's words, or by its number."""
    if found := document.links(selector or "link[rel~=next], a[rel~=next]"):
        return found[0]
    base, number = _paging(document.url)
    for link in [] if selector else document.root.iter("a"):
        url = document.link(link.get("href"))
        if url and site_of(url) == site_of(document.url) and url != document.url:
            says_next = _NEXT_WORDS.fullmatch(link.get("aria-label") or text_of(link))
            if says_next or _NEXT_CLASS.search(link.get("class", "")) or _paging(url) == (base, number + 1):
                return url
    return None


def onward_links(document: Document) -> list[str]:
    """The links within the site that may lead to products: no account pages, files, filters or paging."""
    return [
        url
        for url in document.links("a")
        if url.startswith("http")
        and site_of(url) == site_of(document.url)
        and not _NOT_A_PRODUCT.search(url)
        and not (_PAGE_NUMBER.search(url) and _paging(url)[0] == _paging(document.url)[0])
        and not (
            urlsplit(url).path == urlsplit(document.url).path
            and any(_FILTER_PARAMETER.search(name) for name, _ in parse_qsl(urlsplit(url).query))
        )
    ]


def _paging(url: str) -> tuple[str, int]:
    """A listing's address without its page number, and that number."""
    number = _PAGE_NUMBER.search(url)
    first = re.sub(r"^([^?]*)&", r"\1?", _PAGE_NUMBER.sub("", url))
    return page_key(first), int(number[1]) if number else 1
