"""The Scrapy process: it downloads what its parent orders, over the socket that is its stdin."""

import asyncio
import gc
import os
import threading
from collections.abc import AsyncIterator
from http.client import responses
from multiprocessing.connection import Connection
from typing import Any

from scrapy import Request, Spider, exceptions
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from crawlers.middlewares.address_guard import Guard, RefusedError
from crawlers.middlewares.pacing import Pacing
from crawlers.middlewares.robots import Robots
from crawlers.spiders.fetch.messages import Answer, Failure, Manners, Order, Trouble, Validators

MOST_REDIRECTS = 10
FILE_TIMEOUT_S = 3600  # for a whole archive, which no page's timeout would cover
_PASSING_STATUSES = [408, 429, *range(500, 600)]
_PASSING_ERRORS = {
    exceptions.DownloadTimeoutError: "the request timed out",
    exceptions.ResponseDataLossError: "the download was truncated",
    exceptions.DecompressionError: "the download was damaged",
    exceptions.CannotResolveHostError: "the host's name is not known",
    exceptions.DownloadConnectionRefusedError: "no connection could be made",
    exceptions.DownloadFailedError: "the connection was lost",
}


class OrderSpider(Spider):
    name = "dressform"
    line: Connection

    async def start(self) -> AsyncIterator[Any]:
        batches: asyncio.Queue[list[Order]] = asyncio.Queue()
        threading.Thread(
            target=_listen, args=(self.line, asyncio.get_running_loop(), batches), daemon=True
        ).start()
        gc.freeze()  # what was imported is here to stay
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    for order in await batches.get():
                        tasks.create_task(self._reply(order))
        finally:
            os._exit(1)
        yield

    async def download(self, order: Order) -> Answer | Failure:
        assert self.crawler.engine
        meta = {
            "order": order,
            "download_maxsize": order.limit,
            "download_timeout": self.settings["MANNERS"].timeout,
        }
        if order.file:
            meta |= {"body_file": order.file, "download_timeout": FILE_TIMEOUT_S}
        try:
            response = await self.crawler.engine.download_async(Request(order.url, meta=meta))
        except Exception as error:  # whatever an address or a server does, it fails only this order
            return Failure(order.url, *_explain(error, order))
        return _answer(order, response)

    async def _reply(self, order: Order) -> None:
        reply = await self.download(order)
        assert self.crawler.stats
        self.line.send((reply, self.crawler.stats.get_value("bytes", 0)))


class Revalidation:
    """A downloader middleware that makes a request conditional, where its validators came from."""

    def process_request(self, request: Request) -> None:
        validators = request.meta["order"].validators
        if validators:
            for name, value in (
                ("If-None-Match", validators.etag),
                ("If-Modified-Since", validators.modified),
            ):
                request.headers.pop(name, None)
                if value and validators.url == request.url:
                    request.headers[name] = value.encode("latin-1")


def _listen(line: Connection, loop: asyncio.AbstractEventLoop, batches: asyncio.Queue[list[Order]]) -> None:
    """The line closes when the parent ends, however it ends, and so does this process."""
    try:
        while True:
            loop.call_soon_threadsafe(batches.put_nowait, line.recv())
    finally:
        os._exit(0)


def _answer(order: Order, response: Response) -> Answer | Failure:
    status = response.status
    if status == 304 and order.validators:
        return Answer(order.url, order.validators, unchanged=True)
    if status in (200, 203):
        etag, modified, content_type = (
            (response.headers.get(name) or b"").decode("latin-1")
            for name in ("ETag", "Last-Modified", "Content-Type")
        )
        validators = Validators(response.url, etag or None, modified or None)
        return Answer(order.url, validators, content_type, b"" if order.file else response.body)
    if 300 <= status < 400:
        return Failure(order.url, "it redirects to something that is not a web address", status=status)
    trouble: Trouble = (
        "gone" if status in (404, 410) else "passing" if status in _PASSING_STATUSES else "refused"
    )
    return Failure(
        order.url, f"the server answered {status} {responses.get(status, '')}".strip(), trouble, status
    )


def _explain(error: Exception, order: Order) -> tuple[str, Trouble]:
    if isinstance(error, RefusedError):
        return str(error), error.trouble
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return f"it is larger than the limit of {order.limit / 1e6:g} MB", "refused"
    if "max redirections" in str(error):
        return f"it redirects in a loop, or over {MOST_REDIRECTS} times", "refused"
    if "CERTIFICATE_VERIFY_FAILED" in str(error) or "SSLCertVerificationError" in str(error):
        return "the server's certificate is not trusted", "refused"
    if reason := _PASSING_ERRORS.get(type(error)):
        return reason, "passing"
    if isinstance(error, OSError):
        return error.strerror or "the connection was lost", "passing"
    return f"it cannot be requested ({type(error).__name__})", "refused"


def _settings(manners: Manners) -> dict[str, Any]:
    builtin = "scrapy.downloadermiddlewares"
    chain = [
        f"{builtin}.defaultheaders.DefaultHeadersMiddleware",
        f"{builtin}.retry.RetryMiddleware",
        f"{builtin}.httpcompression.HttpCompressionMiddleware",
        f"{builtin}.redirect.RedirectMiddleware",
        f"{builtin}.httpproxy.HttpProxyMiddleware",
        Guard,
        Robots,
        Revalidation,
        Pacing,
    ]
    return {
        "MANNERS": manners,
        "TWISTED_REACTOR_ENABLED": False,
        "DOWNLOADER_MIDDLEWARES_BASE": {middleware: place for place, middleware in enumerate(chain)},
        "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
        "EXTENSIONS_BASE": {},  # among them, the telnet and remote-control servers
        "SPIDER_MIDDLEWARES_BASE": {},
        "LOG_ENABLED": False,  # addresses hold people's names
        "DEFAULT_REQUEST_HEADERS": {
            "User-Agent": manners.user_agent,
            "Accept": "*/*",
            "Accept-Language": "en",
        },
        "DOWNLOAD_VERIFY_CERTIFICATES": True,
        "DOWNLOAD_WARNSIZE": 0,
        "CONCURRENT_REQUESTS": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 64,  # `Pacing` sets the real limit
        "RESPONSE_MAX_ACTIVE_SIZE": 0,  # and the parent bounds what is in hand
        "REDIRECT_MAX_TIMES": MOST_REDIRECTS,
        "RETRY_TIMES": manners.retries,
        "RETRY_HTTP_CODES": _PASSING_STATUSES,
    }


if __name__ == "__main__":
    parent = Connection(0)
    process = AsyncCrawlerProcess(_settings(parent.recv()))
    process.crawl(OrderSpider, line=parent)
    process.start(install_signal_handlers=False)
