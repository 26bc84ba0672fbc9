"""One source's archive: pages as fetched, what revalidates them, and where a killed crawl had got to."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import brotli
from w3lib.encoding import html_to_unicode

from crawlers.spiders.fetch.messages import Answer, Validators
from warehouse.errors import UserError

FILE = "archive.sqlite"
VERSIONS_KEPT = 12  # of each page: a quarter of weekly changes, for a fixed parser to read again
RESUME_WITHIN_S = 12 * 3600  # of a killed crawl's last download; a daily schedule starts afresh
COMMIT_EVERY_S = 0.1  # all that a kill can lose
_LARGEST_SITEMAP_BYTES = 50 * 2**20  # by the protocol


@dataclass(slots=True)
class Page:
    """A page as the archive holds it."""

    url: str
    final_url: str
    content_type: str
    body: bytes = field(repr=False)
    evidence: str
    earlier: "Page | None" = None  # the version that this crawl has just replaced

    def unpacked(self, limit: int) -> bytes:
        """The body, or what it holds if it is a gzip file, cut off just past `limit` bytes."""
        if self.body.startswith(b"\x1f\x8b"):
            with suppress(zlib.error):
                return zlib.decompressobj(wbits=31).decompress(self.body, limit + 1)
        return self.body

    def words(self) -> str:
        """All the text in which a name could be."""
        text = html_to_unicode(self.content_type, self.unpacked(_LARGEST_SITEMAP_BYTES))[1]
        return f"{self.url} {self.final_url} {text}"


@dataclass(frozen=True, slots=True)
class Entry:
    """The last that was heard of an address."""

    validators: Validators
    sha256: str | None  # None once it is gone
    resumed: bool  # heard in this very crawl, before it was killed


class Archive:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / FILE
        self._db = sqlite3.connect(self._path)
        self._started = float("inf")
        self._committed = time.monotonic()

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
        """Start a crawl, or take up one that was killed a short while ago and say so."""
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

    def note(self, url: str, validators: Validators, sha256: str | None) -> None:
        self._db.execute(
            "INSERT INTO addresses VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE "
            "SET final_url = ?2, etag = ?3, modified = ?4, sha256 = ?5, checked_at = ?6",
            (url, validators.url, validators.etag, validators.modified, sha256, time.time()),
        )
        if time.monotonic() - self._committed > COMMIT_EVERY_S:
            self.commit()

    def commit(self) -> None:
        self._db.commit()
        self._committed = time.monotonic()

    def versions(self, url: str) -> Iterator[Page]:
        """A page's versions, the latest first."""
        query = "SELECT final_url, content_type, body, evidence FROM versions WHERE url = ? ORDER BY id DESC"
        for final_url, content_type, body, evidence in self._db.execute(query, (url,)):
            yield Page(url, final_url, content_type, brotli.decompress(body), evidence)

    def latest(self, url: str) -> Page | None:
        return next(self.versions(url), None)

    def keep(self, answer: Answer, earlier: Page | None) -> Page:
        """Store a download, as a new version unless it repeats the `earlier` one."""
        page = as_page(answer)
        sha256 = page.evidence
        if earlier and (earlier.body, earlier.final_url) == (page.body, page.final_url):
            page = earlier
        else:
            packed = brotli.compress(page.body, quality=1)  # the higher levels would slow a crawl
            self._db.execute(
                "INSERT INTO versions (url, final_url, content_type, body, evidence) VALUES (?,?,?,?,?)",
                (page.url, page.final_url, page.content_type, packed, page.evidence),
            )
            if earlier:
                page.earlier = earlier
                self._drop_versions(page.url, VERSIONS_KEPT, -1)
        self.note(answer.url, answer.validators, sha256)
        return page

    def supersede(self, page: Page) -> None:
        """Let a version that says nothing new, such as one with a fresh token, replace the one before."""
        assert page.earlier
        page.evidence = page.earlier.evidence
        self._drop_versions(page.url, 1, 1)
        self._db.execute(
            "UPDATE versions SET evidence = ?2 WHERE id = (SELECT max(id) FROM versions WHERE url = ?1)",
            (page.url, page.evidence),
        )

    def products(self) -> dict[str, str]:
        """The addresses that were products when last seen, and the way that each was found."""
        return dict(self._db.execute("SELECT url, way FROM products"))

    def set_products(self, products: dict[str, str]) -> None:
        if products != self.products():
            self._db.execute("DELETE FROM products")
            self._db.executemany("INSERT INTO products VALUES (?, ?)", products.items())

    def drop(self, url: str) -> None:
        self._db.execute("DELETE FROM versions WHERE url = ?", (url,))
        self._db.execute("DELETE FROM addresses WHERE url = ?", (url,))

    def erase(
        self, address_is_hers: Callable[[str, str | None], bool], page_is_hers: Callable[[Page], bool]
    ) -> None:
        """Remove addresses, given with their content's hash, and pages, leaving no trace in the file."""
        for url, final_url, sha256 in self._db.execute(
            "SELECT url, final_url, sha256 FROM addresses"
        ).fetchall():
            if address_is_hers(f"{url} {final_url}", sha256) or any(
                map(page_is_hers, list(self.versions(url)))
            ):
                self.drop(url)
        self.set_products(
            {url: way for url, way in self.products().items() if not address_is_hers(url, None)}
        )
        self.commit()
        self._db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")

    def _drop_versions(self, url: str, newer: int, count: int) -> None:
        self._db.execute(
            "DELETE FROM versions WHERE id IN "
            "(SELECT id FROM versions WHERE url = ? ORDER BY id DESC LIMIT ? OFFSET ?)",
            (url, count, newer),
        )


def as_page(answer: Answer) -> Page:
    evidence = hashlib.sha256(answer.body).hexdigest()[:32]
    return Page(answer.url, answer.validators.url, answer.content_type, answer.body, evidence)
