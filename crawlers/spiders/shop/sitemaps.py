"""Walking a shop's sitemaps, nested and gzipped."""

import re
from io import BytesIO
from urllib.parse import urljoin, urlsplit

from lxml import etree
from protego import Protego

from crawlers.parsing.pages.document import absolute
from crawlers.spiders.archive import Page
from crawlers.spiders.fetch.messages import Failure
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.harvest import Harvest
from crawlers.spiders.visit import Visit, give_up

MOST_SITEMAPS = 50_000  # the protocol's limit for an index
_ROOT = re.compile(rb"<(?:\w+:)?(sitemapindex|urlset)\b")
_END = re.compile(rb"</(?:\w+:)?(?:sitemapindex|urlset)\s*>|<(?:\w+:)?urlset\b[^>]*/>")
_STRAY_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?\]\]>)|&(?!#?\w+;)")
_TRUNCATED = "it is truncated"


def by_sitemaps(source: ShopSource, harvest: Harvest) -> None:
    """Those in the settings, else those in robots.txt, else any at the usual address."""
    visit, limits = harvest.visit, harvest.visit.context.limits
    level = list(source.sitemaps) or (
        [source.url] if is_sitemap(source.url) else _announced(source.url, visit)
    )
    guesses = [] if level else [urljoin(source.url, "/sitemap.xml"), f"{source.url.rstrip('/')}/sitemap.xml"]
    level = level or guesses
    pages: list[str] = []
    seen = set(level)
    for _ in range(limits.sitemap_depth):
        nested: list[str] = []
        for page in visit.pages(level, "sitemaps"):
            failure = page if isinstance(page, Failure) else None
            if isinstance(page, Page):
                is_index, urls, fault = read_sitemap(page, limits.page_bytes)
                (nested if is_index else pages).extend(urls)
                failure = Failure(page.url, fault) if fault else None
            if failure and not (failure.url in guesses and _is_absent(failure)):
                harvest.fail_listing(failure)
        level = sorted(set(nested) - seen)
        seen.update(level)
        if len(seen) > MOST_SITEMAPS:
            harvest.fail_listing(Failure(level[0], f"it is one of over {MOST_SITEMAPS:,} sitemaps"))
            level = []
    for url in level:
        harvest.fail_listing(
            Failure(url, f"it is nested deeper than the limit of {limits.sitemap_depth} sitemaps")
        )
    harvest.read(page for page in pages if harvest.pattern.search(page))


def is_sitemap(url: str) -> bool:
    return urlsplit(url).path.endswith((".xml", ".xml.gz"))


def _announced(url: str, visit: Visit) -> list[str]:
    robots = visit.page(urljoin(url, "/robots.txt"))
    if isinstance(robots, Failure):
        raise give_up(url, robots)
    listed = Protego.parse(robots.body.decode("utf-8-sig", "replace")).sitemaps
    return [sitemap for reference in listed if (sitemap := absolute(url, reference))]


def _is_absent(failure: Failure) -> bool:
    """Whether a guessed sitemap is simply not there, as against out of order."""
    return failure.trouble != "passing" and not failure.reason.startswith(("it is larger", _TRUNCATED))


def read_sitemap(page: Page, limit: int) -> tuple[bool, list[str], str | None]:
    """Whether it is an index, the addresses that it lists, and why they may not be all."""
    body = page.unpacked(limit)
    if len(body) > limit:
        return False, [], f"it is larger than the limit of {limit / 1e6:g} MB"
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    if not (root := _ROOT.search(body)):
        lines = body.decode("utf-8", "replace").split()
        is_text_sitemap = lines and all(line.startswith(("http://", "https://")) for line in lines)
        return (False, lines, None) if is_text_sitemap else (False, [], "it is not a sitemap")
    mended = _STRAY_AMPERSAND.sub(lambda match: match[1] or b"&amp;", body) if b"&" in body else body
    urls = []
    # No entity is expanded, so a sitemap can neither read a file nor swell.
    for _, entry in etree.iterparse(
        BytesIO(mended), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False
    ):
        if url := absolute(page.final_url, entry.findtext("{*}loc") or ""):
            urls.append(url)
        entry.clear()
    if _END.search(body):
        return root[1] == b"sitemapindex", urls, None
    return root[1] == b"sitemapindex", urls[:-1], _TRUNCATED
