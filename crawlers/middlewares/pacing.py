"""Paces the requests to each host. Scrapy's own throttle knows neither Crawl-delay nor Retry-After."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from time import monotonic, time
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawlers.middlewares.address_guard import RefusedError
from crawlers.spiders.fetch.messages import Manners

DEFAULT_DELAY_S = 1.0
LONGEST_WAIT_S = 600.0  # past this, the host is left for the next crawl, and the home is not held
FIRST_BACKOFF_S = 0.1  # doubles with each try; a longer delay takes its place
MOST_SLOWDOWN = 16
RECOVERY = 0.95  # for each good answer, so that 14 of them undo one doubling
MOST_REFUSALS = 60  # in a row, retries included: the host is down, or does not want us
_BUSY = {429, 503}


@dataclass
class _Host:
    seats: asyncio.Semaphore
    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_sent: float = float("-inf")
    paused_until: float = 0.0
    slowdown: float = 1.0
    refusals: int = 0
    closed: str | None = None


class Pacing:
    """The downloader middleware nearest the wire, so it sees every request sent and every byte received."""

    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._manners: Manners = crawler.settings["MANNERS"]
        self._hosts: dict[str, _Host] = defaultdict(
            lambda: _Host(asyncio.Semaphore(self._manners.concurrency))
        )

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        host, meta = self._hosts[urlparse_cached(request).netloc], request.meta
        delay = self._manners.delay
        if delay is None:
            delay = 0.0 if meta["this_machine"] else DEFAULT_DELAY_S
        if tries := meta.get("retry_times"):
            await asyncio.sleep(max(delay, FIRST_BACKOFF_S) * 2 ** (tries - 1))
        await host.seats.acquire()
        meta["host"] = host
        async with host.queue:
            gap = max(delay * host.slowdown, meta.get("crawl_delay", 0))
            while (
                not host.closed and (wait := max(host.last_sent + gap, host.paused_until) - monotonic()) > 0
            ):
                await asyncio.sleep(wait)
            if host.closed:
                raise RefusedError(host.closed)
            host.last_sent = monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        if host := request.meta.pop("host", None):
            assert self._stats
            if "body_file" not in request.meta:
                self._stats.inc_value("bytes", len(response.body))
            # MediaWiki reports that it is busy in a header, with status 200.
            if response.headers.get("MediaWiki-API-Error") in (b"maxlag", b"ratelimited"):
                response = response.replace(status=429)
            busy = response.status in _BUSY
            host.slowdown = (
                min(MOST_SLOWDOWN, host.slowdown * 2) if busy else max(1, host.slowdown * RECOVERY)
            )
            if response.status >= 400 and (wait := _retry_after(response)):
                host.paused_until = max(host.paused_until, monotonic() + wait)
                if wait > LONGEST_WAIT_S:
                    host.closed = f"the server asks to be left alone for {wait / 60:.0f} minutes"
            _leave(host, refused=busy or response.status == 403)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if host := request.meta.pop("host", None):
            _leave(host, refused=not isinstance(exception, DownloadCancelledError))


def _leave(host: _Host, *, refused: bool) -> None:
    host.seats.release()
    host.refusals = host.refusals + 1 if refused else 0
    if host.refusals >= MOST_REFUSALS:
        host.closed = host.closed or f"the server refused or ignored {MOST_REFUSALS} requests in a row"


def _retry_after(response: Response) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    text = (response.headers.get("Retry-After") or b"").decode("latin-1")
    with suppress(ValueError):
        return float(text)
    date = parsedate_tz(text)
    return mktime_tz(date) - time() if date else 0.0
