"""The crawler's rate against a bare Scrapy spider's, and its time for ten times the pages.

    python -m benchmarks.crawler

Both fetch the same synthetic product pages from one loopback server, unthrottled, eight at a time. Each run
is a fresh process, timed from start to exit. The bare spider is handed the addresses and drops each page.
The crawler finds them, archives them, and parses them into records.
"""

import multiprocessing
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from multiprocessing.synchronize import Event
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.harness import timed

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


def bare(urls: list[str]) -> int:
    from scrapy import Spider
    from scrapy.crawler import AsyncCrawlerProcess

    sizes = []

    class Bare(Spider):
        name, start_urls = "bare", urls

        def parse(self, response: Any, **_: object) -> None:
            sizes.append(len(response.body))

    process = AsyncCrawlerProcess(
        {"LOG_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False}
    )
    process.crawl(Bare)
    process.start()
    return len(sizes)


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
    """One fresh process's seconds by the wall clock, and of processor time with its children's."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    _, seconds = timed(
        partial(subprocess.run, [sys.executable, "-m", __spec__.name, contender, addresses], check=True)
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    print("| Pages | Crawler | Seconds | Pages a second | Processor seconds |\n|---|---|---|---|---|")
    seconds = {}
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
            wall, processor = (statistics.median(each[name][part] for each in rounds) for part in (0, 1))
            seconds[name, count] = wall
            print(f"| {count:,} | {name} | {wall:.2f} | {count / wall:.0f} | {processor:.2f} |")
    for count in PAGES:
        share = seconds["bare", count] / seconds["dressform", count]
        print(f"\nAt {count:,} pages: {share:.0%} of the bare rate.")
    growth = seconds["dressform", PAGES[1]] / seconds["dressform", PAGES[0]]
    print(f"\nTen times the pages: {growth:.1f} times the time.")


CONTENDERS = {"bare": bare, "dressform": dressform}

if __name__ == "__main__":
    if sys.argv[1:]:
        listed = Path(sys.argv[2]).read_text().split()
        if (got := CONTENDERS[sys.argv[1]](listed)) != len(listed):
            raise SystemExit(f"{sys.argv[1]} got {got} of {len(listed)} pages")
    else:
        main()
