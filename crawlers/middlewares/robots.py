"""Obeys robots.txt as RFC 9309 has it. Scrapy's own middleware allows everything when it fails to load."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlers.middlewares.address_guard import RefusedError
from crawlers.spiders.fetch.messages import Answer, Failure, Order

PRODUCT_TOKEN = "Dressform"
_LARGEST_BYTES = 5 * 10**6  # ten times what the RFC asks for


class Robots:
    """A downloader middleware. It reads each origin's file once, and answers requests for it from memory."""

    def __init__(self, download: Callable[[Order], Awaitable[Answer | Failure]]) -> None:
        self._download = download
        self._files: dict[str, asyncio.Task[tuple[Protego, bytes] | Failure]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.download)  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> Response | None:
        if not request.meta["order"].crawled:
            return None
        parts = urlparse_cached(request)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if url not in self._files:
            self._files[url] = asyncio.create_task(self._read(url))
        file = await self._files[url]
        if isinstance(file, Failure):
            raise RefusedError(f"its robots.txt is unreachable, as {file.reason}", file.trouble)
        rules, body = file
        if request.url == url:
            return Response(url, body=body)
        if not rules.can_fetch(request.url, PRODUCT_TOKEN):
            raise RefusedError("robots.txt disallows it", "forbidden")
        request.meta["crawl_delay"] = rules.crawl_delay(PRODUCT_TOKEN) or 0
        return None

    async def _read(self, url: str) -> tuple[Protego, bytes] | Failure:
        reply = await self._download(Order(url, _LARGEST_BYTES, crawled=False))
        missing = isinstance(reply, Failure) and 400 <= (reply.status or 0) < 500 and reply.status != 429
        if isinstance(reply, Failure) and not missing:
            return reply
        body = reply.body if isinstance(reply, Answer) else b""
        return Protego.parse(body.decode("utf-8-sig", "replace")), body
