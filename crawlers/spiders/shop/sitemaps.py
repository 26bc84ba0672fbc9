"""Reading one sitemap: XML or plain text, gzipped or not."""

import re
from io import BytesIO
from urllib.parse import urlsplit

from lxml import etree

from crawlers.parsing.pages.document import absolute
from crawlers.spiders.archive import Page

NOT_A_SITEMAP = "it is not a sitemap"
_ROOT = re.compile(rb"<(?:\w+:)?(sitemapindex|urlset)\b")  # <urlset, <sm:sitemapindex
_END = re.compile(
    rb"</(?:\w+:)?(?:sitemapindex|urlset)\s*>|<(?:\w+:)?urlset\b[^>]*/>"
)  # </urlset>, <urlset/>
_STRAY_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?\]\]>)|&(?!#?\w+;)")  # the & in ?a=1&b=2, outside CDATA


def is_sitemap(url: str) -> bool:
    return urlsplit(url).path.endswith((".xml", ".xml.gz"))


def read_sitemap(page: Page, limit: int) -> tuple[bool, list[str], str | None]:
    """Whether it is an index of sitemaps, the URLs that it lists, and any fault that may hide others."""
    body = page.unpacked(limit)
    if len(body) > limit:
        return False, [], f"it is larger than the limit of {limit / 1e6:g} MB"
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    if not (root := _ROOT.search(body)):
        lines = body.decode("utf-8", "replace").split()
        is_text_sitemap = lines and all(line.startswith(("http://", "https://")) for line in lines)
        return (False, lines, None) if is_text_sitemap else (False, [], NOT_A_SITEMAP)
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
    return root[1] == b"sitemapindex", urls[:-1], "it is truncated"
