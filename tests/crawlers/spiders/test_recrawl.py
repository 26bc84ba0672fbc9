import gzip
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import zlib
from contextlib import closing

import pytest

from crawlers.spiders.archive import FILE, VERSIONS_KEPT, Archive, Page, Validators
from crawlers.spiders.crawl import crawl_shop, download_file, download_photos
from crawlers.spiders.erasure import erase_pages
from crawlers.spiders.settings import ShopSource
from tests.crawlers.spiders.sites import endless, photo, product, silent
from warehouse.errors import UserError
from warehouse.records import Photo

CRAWL = """
import resource, sys
from pathlib import Path
from crawlers.context import SourceContext
from crawlers.source import Limits
from warehouse.privacy.tombstones import Tombstones
from crawlers.spiders.crawl import crawl_shop
from crawlers.spiders.settings import ShopSource
from warehouse.store.photos import PhotoStore
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
home = Path(sys.argv[2])
context = SourceContext("web", home, home / "archive", PhotoStore(home / "photos"), Limits(), "a@example.com", Tombstones(home / "none"), print)
for reject in crawl_shop(ShopSource(kind="shop", url=sys.argv[1], concurrency=1), context).rejects:
    print(reject.origin.rpartition("/")[2], reject.reason)
"""


def test_an_unchanged_recrawl_gives_the_same_records_for_under_5_percent_of_the_bytes(site, crawl, tmp_path):
    site.stock(*"abcdef")
    first, sent, size = crawl(), site.sent, (tmp_path / "archive" / FILE).stat().st_size
    second = crawl()
    assert (second.garments, second.photos) == (first.garments, first.photos)
    assert site.sent - sent < 0.05 * sent
    assert second.traffic.bytes == 0 < first.traffic.bytes
    assert (tmp_path / "archive" / FILE).stat().st_size == size


def test_last_modified_serves_as_well_as_an_etag(site, crawl):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"
    site.stock("a")
    site.routes["/p/a"] = lambda handler: (
        handler.reply(304)
        if handler.headers["If-Modified-Since"] == date
        else handler.reply(200, product("a").encode(), {"Last-Modified": date})
    )
    assert crawl().garments == (second := crawl()).garments
    assert second.traffic.bytes == 0


def test_without_validators_only_a_changed_product_is_new_evidence_or_costs_photos(site, crawl):
    site.etags = False
    site.stock("a", "b")
    first = crawl()
    site.routes |= {
        "/p/a": product("a", body='<input type="hidden" value="token">'),
        "/p/b": product("b", 80),
    }
    site.hits.clear()
    second = crawl()
    assert [
        old.content_hash == new.content_hash for old, new in zip(first.garments, second.garments, strict=True)
    ] == [True, False]
    assert site.asked("/i/") == ["/i/b.jpg"]


def test_a_changed_or_lost_photo_is_fetched_again(site, crawl, make_context):
    site.stock("a", "b")
    first = crawl()
    site.routes["/i/a.jpg"] = photo("new")
    make_context().photos.delete(first.photos[1].sha256)
    assert [make_context().photos.read(each.sha256) for each in crawl().photos] == [photo("new"), photo("b")]


def test_a_fixed_parser_rereads_every_version_with_no_traffic(site, crawl):
    site.stock("a", "b")
    site.routes["/p/a"] = product("a", body="<i>$70</i>")
    first = crawl()
    site.routes |= {"/p/a": product("a", body="<i>$60</i>"), "/p/b": 404}
    second = crawl()
    site.hits.clear()
    fixed = crawl(offline=True, selectors={"price": "i"})
    assert not site.hits
    assert [(each.price, each.content_hash) for each in fixed.garments + fixed.reread] == [
        (60, second.garments[0].content_hash),
        (70, first.garments[0].content_hash),
    ]
    assert (fixed.photos, fixed.gone, fixed.complete, fixed.offline) == (
        second.photos,
        second.gone,
        True,
        True,
    )


def test_the_archive_keeps_only_a_page_s_last_versions(tmp_path):
    with Archive(tmp_path) as archive:
        for number in range(VERSIONS_KEPT + 5):
            archive.store(Page("a", "a", "", b"%d" % number, ""), Validators("a"), archive.latest("a"))
        assert [int(page.body) for page in archive.versions("a")] == list(range(VERSIONS_KEPT + 4, 4, -1))


def test_a_damaged_archive_gets_one_clear_error(crawl, tmp_path):
    (tmp_path / "archive").mkdir()
    (tmp_path / "archive" / FILE).write_bytes(b"damaged" * 1000)
    with pytest.raises(UserError, match=r"archive\.sqlite is damaged\. Restore it, or delete it"):
        crawl()


