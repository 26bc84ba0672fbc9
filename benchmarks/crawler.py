"""The shop spider's speed beside two plain Scrapy spiders, by the wall clock and in CPU time.

    python -m benchmarks.crawler

All fetch the same synthetic product pages from one loopback server, unthrottled, eight at a time. Each run
is a fresh process, timed from start to exit, and its CPU time includes its subprocesses. The bare spider is
handed the URLs and drops each page. The usual spider also stores each page in Scrapy's HTTP cache, and reads
its markup with extruct. Dressform finds the pages, archives them, and parses them into records.
"""

import multiprocessing
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.synchronize import Event
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.harness import print_rows, timed

PAGES = (400, 4000)
COLLECTION = 200  # styles
ROUNDS = 3
CONCURRENCY = 8  # Scrapy's own default for one host


def shop_pages(count: int, origin: str) -> dict[str, bytes]:
    """The demo's product pages, in as many different collections as it takes, all on the same 45 models."""
    from orchestration.demo import plan_site
    from orchestration.demo.pages import pages
    from orchestration.demo.server import ORIGIN
    from orchestration.demo.shop import stock_shop

    site = plan_site()
    return {
        f"{path}{seed}": text.replace(ORIGIN, origin).encode()
        for seed in range(count // COLLECTION)
        for path, text in pages(
            replace(site, styles=stock_shop(COLLECTION // 2, site.models, 2, Random(seed)))
        )
        if path.startswith("/products/")
    }


def serve(listener: socket.socket, count: int, addresses: Path, ready: Event) -> None:
    """Serve a demo shop's pages from memory, so that the server is not what is measured."""
    from aiohttp import web

    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    bodies = shop_pages(count, origin)
    addresses.write_text("\n".join(origin + path for path in bodies))
    listed = "".join(f"<url><loc>{origin}{path}</loc></url>" for path in bodies)
    bodies |= {"/robots.txt": b"", "/sitemap.xml": f"<urlset>{listed}</urlset>".encode()}

    async def answer(request: web.BaseRequest) -> web.Response:
        return web.Response(body=bodies[request.path], content_type="text/html", charset="utf-8")

    application = web.Application()
    application.router.add_get("/{path:.*}", answer)
    ready.set()
    web.run_app(application, sock=listener, print=None, access_log=None)


def plain_spider(urls: list[str], *, usual: bool) -> int:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    found = []

    class Plain(Spider):
        name, start_urls = "plain", urls

        def parse(self, response: Any, **_: object) -> None:
            if usual:
                import extruct

                found.append(extruct.extract(response.text, response.url, syntaxes=["json-ld", "microdata"]))
            else:
                found.append(len(response.body))

    with tempfile.TemporaryDirectory() as folder:
        settings = dict.fromkeys(("LOG_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED"), False)
        process = AsyncCrawlerProcess({**settings, "HTTPCACHE_ENABLED": usual, "HTTPCACHE_DIR": folder})
        process.crawl(Plain)
        process.start()
    return len(found)


def dressform(urls: list[str]) -> int:
    from crawlers.context import SourceContext
    from crawlers.source import Limits
    from crawlers.spiders.crawl import crawl_shop
    from crawlers.spiders.settings import ShopSource
    from warehouse.privacy.tombstones import Tombstones
    from warehouse.store.photos import PhotoStore

    source = ShopSource(
        kind="shop", url=urls[0].partition("/products")[0], concurrency=CONCURRENCY, images=False
    )
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        context = SourceContext(
            "shop",
            home,
            home,
            PhotoStore(home),
            Limits(),
            "benchmark@example.com",
            Tombstones(home / "none"),
            lambda _: None,
        )
        return len({garment.page for garment in crawl_shop(source, context).garments})


def run(contender: str, addresses: Path) -> tuple[float, float]:
    """One fresh process's seconds by the wall clock, and of CPU time with its children's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _, seconds = timed(
        partial(subprocess.run, [sys.executable, "-m", __spec__.name, contender, addresses], check=True)
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    rows = []
    for count in PAGES:
        with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.NamedTemporaryFile() as file:
            ready, addresses = multiprocessing.Event(), Path(file.name)
            server = multiprocessing.Process(
                target=serve, args=(listener, count, addresses, ready), daemon=True
            )
            server.start()
            ready.wait(120)
            rounds = [{name: run(name, addresses) for name in CONTENDERS} for _ in range(ROUNDS)]
            server.kill()
        for name in CONTENDERS:
            wall, cpu = (statistics.median(each[name][part] for each in rounds) for part in (0, 1))
            rows.append([f"{count:,}", name, f"{wall:.2f}", f"{count / wall:,.0f}", f"{cpu:.2f}"])
    print_rows(["Pages", "Spider", "Seconds", "Pages a second", "CPU seconds"], rows)


CONTENDERS: dict[str, Callable[[list[str]], int]] = {
    "bare": partial(plain_spider, usual=False),
    "usual": partial(plain_spider, usual=True),
    "dressform": dressform,
}

if __name__ == "__main__":
    if sys.argv[1:]:
        listed = Path(sys.argv[2]).read_text().split()
        if (got := CONTENDERS[sys.argv[1]](listed)) != len(listed):
            raise SystemExit(f"{sys.argv[1]} got {got} of {len(listed)} pages")
    else:
        main()
