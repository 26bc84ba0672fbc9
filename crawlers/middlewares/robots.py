"""Obeys robots.txt as RFC 9309 has it. Scrapy's own middleware allows everything when it fails to load."""

import asyncio
import re
from typing import Self

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlers.middlewares.errors import THROTTLED_STATUSES, FetchError, as_fetch_error

PRODUCT_TOKEN = "Dressform"
_MAX_BYTES = 5 * 10**6  # ten times what the RFC asks for
_OUR_GROUP = re.compile(
    rf"\s*user[ -]?agent[\s:]+{PRODUCT_TOKEN}(?![\w-]).*", re.I
)  # User-agent: dressform/1.0


class RobotsFile:
    """A parsed robots.txt, and the user agent to look up in it.

    Protego matches a group by prefix, so that one for `dress` would apply to us. The RFC asks for the whole
    product token, so we look up `*` unless a group names exactly ours.
    """

    def __init__(self, body: bytes) -> None:
        ours, lines = f"User-agent: {PRODUCT_TOKEN}", body.decode("utf-8-sig", "replace").splitlines()
        lines = [ours if _OUR_GROUP.fullmatch(line) else line for line in lines]
        self.body, self.rules = body, Protego.parse("\n".join(lines))
        self.agent = PRODUCT_TOKEN if ours in lines else "*"


class RobotsMiddleware:
    """Downloads each origin's robots.txt once, and answers a spider's own request for it from memory."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._files: dict[str, asyncio.Task[RobotsFile | FetchError]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if request.meta.get("dont_obey_robotstxt"):
            return None
        parts = urlparse_cached(request)
        url = f"{parts.scheme}://{parts.netloc}/robots.txt"
        if url not in self._files:
            self._files[url] = asyncio.create_task(self._download(url))
        file = await self._files[url]
        if isinstance(file, FetchError):
            raise FetchError(f"its robots.txt is unreachable, as {file.reason}", file.kind)
        if request.url == url:
            return Response(url, body=file.body)
        if not file.rules.can_fetch(request.url, file.agent):
            raise FetchError("robots.txt disallows it", "disallowed")
        request.meta["crawl_delay"] = file.rules.crawl_delay(file.agent) or 0
        return None

    async def _download(self, url: str) -> RobotsFile | FetchError:
        request = Request(url, meta={"dont_obey_robotstxt": True, "download_maxsize": _MAX_BYTES})
        try:
            body = (await self._crawler.engine.download_async(request)).body
        except Exception as raised:
            error = as_fetch_error(raised, request)
            if error.status in THROTTLED_STATUSES or not 400 <= (error.status or 0) < 500:
                return error
            body = b""  # the site has no robots.txt, so everything is allowed
        return RobotsFile(body)
