"""Building queries for Wikimedia Commons and SearXNG image search, and reading their results."""

import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

from crawlers.parsing.pages.document import absolute, read_json, without_markup
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.spiders.settings import COMMONS_API, CelebritySource

COMMONS_PAGE = 50  # the most thumbnails that one answer describes
THUMBNAIL_PX = 960  # one of the standard widths, which are all that Commons serves
MAXLAG_S = 5  # as MediaWiki asks of unattended clients

# "swimsuit", "lingerie"
_PRIVATE = re.compile(
    r"\b(?:swim\w*|bikinis?|tankinis?|monokinis?|bathing ?suits?|beach ?wear|lingerie|underwear|"
    r"undies|panties|knickers|bras?|bralettes?|thongs?|topless|nudes?|nudity|naked|nsfw)\b",
    re.I,
)
# "as a child", "aged 12"
_CHILDHOOD = re.compile(r"\b(?:as a (?:child|kid|teen\w*)|childhood|aged? (?:1[0-7]|[1-9]))\b", re.I)
_PHOTO_TYPES = ("image/jpeg", "image/png", "image/webp", "image/tiff")


@dataclass(frozen=True)
class Hit:
    url: str
    licence: str | None = None
    author: str | None = None


@dataclass(frozen=True)
class Results:
    """One page of a search."""

    hits: list[Hit]
    left_out: int = 0
    more: dict[str, Any] | None = None  # what to add to the query for the next page
    error: str | None = None
    engines_down: tuple[str, ...] = ()  # those that SearXNG asked in vain


def search_url(source: CelebritySource, name: str, word: str, more: dict[str, Any]) -> str:
    words = f'"{name}" {word}'
    if source.image_search == "searxng":
        instance = (source.search_url or "").rstrip("/").removesuffix("/search")
        query = {"q": words, "categories": "images", "format": "json", "safesearch": 2, "pageno": 1}
        return f"{instance}/search?{urlencode(query | more)}"
    query = {
        "action": "query",
        "format": "json",
        "formatversion": 2,
        "maxlag": MAXLAG_S,
        "generator": "search",
        "gsrsearch": f"{words} filetype:bitmap",
        "gsrnamespace": 6,
        "gsrlimit": min(COMMONS_PAGE, source.photos_per_category),
        "prop": "imageinfo",
        "iiprop": "url|mime|extmetadata",
        "iiurlwidth": THUMBNAIL_PX,
        "iiextmetadatafilter": "LicenseShortName|Artist|ImageDescription|Categories",
    }
    return f"{source.search_url or COMMONS_API}?{urlencode(query | more)}"


def read_results(source: CelebritySource, url: str, body: bytes) -> Results:
    try:
        answer = read_json(body)
        if "error" in answer:  # its text may repeat the query, and so her name
            code = answer["error"].get("code") if isinstance(answer["error"], dict) else None
            return Results([], error=f"the search answered with the error {code or ''}".strip())
        return _searxng(url, answer) if source.image_search == "searxng" else _commons(url, answer)
    except MALFORMED:
        return Results([], error="the search's answer is not the JSON that its API documents")


def _commons(url: str, answer: dict[str, Any]) -> Results:
    pages = answer.get("query", {}).get("pages", [])
    described = []
    # Pages come in no order, and by id in the API's older format.
    pages = pages.values() if isinstance(pages, dict) else pages
    for page in sorted(pages, key=lambda page: page.get("index", 0)):
        for info in page.get("imageinfo", [])[:1]:
            metadata = info.get("extmetadata") or {}
            stated = {key: without_markup(str(each["value"])) for key, each in metadata.items()}
            address = absolute(url, info.get("thumburl") or info["url"])
            if address and info.get("mime", _PHOTO_TYPES[0]) in _PHOTO_TYPES:
                about = f"{page.get('title')} {stated.get('ImageDescription')} {stated.get('Categories')}"
                described.append((Hit(address, stated.get("LicenseShortName"), stated.get("Artist")), about))
    return _screened(described, answer.get("continue"))


def _searxng(url: str, answer: dict[str, Any]) -> Results:
    described = [
        (
            Hit(address, author=result.get("author") or None),
            f"{result.get('title')} {result.get('content')} {result.get('url')}",
        )
        for result in answer["results"]
        if (address := absolute(url, result.get("img_src") or ""))
    ]
    number = int(url.rpartition("pageno=")[2])
    results = _screened(described, {"pageno": number + 1} if answer["results"] else None)
    return replace(
        results, engines_down=tuple(str(each[0]) for each in answer.get("unresponsive_engines") or [])
    )


def _screened(described: list[tuple[Hit, str]], more: dict[str, Any] | None) -> Results:
    """Drop the photos whose title, description or address mentions swimwear, underwear or childhood."""
    texts = ((hit, re.sub(r"%20|[\W_]+", " ", f"{about} {hit.url}")) for hit, about in described)
    hits = [hit for hit, text in texts if not (_PRIVATE.search(text) or _CHILDHOOD.search(text))]
    return Results(hits, len(described) - len(hits), more and dict(more))
