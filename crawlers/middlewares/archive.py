"""Stores pages in the source's archive, makes requests conditional, and replays archived pages."""

from typing import TYPE_CHECKING, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawlers.middlewares.errors import GONE_STATUSES, FetchError
from crawlers.spiders.archive import Page, Validators, hash_of

if TYPE_CHECKING:
    from crawlers.spiders.base import BaseSpider

NOT_ARCHIVED = "it is not in the archive"


class ArchiveMiddleware:
    """Answers from the archive when the crawl is offline, or already had the page before it was killed.

    It uses these keys of `Request.meta`:
    - `url`: the URL as the spider gave it, before any redirect. The archive is keyed by it.
    - `is_page`: archive the response. The callback finds the archived `Page` under `page`.
    - `extract`: a function from a page to the bytes that replace its body, and whether they may be stored.
    - `validators`: make the request conditional. For a page, they are taken from the archive.
    """

    def __init__(self, spider: "BaseSpider") -> None:
        self._spider, self._archive = spider, spider.archive

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(cast("BaseSpider", crawler.spider))

    def process_request(self, request: Request) -> Response | None:
        meta = request.meta
        if meta.get("is_page") and "validators" not in meta:  # a retry or a redirect already has them
            with self._spider.stopping_on_error():
                entry = self._archive.entry(meta["url"])
                replayed = self._spider.offline or (entry and entry.resumed)
                meta["page"] = self._archive.latest(meta["url"]) if replayed else None
            if replayed and entry and not entry.sha256:
                raise FetchError("the server answered that it is gone", "gone")
            if replayed and not meta["page"]:
                raise FetchError(NOT_ARCHIVED)
            if replayed:
                return Response(request.url, body=meta["page"].body)
            meta["validators"] = entry.validators if entry and entry.sha256 else None
            self._spider.crawler.stats.inc_value("traffic/pages")
        if validators := meta.get("validators"):
            conditions = {"If-None-Match": validators.etag, "If-Modified-Since": validators.modified}
            for name, value in conditions.items():
                request.headers.pop(name, None)
                if value and validators.url == request.url:
                    request.headers[name] = value.encode("latin-1")
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        meta = request.meta
        if not meta.get("is_page") or meta["page"]:
            return response
        with self._spider.stopping_on_error():
            previous = self._archive.latest(meta["url"])
            if response.status == 304 and meta["validators"] and previous:
                meta["page"] = self._archive.store(previous, meta["validators"], previous)
                return Response(response.url, body=previous.body)
            if response.status in (200, 203):
                meta["page"] = self._store(request, response, previous)
            elif response.status in GONE_STATUSES and previous:
                self._archive.set_entry(meta["url"], Validators(meta["url"]), None)
        meta["validators"] = None  # so that a 304 with no archived page behind it is an error
        return response

    def _store(self, request: Request, response: Response, previous: Page | None) -> Page:
        content_type = _header(response, "Content-Type") or ""
        page = Page(request.meta["url"], response.url, content_type, response.body, "")
        extract, tombstones = request.meta.get("extract"), self._spider.context.tombstones
        page.body, may_store = extract(page) if extract else (page.body, True)
        page.content_hash = hash_of(page.body)
        if not may_store or (tombstones and tombstones.named_in(page.searchable_text())):
            self._archive.drop(page.url)
            return page
        page = self._archive.store(page, validators_of(response), previous)
        if extract and page.previous:  # an extract cannot be parsed again, so old versions are of no use
            self._archive.supersede(page)
        return page


def validators_of(response: Response) -> Validators:
    return Validators(response.url, _header(response, "ETag"), _header(response, "Last-Modified"))


def _header(response: Response, name: str) -> str | None:
    return (response.headers.get(name) or b"").decode("latin-1") or None
