"""Where one source's history is kept in a home."""

from dataclasses import dataclass
from pathlib import Path

from warehouse.history.tables import COUNTS, RECORD_TABLES, REJECTS, RUNS
from warehouse.home import Home
from warehouse.store.table_group import TableGroup


@dataclass(frozen=True)
class SourceHistory:
    folder: Path

    @classmethod
    def of(cls, home: Home, source: str) -> "SourceHistory":
        return cls(home.store / "sources" / source)

    @classmethod
    def all(cls, home: Home) -> list["SourceHistory"]:
        """Every source that has ever been read, whether or not the settings still name it."""
        return [cls(folder) for folder in sorted(home.store.glob("sources/*/"))]

    @property
    def source(self) -> str:
        return self.folder.name

    @property
    def records(self) -> TableGroup:
        """The records of all its accepted snapshots, merged, and the counts that the guard compares."""
        return TableGroup(self.folder / "records", (*RECORD_TABLES, COUNTS))

    @property
    def log(self) -> TableGroup:
        """One row for each time that it was read, and the rejects of the last read if that was refused."""
        return TableGroup(self.folder / "log", (RUNS, REJECTS))

    @property
    def archive(self) -> Path:
        """The folder where its crawler or importer keeps pages and caches."""
        return self.folder / "archive"
