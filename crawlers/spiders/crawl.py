"""The entry points for crawling. Each runs one spider in a subprocess, which ends when its parent does."""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from multiprocessing.connection import Pipe
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlsplit

from crawlers.context import PassingError, SourceContext
from crawlers.source import Limits
from crawlers.spiders.archive import FILE, Page
from crawlers.spiders.settings import CelebritySource, ShopSource, WebSource
from warehouse.errors import UserError
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Photo, Snapshot
from warehouse.store.photos import PhotoStore


def crawl_shop(source: ShopSource, context: SourceContext) -> Snapshot:
    if not source.offline:
        _require_contact(context)
    elif not (context.folder / FILE).exists():
        raise UserError(f"The source `{context.name}` has no archive yet. Run it once without `offline`.")
    return _run_spider("shop.spider.ShopSpider", source, context, source.addresses(), offline=source.offline)


def crawl_celebrities(source: CelebritySource, context: SourceContext) -> Snapshot:
    _require_contact(context)
    return _run_spider("celebrities.spider.CelebritySpider", source, context, source.addresses())


def download_photos(wanted: list[Photo], context: SourceContext, allow: Iterable[str] = ()) -> Snapshot:
    """Store each photo once. Only the hosts of the URLs in `allow` may be private."""
    _require_contact(context)
    return _run_spider("downloads.PhotoSpider", WebSource(), context, allow, wanted=wanted)


def download_file(url: str, context: SourceContext) -> Path:
    """Download a file that the settings name, unless it is unchanged since the last time."""
    path = context.folder / "download"
    _run_spider("downloads.FileSpider", WebSource(), context, [url], url=url, path=path)
    return path


def download_page(url: str, source: WebSource, contact: str | None, limits: Limits) -> Page:
    """Download one page as a crawl of `source` would, and store nothing."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        photos, tombstones = PhotoStore(folder), Tombstones(folder / "none")
        context = SourceContext("probe", folder, folder, photos, limits, contact, tombstones, lambda _: None)
        return _run_spider("downloads.PageSpider", source, context, [url], url=url)


def _run_spider(
    spider: str, source: WebSource, context: SourceContext, named_urls: Iterable[str], **arguments: Any
) -> Any:
    """Run a spider class of this package, and return its result. The hosts of `named_urls` may be private."""
    contact = f" (+{quote(context.contact, safe=' @:/?=&+,#%')})" if context.contact else ""
    settings = {
        "USER_AGENT": f"Dressform/{version('dressform')}{contact}",
        "DOWNLOAD_TIMEOUT": source.timeout,
        "RETRY_TIMES": source.retries,
        "HOST_DELAY": source.delay,
        "HOST_CONCURRENCY": source.concurrency,
        "NAMED_HOSTS": [*(host for url in named_urls for host in _hosts(url)), *source.allow_hosts],
    }
    arguments |= {"spider": f"{__package__}.{spider}", "settings": settings, "source": source}
    connection, child_end = Pipe()
    with child_end:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=child_end.fileno(),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # so that Ctrl-C reaches only the parent
        )
    try:
        # A callback cannot be pickled, so the child gets a placeholder and sends its progress here.
        connection.send(arguments | {"context": replace(context, progress=print)})
        while (message := connection.recv())[0] == "progress":
            context.progress(message[1])
    except (EOFError, ConnectionError):
        raise PassingError(
            "The crawler's process died, most likely for lack of memory. Run again to resume."
        ) from None
    finally:
        process.kill()
        process.wait()
        connection.close()
    if message[0] == "error":
        raise message[1]
    return message[1]


def _require_contact(context: SourceContext) -> None:
    if not context.contact:
        raise UserError(
            'Crawling needs `contact = "you@example.com"` at the top of dressform.toml, for the User-Agent.'
        )


def _hosts(url: str) -> list[str]:
    """The URL's `host:port`. With no port it names both usual ones, since http redirects to https."""
    try:
        parts = urlsplit(url)
        host = parts.netloc.rpartition("@")[2]
        return [host] if parts.port else [f"{host}:80", f"{host}:443"]
    except ValueError:
        raise UserError(f"'{url}' is not a web address.") from None
