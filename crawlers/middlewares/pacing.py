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

from crawlers.middlewares.errors import THROTTLED_STATUSES, FetchError

DEFAULT_DELAY_S = 1.0
MAX_WAIT_S = 600.0  # a host that asks for more is left for the next crawl, since a run locks the home
FIRST_BACKOFF_S = 0.1  # before the first retry, or the delay if that is longer; it doubles with each retry
MAX_SLOWDOWN = 16  # the delay doubles with each busy response, up to this factor
RECOVERY = 0.95  # multiplies the slowdown after any other response, so that 14 undo one doubling
MAX_REFUSALS = 60  # in a row, retries included: the host is down, or does not want us
_BUSY_STATUSES = {*THROTTLED_STATUSES, 503}


@dataclass
class _Host:
    slots: asyncio.Semaphore  # one for each request in flight
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # held by the request that is sent next
    last_sent: float = float("-inf")
    paused_until: float = 0.0
    slowdown: float = 1.0
    refusals: int = 0
    closed: str | None = None  # why no more requests are sent to it


class PacingMiddleware:
    """Applies the settings `HOST_DELAY` and `HOST_CONCURRENCY`, and counts the bytes received.

    It comes last among the middlewares, so that it sees every retry and redirect.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._stats = crawler.stats
        self._delay: float | None = crawler.settings["HOST_DELAY"]
        concurrency = crawler.settings.getint("HOST_CONCURRENCY")
        self._hosts: dict[str, _Host] = defaultdict(lambda: _Host(asyncio.Semaphore(concurrency)))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        host, meta = self._hosts[urlparse_cached(request).netloc], request.meta
        delay = self._delay
        if delay is None:
            delay = 0.0 if meta["is_loopback"] else DEFAULT_DELAY_S
        if (crawl_delay := meta.get("crawl_delay", 0)) > MAX_WAIT_S:
            reason = f"robots.txt asks for {crawl_delay / 60:,.0f} minutes between requests"
            raise FetchError(f"{reason}, and the limit is {MAX_WAIT_S / 60:.0f}", "disallowed")
        if tries := meta.get("retry_times"):
            await asyncio.sleep(max(delay, FIRST_BACKOFF_S) * 2 ** (tries - 1))
        await host.slots.acquire()
        meta["host"] = host
        async with host.turn:
            gap = max(delay * host.slowdown, crawl_delay)
            while (
                not host.closed and (wait := max(host.last_sent + gap, host.paused_until) - monotonic()) > 0
            ):
                await asyncio.sleep(wait)
            if host.closed:
                raise FetchError(host.closed)
            host.last_sent = monotonic()

    def process_response(self, request: Request, response: Response) -> Response:
        if host := request.meta.pop("host", None):
            if "body_file" not in request.meta:
                self._stats.inc_value("traffic/bytes", len(response.body))
            # MediaWiki reports that it is busy in a header, with status 200.
            if response.headers.get("MediaWiki-API-Error") in (b"maxlag", b"ratelimited"):
                response = response.replace(status=429)
            busy = response.status in _BUSY_STATUSES
            host.slowdown = min(MAX_SLOWDOWN, host.slowdown * 2) if busy else max(1, host.slowdown * RECOVERY)
            if response.status >= 400 and (wait := _retry_after(response)):
                host.paused_until = max(host.paused_until, monotonic() + wait)
                if wait > MAX_WAIT_S:
                    host.closed = f"the server asks to be left alone for {wait / 60:.0f} minutes"
            _release(host, refused=busy or response.status == 403)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if host := request.meta.pop("host", None):
            _release(host, refused=not isinstance(exception, DownloadCancelledError))


def _release(host: _Host, *, refused: bool) -> None:
    host.slots.release()
    host.refusals = host.refusals + 1 if refused else 0
    if host.refusals >= MAX_REFUSALS:
        host.closed = host.closed or f"the server refused or ignored {MAX_REFUSALS} requests in a row"


def _retry_after(response: Response) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    text = (response.headers.get("Retry-After") or b"").decode("latin-1")
    with suppress(ValueError):
        return float(text)
    date = parsedate_tz(text)
    return mktime_tz(date) - time() if date else 0.0
