"""The subprocess in which a spider runs. Its stdin is a two-way connection to the parent.

It receives the arguments of `crawl`. It sends lines of progress, then the spider's result or an exception.
"""

import asyncio
import gc
import logging
import time
import traceback
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import default_settings
from scrapy.utils.misc import load_object

from crawlers.context import SourceContext
from crawlers.middlewares.errors import MAX_REDIRECTS, TRANSIENT_STATUSES
from crawlers.spiders.archive import Archive
from warehouse.errors import UserError

COMMIT_EVERY_S = 0.1  # the most work that a kill can lose
PROGRESS_EVERY_S = 5.0
_BUILT_IN = "scrapy.downloadermiddlewares"

SCRAPY_SETTINGS = {
    "TWISTED_REACTOR_ENABLED": False,
    # Requests pass these downwards, and responses upwards. Scrapy's other middlewares are switched off.
    "DOWNLOADER_MIDDLEWARES": dict.fromkeys(default_settings.DOWNLOADER_MIDDLEWARES_BASE)
    | {
        "crawlers.middlewares.errors.HttpStatusMiddleware": 100,
        "crawlers.middlewares.archive.ArchiveMiddleware": 200,
        f"{_BUILT_IN}.downloadtimeout.DownloadTimeoutMiddleware": 350,
        f"{_BUILT_IN}.defaultheaders.DefaultHeadersMiddleware": 400,
        f"{_BUILT_IN}.useragent.UserAgentMiddleware": 500,
        f"{_BUILT_IN}.retry.RetryMiddleware": 550,
        f"{_BUILT_IN}.httpcompression.HttpCompressionMiddleware": 590,
        f"{_BUILT_IN}.redirect.RedirectMiddleware": 600,
        f"{_BUILT_IN}.httpproxy.HttpProxyMiddleware": 750,
        "crawlers.middlewares.address_guard.AddressGuardMiddleware": 800,
        "crawlers.middlewares.robots.RobotsMiddleware": 850,
        "crawlers.middlewares.pacing.PacingMiddleware": 900,
    },
    "SPIDER_MIDDLEWARES": dict.fromkeys(default_settings.SPIDER_MIDDLEWARES_BASE),
    "EXTENSIONS": dict.fromkeys(default_settings.EXTENSIONS_BASE),  # they include two control servers
    "DOWNLOAD_HANDLERS": dict.fromkeys(("data", "file", "ftp", "s3")),
    "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*", "Accept-Language": "en"},
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    # Spiders skip repeats themselves. Scrapy's filter would drop a redirect to a known page unreported.
    "DUPEFILTER_CLASS": "scrapy.dupefilters.BaseDupeFilter",
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "CONCURRENT_REQUESTS": 32,  # this bounds the bodies in memory; `PacingMiddleware` limits each host
    "CONCURRENT_REQUESTS_PER_DOMAIN": 64,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "CONCURRENT_ITEMS": 1,  # so that a callback's output keeps its order
    "REDIRECT_MAX_TIMES": MAX_REDIRECTS,
    "RETRY_HTTP_CODES": TRANSIENT_STATUSES,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}


async def crawl(
    parent: Connection, spider: str, settings: dict[str, Any], context: SourceContext, **arguments: Any
) -> Any:
    """Run a spider and return its result. A crawl that the site did not end, the next one resumes."""
    crawler = AsyncCrawlerRunner(SCRAPY_SETTINGS | settings).create_crawler(load_object(spider))
    context = replace(context, progress=lambda line: parent.send(("progress", line)))
    gc.freeze()  # the collector need not walk the imported modules again
    with Archive(context.folder) as archive:
        online = not arguments.get("offline")
        if online and archive.begin():
            context.progress("resuming the crawl that was cut short")
        running = asyncio.create_task(crawler.crawl_async(context=context, archive=archive, **arguments))
        reported, error = time.monotonic(), None
        while not (running.done() or error):
            await asyncio.wait([running], timeout=COMMIT_EVERY_S)
            archive.commit()
            if parent.poll():  # the parent sends nothing more, so its end of the connection has closed
                raise ConnectionResetError
            started: Any = crawler.spider
            error = started and started.error
            if not running.done() and time.monotonic() - reported > PROGRESS_EVERY_S:
                reported = time.monotonic()
                context.progress(started.progress())
        if online and isinstance(error, UserError | None):
            archive.finish()
        if error:
            raise error
        running.result()
        return started.result


async def main(parent: Connection) -> None:
    logging.disable()  # Scrapy logs URLs, which may hold people's names
    try:
        parent.send(("result", await crawl(parent, **parent.recv())))
    except (ConnectionError, EOFError):
        return  # the parent has died; leaving the event loop cancels the downloads
    except (UserError, OSError) as error:
        parent.send(("error", error))
    except Exception:
        parent.send(("error", RuntimeError(f"The spider failed.\n{traceback.format_exc()}")))


if __name__ == "__main__":
    asyncio.run(main(Connection(0)))
