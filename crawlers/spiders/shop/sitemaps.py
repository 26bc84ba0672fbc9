"""Reading one sitemap, in any format of the sitemaps protocol: XML, RSS, Atom or text, gzipped or not."""

import re
from dataclasses import dataclass, field
from io import BytesIO
from urllib.parse import urlsplit

from lxml import etree

from crawlers.parsing.pages.document import Element, absolute
from crawlers.spiders.archive import Page
from crawlers.spiders.items import too_large

NOT_A_SITEMAP = "it is not a sitemap"
# Each format's root element, and the element that holds one URL. RDF is the root of RSS 1.0.
_ENTRY_TAGS = {"sitemapindex": "sitemap", "urlset": "url", "rss": "item", "RDF": "item", "feed": "entry"}
_FIRST_ELEMENT = re.compile(rb"<!--.*?-->|<(?:\w+:)?(\w+)", re.S)  # <urlset or <sm:urlset, after any comments
_STRAY_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?\]\]>)|&(?!#?\w+;)")  # the & in ?a=1&b=2, outside CDATA


@dataclass
class Sitemap:
    urls: list[str] = field(default_factory=list)
    is_index: bool = False  # its URLs are those of other sitemaps
    is_news_feed: bool = False  # RSS or Atom, which may list only the newest pages
    fault: str | None = None  # why `urls` may not be all that it lists


def is_sitemap(url: str) -> bool:
    return urlsplit(url).path.removesuffix(".gz").endswith((".xml", ".txt", ".rss", ".atom"))


def read_sitemap(page: Page, limit: int) -> Sitemap:
    """`limit` is the most bytes that a gzipped sitemap may unpack to."""
    body = page.unpacked(limit)
    if len(body) > limit:
        return Sitemap(fault=too_large(limit))
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    root = next((match[1].decode() for match in _FIRST_ELEMENT.finditer(body) if match[1]), "")
    if root not in _ENTRY_TAGS:
        lines = body.decode("utf-8", "replace").split()
        is_text = lines and all(line.startswith(("http://", "https://")) for line in lines)
        return Sitemap(lines) if is_text else Sitemap(fault=NOT_A_SITEMAP)
    sitemap = Sitemap(is_index=root == "sitemapindex", is_news_feed=root in ("rss", "RDF", "feed"))
    mended = _STRAY_AMPERSAND.sub(lambda match: match[1] or b"&amp;", body) if b"&" in body else body
    # No entity is expanded, so a sitemap can neither read a file nor swell.
    for _, entry in etree.iterparse(
        BytesIO(mended), tag=f"{{*}}{_ENTRY_TAGS[root]}", recover=True, resolve_entities=False
    ):
        if url := absolute(page.final_url, _url_of(entry)):
            sitemap.urls.append(url)
        entry.clear()
    if not re.search(rb"</(?:\w+:)?%b\s*>|<(?:\w+:)?%b\b[^>]*/>" % ((root.encode(),) * 2), body):  # </urlset>
        sitemap.urls, sitemap.fault = sitemap.urls[:-1], "it is truncated"
    return sitemap


def _url_of(entry: Element) -> str:
    """A sitemap's `<loc>`, the text of RSS's `<link>`, or the `href` of Atom's link to the page itself."""
    links = (link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate")
    return entry.findtext("{*}loc") or next((link.text or link.get("href", "") for link in links), "")
