"""The base class of every spider: it runs a crawl in phases, and collects the items."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from operator import attrgetter
from typing import Any, Self, TypeAlias, TypeVar

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider

from crawlers.context import SourceContext
from crawlers.middlewares.errors import as_fetch_error
from crawlers.spiders.archive import Archive
from crawlers.spiders.items import FailedRequest

T = TypeVar("T")
Phases: TypeAlias = Generator[tuple[str, Iterable[Any]], None, T]
"""Yields each phase's name with its first requests and items, and returns a result."""


class BaseSpider(Spider):
    """A subclass implements `phases`, where other spiders have `start_urls`.

    Some requests depend on all the earlier responses: photos, for example, are chosen once every product
    is known. So a phase starts when the spider is idle, which is when all requests of the phase before,
    and all that their callbacks yielded, are done.
    """

    context: SourceContext
    archive: Archive
    offline = False  # answer every request from the archive
    result: Any = None  # what `phases` returned
    error: BaseException | None = None  # what stopped the crawl

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.items: dict[type, list[Any]] = defaultdict(list)  # all that callbacks have yielded, by type
        self._phases = self.phases()
        self._phase = ("requests", time.monotonic(), 0)  # its name, its start, and the requests before it

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._start_next_phase, signals.spider_idle)
        crawler.signals.connect(spider._collect, signals.item_scraped)
        crawler.signals.connect(spider._stop, signals.spider_error)
        return spider

    def phases(self) -> Phases[Any]:
        raise NotImplementedError

    def request(
        self,
        url: str,
        callback: Callable[..., Any],
        what: str,
        meta: dict[str, Any] | None = None,
        errback: Callable[[Any], Any] | None = None,
        **cb_kwargs: Any,
    ) -> Request:
        """A request for a page, unless `meta` says otherwise. `what` names it in `rejects` if it fails."""
        limit = self.context.limits.page_bytes
        meta = {"url": url, "what": what, "is_page": True, "download_maxsize": limit} | (meta or {})
        options: dict[str, Any] = {"errback": errback or self.on_error, "meta": meta, "cb_kwargs": cb_kwargs}
        try:
            return Request(url, callback, **options)
        except ValueError:  # the address guard refuses this in its place, so that the errback reports it
            return Request("about:invalid", callback, **options)

    def on_error(self, failure: Any) -> Iterator[Any]:
        """The default errback."""
        yield self.failed_request(failure)

    def failed_request(self, failure: Any) -> FailedRequest:
        """Describe the Twisted `Failure` that an errback gets."""
        error, meta = as_fetch_error(failure.value, failure.request), failure.request.meta
        return FailedRequest(
            meta["url"], meta["what"], error.reason, error.kind, error.status, meta.get("person")
        )

    def failures(self, what: str) -> list[FailedRequest]:
        """The failed requests of one sort so far, in order of their URLs."""
        return sorted(
            (each for each in self.items[FailedRequest] if each.what == what), key=attrgetter("url")
        )

    @contextmanager
    def stopping_on_error(self) -> Iterator[None]:
        """Stop the crawl on an exception, such as a full disk, that Scrapy would only log or pass on."""
        try:
            yield
        except Exception as error:
            self.error = self.error or error
            raise

    def progress(self) -> str:
        """A line such as `120 of 480 photos, 0:06:00 left`."""
        name, started, before = self._phase
        total = self.crawler.stats.get_value("scheduler/enqueued", 0) - before
        sent = self.crawler.stats.get_value("scheduler/dequeued", 0) - before
        done = max(1, sent - len(self.crawler.engine.downloader.active))
        left = timedelta(seconds=round((time.monotonic() - started) / done * max(0, total - done)))
        return f"{done:,} of {total:,} {name}, {left} left"

    def _start_next_phase(self) -> None:
        with self.stopping_on_error():
            while not self.error:
                try:
                    name, output = next(self._phases)
                except StopIteration as finished:
                    self.result = finished.value
                    return
                self._phase = (name, time.monotonic(), self.crawler.stats.get_value("scheduler/enqueued", 0))
                for each in output:
                    (self.crawler.engine.crawl if isinstance(each, Request) else self._collect)(each)
                if not self.crawler.engine.spider_is_idle():
                    break
        raise DontCloseSpider

    def _collect(self, item: object) -> None:
        self.items[type(item)].append(item)

    def _stop(self, failure: Any) -> None:
        self.error = self.error or failure.value
