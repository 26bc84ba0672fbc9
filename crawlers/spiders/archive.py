"""One source's SQLite archive: its pages as fetched, their HTTP validators, and any unfinished crawl."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import brotli
from w3lib.encoding import html_to_unicode

from warehouse.errors import UserError

FILE = "archive.sqlite"
VERSIONS_KEPT = 12  # of each page: a quarter of weekly changes, for a fixed parser to read again
RESUME_WITHIN_S = 12 * 3600  # of a killed crawl's last download; a daily schedule starts afresh
MAX_SITEMAP_BYTES = 50 * 2**20  # by the sitemaps protocol


@dataclass(frozen=True, slots=True)
class Validators:
    """The headers that let a server answer 304. They are valid only at `url`, where any redirects ended."""

    url: str
    etag: str | None = None
    modified: str | None = None


@dataclass(slots=True)
class Page:
    """One version of a page."""

    url: str  # as it was requested
    final_url: str  # after any redirects
    content_type: str
    body: bytes = field(repr=False)
    content_hash: str  # of the body, or of the first version that gave the same product
    previous: "Page | None" = None  # the version that this crawl has just replaced

    def unpacked(self, limit: int) -> bytes:
        """The body, or what it holds if it is a gzip file, cut off just past `limit` bytes."""
        if self.body.startswith(b"\x1f\x8b"):
            with suppress(zlib.error):
                return zlib.decompressobj(wbits=31).decompress(self.body, limit + 1)
        return self.body

    def searchable_text(self) -> str:
        """The URLs and the decoded body, which is everywhere that a person's name could appear."""
        text = html_to_unicode(self.content_type, self.unpacked(MAX_SITEMAP_BYTES))[1]
        return f"{self.url} {self.final_url} {text}"


@dataclass(frozen=True, slots=True)
class Entry:
    """The last response from one URL."""

    validators: Validators
    sha256: str | None  # of the body; None after a 404 or 410
    resumed: bool  # received by the crawl that is being resumed, so there is no need to ask again


