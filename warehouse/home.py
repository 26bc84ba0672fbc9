"""A home: the folder that holds one deployment's settings, its published data and its private store."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from warehouse.errors import UserError
from warehouse.store.files import UNFINISHED
from warehouse.store.migrations import stored_format, upgrade
from warehouse.store.photos import PhotoStore

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from warehouse.store.results import Results

HOME_VARIABLE = "DRESSFORM_HOME"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def find(cls, folder: str | Path | None = None) -> Home:
        """The folder given, else the one that the environment names, else the working directory."""
        home = cls(Path(folder or os.environ.get(HOME_VARIABLE) or ".").expanduser().resolve())
        stored_format(home.store)  # Every command starts here, so each refuses a newer version's home.
        return home

    @property
    def settings_file(self) -> Path:
        return self.root / "dressform.toml"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def tables(self) -> Path:
        return self.root / "tables"

    @property
    def report(self) -> Path:
        return self.root / "report" / "index.html"

    @property
    def store(self) -> Path:
        return self.root / "store"

    @property
    def photos(self) -> PhotoStore:
        return PhotoStore(self.store / "photos")

    @property
    def cache(self) -> Path:
        """Per-photo results, which can always be computed again."""
        return self.store / "cache"

    @property
    def results(self) -> Results:
        from warehouse.store.results import Results

        return Results(self.store / "stages")

    def connect(self) -> DuckDBPyConnection:
        """Open the published warehouse read-only."""
        import duckdb

        if not self.warehouse.exists():
            raise UserError(f"There is no warehouse in {self.root} yet. Run `dressform run` first.")
        try:
            # DuckDB shares one instance for each path, so the link itself could give an older release.
            return duckdb.connect(self.warehouse.resolve(), read_only=True)
        except (duckdb.IOException, duckdb.ConnectionException) as error:
            raise UserError(
                f"Cannot open {self.warehouse}. If another program has it open for writing, "
                f"reopen it there read-only. DuckDB says: {str(error).splitlines()[0]}"
            ) from error

    @contextmanager
    def locked(self, say: Callable[[str], object]) -> Iterator[None]:
        """Lock the home for one run, and upgrade its store. The system frees a killed run's lock."""
        from filelock import FileLock, Timeout

        self.store.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.store / "lock", is_singleton=True, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"Another run holds {self.root}; waiting for it to finish.")
            lock.acquire()
        try:
            for folder, _, names in os.walk(self.store):
                for name in names:
                    if name.startswith(UNFINISHED):
                        Path(folder, name).unlink()
            upgrade(self.store)
            yield
        finally:
            lock.release()