def test_a_killed_crawl_takes_scrapy_with_it_and_resumes(site, crawl, tmp_path):
    stalled, hung_up = threading.Event(), threading.Event()

    def stall(handler):
        with closing(sqlite3.connect(tmp_path / "archive" / FILE)) as archive:
            while archive.execute("SELECT count(*) FROM addresses WHERE url LIKE '%/p/%'").fetchone() < (3,):
                time.sleep(0.02)
        stalled.set()
        silent(handler)
        hung_up.set()

    site.stock(*"abcde")
    site.routes["/p/d"] = stall
    with subprocess.Popen([sys.executable, "-c", CRAWL, site.url, tmp_path]) as process:
        assert stalled.wait(60)
        os.kill(process.pid, signal.SIGKILL)
    assert hung_up.wait(20)
    site.routes["/p/d"] = product("d")
    site.hits.clear()
    assert len(crawl().garments) == 5
    assert sorted(site.asked("/p/")) == ["/p/d", "/p/e"]
    crawl()
    assert len(site.asked("/p/")) == 2 + 5


def test_input_past_each_limit_is_refused_under_a_memory_cap(site, tmp_path):
    packer = zlib.compressobj(1, wbits=31)
    block = packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH)
    bomb = block + (packer.compress(b" " * 10**7) + packer.flush(zlib.Z_FULL_FLUSH)) * 100  # unpacks to 1 GB
    site.stock("a", "endless", "bomb", "declared")
    site.routes |= {
        "/robots.txt": f"Sitemap: {site.url}/sitemap.xml\nSitemap: {site.url}/bomb.xml.gz",
        "/bomb.xml.gz": bomb,
        "/p/endless": endless,
        "/p/bomb": lambda handler: handler.reply(200, bomb, {"Content-Encoding": "gzip"}),
        "/p/declared": lambda handler: handler.reply(200, headers={"Content-Length": 10**10}),
        "/i/a.jpg": endless,
    }
    done = subprocess.run(
        [sys.executable, "-c", CRAWL, site.url, tmp_path], capture_output=True, text=True, check=True
    )
    assert sorted(done.stdout.splitlines()) == [
        "a.jpg it is larger than the limit of 50 MB",
        "bomb it is larger than the limit of 10 MB",
        "bomb.xml.gz it is larger than the limit of 52.4 MB",
        "declared it is larger than the limit of 10 MB",
        "endless it is larger than the limit of 10 MB",
    ]


@pytest.mark.parametrize(
    ("note", "trace"), [("Zelda Quill is", "Quill"), ("Model is", "181cm")], ids=["named", "unnamed"]
)
def test_a_forgotten_model_leaves_the_archive_and_stays_out(site, crawl, make_context, stored, note, trace):
    site.stock("a", "b")
    card = (
        f'<figure><img src="/i/look.jpg"><figcaption>{note} 181cm and wears a size 8.</figcaption></figure>'
    )
    site.routes |= {"/p/a": product("a", body=card), "/i/look.jpg": photo("look")}
    (person,) = crawl().people
    assert stored(trace)
    context = make_context()
    context.tombstones.add_person("web", person)
    context.tombstones.advance("done")
    erase_pages(context.folder, "web", context.tombstones)
    assert not stored(trace)
    assert stored("b dress")
    site.hits.clear()
    snapshot = crawl()
    assert (len(snapshot.garments), snapshot.people, snapshot.wears) == (2, [], [])
    assert not stored(trace)
    assert not site.asked("/i/look")


def test_a_page_with_a_forgotten_models_name_only_in_its_menu_is_still_archived(site, make_context, stored):
    site.stock("a", "summer")
    menu = '<ul><li><a href="/c/summer">Summer</a></li></ul>'
    site.routes["/p/summer"] = product("Summer", body=f"{menu}<p>Made for Summer days.</p>")
    site.routes["/p/a"] = product("a", body=f"{menu}<p>Summer is 181cm and wears a size 8.</p>")
    source, context = ShopSource(kind="shop", url=site.url, images=False), make_context()
    (person,) = crawl_shop(source, context).people
    context.tombstones.add_person("web", person)
    assert erase_pages(context.folder, "web", context.tombstones) == 1
    for _ in range(2):
        assert stored("Made for Summer days")
        assert not stored("181cm")
        assert crawl_shop(source, context).people == []


def test_linked_photos_are_downloaded_once(site, make_context):
    site.routes |= {"/a.jpg": photo("a"), "/page.jpg": "<h1>Oops</h1>"}
    urls = [f"{site.url}/{name}.jpg" for name in ("a", "page", "gone")]
    for _ in range(2):
        downloads = download_photos([Photo(url, "") for url in urls], make_context(), allow=[site.url])
        assert [each.origin for each in downloads.photos] == urls[:1]
        assert (downloads.failed, len(downloads.rejects)) == ({urls[1]}, 2)
    assert site.asked("/a") == ["/a.jpg"]


def test_a_named_file_is_downloaded_again_only_when_it_changes(site, make_context):
    for body, sent in (
        (b"first" * 999, True),
        (b"first" * 999, False),
        (gzip.compress(b"second") * 99, True),
    ):
        site.routes["/release.zip"], site.sent = body, 0
        assert download_file(f"{site.url}/release.zip", make_context(contact=None)).read_bytes() == body
        assert (site.sent > len(body)) == sent