class Archive:
    """A context manager, which commits on exit and turns storage errors into messages for the user."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / FILE
        self._db = sqlite3.connect(self._path)
        self._started = float("inf")

    def __enter__(self) -> "Archive":
        try:
            self._db.executescript(Path(__file__).with_name("archive.sql").read_text())
        except sqlite3.Error as error:
            self.__exit__(type(error), error)
        return self

    def __exit__(self, kind: object, error: BaseException | None, *_: object) -> None:
        try:
            self._db.commit()
        except sqlite3.Error as failed:
            error = error or failed
        self._db.close()
        if isinstance(error, sqlite3.OperationalError):
            raise UserError(f"Cannot write {self._path}: {error}. Free some space, and run again to resume.")
        if isinstance(error, sqlite3.DatabaseError | brotli.error):
            raise UserError(f"{self._path} is damaged. Restore it, or delete it to fetch every page afresh.")

    def begin(self) -> bool:
        """Start a crawl. Returns True if it resumes one that was killed within `RESUME_WITHIN_S`."""
        now = time.time()
        started, last = self._db.execute(
            "SELECT max(started_at), (SELECT max(checked_at) FROM addresses) FROM crawl"
        ).fetchone()
        resuming = bool(started and last and started <= last and now - last < RESUME_WITHIN_S)
        self._started = started if resuming else now
        self.finish()
        self._db.execute("INSERT INTO crawl VALUES (?)", (self._started,))
        return resuming

    def finish(self) -> None:
        self._db.execute("DELETE FROM crawl")

    def entry(self, url: str) -> Entry | None:
        row = self._db.execute(
            "SELECT final_url, etag, modified, sha256, checked_at FROM addresses WHERE url = ?", (url,)
        ).fetchone()
        return row and Entry(Validators(*row[:3]), row[3], row[4] >= self._started)

    def set_entry(self, url: str, validators: Validators, sha256: str | None) -> None:
        self._db.execute(
            "INSERT INTO addresses VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE "
            "SET final_url = ?2, etag = ?3, modified = ?4, sha256 = ?5, checked_at = ?6",
            (url, validators.url, validators.etag, validators.modified, sha256, time.time()),
        )

    def commit(self) -> None:
        self._db.commit()

    def versions(self, url: str) -> Iterator[Page]:
        """A page's versions, the latest first."""
        query = "SELECT final_url, content_type, body, evidence FROM versions WHERE url = ? ORDER BY id DESC"
        for final_url, content_type, body, content_hash in self._db.execute(query, (url,)):
            yield Page(url, final_url, content_type, brotli.decompress(body), content_hash)

    def latest(self, url: str) -> Page | None:
        return next(self.versions(url), None)

    def store(self, page: Page, validators: Validators, previous: Page | None) -> Page:
        """Store a download as a new version, and return it. If it repeats `previous`, return that instead."""
        self.set_entry(page.url, validators, page.content_hash)
        if previous and (previous.body, previous.final_url) == (page.body, page.final_url):
            return previous
        packed = brotli.compress(page.body, quality=1)  # the higher levels would slow a crawl
        self._db.execute(
            "INSERT INTO versions (url, final_url, content_type, body, evidence) VALUES (?,?,?,?,?)",
            (page.url, page.final_url, page.content_type, packed, page.content_hash),
        )
        if previous:
            page.previous = previous
            self._drop_versions(page.url, VERSIONS_KEPT, -1)
        return page

    def supersede(self, page: Page) -> None:
        """Let a version that says nothing new, such as one with a fresh token, replace the one before."""
        assert page.previous
        page.content_hash = page.previous.content_hash
        self._drop_versions(page.url, 1, 1)
        self._db.execute(
            "UPDATE versions SET evidence = ?2 WHERE id = (SELECT max(id) FROM versions WHERE url = ?1)",
            (page.url, page.content_hash),
        )

    def products(self) -> dict[str, str]:
        """The URLs that were products when last seen, each with the discovery method that found it."""
        return dict(self._db.execute("SELECT url, way FROM products"))

    def set_products(self, products: dict[str, str]) -> None:
        if products != self.products():
            self._db.execute("DELETE FROM products")
            self._db.executemany("INSERT INTO products VALUES (?, ?)", products.items())

    def drop(self, url: str) -> None:
        self._db.execute("DELETE FROM versions WHERE url = ?", (url,))
        self._db.execute("DELETE FROM addresses WHERE url = ?", (url,))

    def matching(
        self, matches_url: Callable[[str, str | None], bool], matches_page: Callable[[Page], bool]
    ) -> tuple[set[str], list[int]]:
        """The URLs that match, given with their body's hash or by their latest page, and the ids of the
        earlier versions that match at other URLs."""
        urls, ids = set(), []
        for url, final_url, sha256 in self._db.execute(
            "SELECT url, final_url, sha256 FROM addresses"
        ).fetchall():
            if (
                matches_url(url, sha256)
                or matches_url(final_url, None)
                or ((found := [matches_page(page) for page in self.versions(url)]) and found[0])
            ):
                urls.add(url)
            elif any(found):
                newest_first = self._db.execute(
                    "SELECT id FROM versions WHERE url = ? ORDER BY id DESC", (url,)
                )
                ids += [id for (id,), matches in zip(newest_first, found, strict=True) if matches]
        return urls, ids

    def erase(self, urls: Collection[str], version_ids: Collection[int]) -> None:
        """Delete whole URLs and single versions, and leave no trace of them in the file."""
        for url in urls:
            self.drop(url)
        self._db.executemany("DELETE FROM versions WHERE id = ?", [(id,) for id in version_ids])
        self.commit()
        self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _drop_versions(self, url: str, newer: int, count: int) -> None:
        self._db.execute(
            "DELETE FROM versions WHERE id IN "
            "(SELECT id FROM versions WHERE url = ? ORDER BY id DESC LIMIT ? OFFSET ?)",
            (url, count, newer),
        )


def hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
