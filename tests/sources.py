"""Reading sources and building the catalogue directly, for tests that need no Dagster."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from assets.sources.catalogue import stored_records
from assets.sources.erasure import erase_forgotten
from crawlers.context import SourceContext
from crawlers.parsing.sizes import size_rank
from crawlers.refresh import accept_or_refuse, refresh
from crawlers.settings import FilesSource, Limits
from crawlers.spiders.settings import ShopSource
from warehouse.catalogue.build import build_catalogue
from warehouse.history.store import SourceHistory
from warehouse.home import Home
from warehouse.privacy.plan import plan_erasure
from warehouse.privacy.tombstones import Tombstones
from warehouse.sql import query


@dataclass
class SourceRunner:
    """A home whose sources and catalogue are run directly, with no Dagster around them."""

    home: Home
    limits: Limits = field(default_factory=Limits)
    sources: dict = field(default_factory=dict)
    _tables: dict | None = None

    @staticmethod
    def week(number):
        return datetime(2026, 1, 5, tzinfo=UTC) + timedelta(weeks=number)

    def context(self, name):
        archive = SourceHistory.of(self.home, name).archive
        archive.mkdir(parents=True, exist_ok=True)
        tombstones = Tombstones.of(self.home)
        photos = self.home.photos
        return SourceContext(
            name, self.home.root, archive, photos, self.limits, "a@b.test", tombstones, print
        )

    def write(self, name, content):
        path = self.home.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self._tables = None
        return name

    def files(self, **tables):
        """A files source. A table with a line break in it is its CSV text, and any other is a path."""
        paths = {
            table: self.write(f"{table}.csv", text) if "\n" in text else text
            for table, text in tables.items()
        }
        return FilesSource(kind="files", **paths)

    def read(self, source=None, **tables):
        return (source or self.files(**tables)).read(self.context("ours"))

    def refresh(self, source=None, name="ours", accept_drop=False, **tables):
        self.sources[name], self._tables = source or self.files(**tables), None
        history = SourceHistory.of(self.home, name)
        return refresh(history, self.sources[name], self.context(name), accept_drop=accept_drop)

    def crawled(self, week, snapshot, name="shop", accept_drop=False):
        """Offer a snapshot as a shop's crawl of that week."""
        self.sources[name], self._tables = ShopSource(kind="shop", url="https://shop.test/"), None
        return accept_or_refuse(
            SourceHistory.of(self.home, name), snapshot, self.context(name), self.week(week), accept_drop
        )[0]

    def stored(self):
        return stored_records(self.home, self.sources, self.limits)

    def forget(self, *wanted, **options):
        """Erase people from the store, and return the plan that was carried out."""
        plan = plan_erasure(self.home, self.stored(), wanted, **options)
        plan.tombstones.advance("recorded")
        erase_forgotten(self.home)
        self._tables = None
        return plan

    def rebuild(self):
        tables = build_catalogue(self.stored(), size_rank)
        self._tables = {table.name: rows for table, rows in tables.items()}
        self._tables["garment_sizes"] = self._tables["listed_sizes"]  # as published, less the size system
        return self._tables

    def sql(self, text):
        """Rows from the catalogue, or the values of its one column."""
        rows = [tuple(row.values()) for row in query(text, **(self._tables or self.rebuild())).to_pylist()]
        return [row[0] if len(row) == 1 else row for row in rows]
