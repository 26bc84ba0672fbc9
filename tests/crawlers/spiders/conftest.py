import sqlite3
from contextlib import closing

import brotli
import pytest

from crawlers.context import SourceContext
from crawlers.source import Limits
from crawlers.spiders.crawl import crawl_shop
from crawlers.spiders.settings import ShopSource
from tests.crawlers.spiders.sites import Site
from warehouse.privacy.tombstones import Tombstones
from warehouse.store.photos import PhotoStore


def _running():
    with Site() as site:
        yield site
        site.shutdown()


site = pytest.fixture(_running, name="site")
other_site = pytest.fixture(_running, name="other_site")


@pytest.fixture
def make_context(tmp_path):
    def make(limits=None, contact="data@example.com"):
        photos, tombstones = PhotoStore(tmp_path / "photos"), Tombstones(tmp_path / "tombstones.json")
        return SourceContext(
            "web", tmp_path, tmp_path / "archive", photos, limits or Limits(), contact, tombstones, print
        )

    return make


@pytest.fixture
def crawl(site, make_context):
    """Crawl `site` as a shop, always with the same archive."""

    def run(limits=None, **settings):
        source = ShopSource(**{"kind": "shop", "url": site.url, "retries": 0} | settings)
        return crawl_shop(source, make_context(limits))

    return run


@pytest.fixture
def stored(tmp_path):
    """Whether any file holds a text, or any page in the archive does."""

    def holds(text):
        files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        with closing(sqlite3.connect(tmp_path / "archive" / "archive.sqlite")) as archive:
            pages = [brotli.decompress(body) for (body,) in archive.execute("SELECT body FROM versions")]
        return any(text.lower().encode() in body.lower() for body in files + pages)

    return holds
