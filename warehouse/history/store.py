"""Where the things that cannot be made again are kept, each replaced in one step or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from warehouse.errors import UserError
from warehouse.history.tables import COUNTS, RECORD_TABLES, REJECTS, RUNS, Tables
from warehouse.home import Home
from warehouse.schema import Table
from warehouse.store.results import Result, Results


@dataclass(frozen=True)
class Shelf:
    """Tables that are saved together. Unlike a stage's result, a damaged one is never written over."""

    folder: Path
    tables: tuple[Table, ...]

    def read(self) -> Tables:
        stored = self._stored()
        return {
            table.name: ds.dataset(stored.path(table.name), schema=table.schema).to_table()
            if stored
            else table.empty()
            for table in self.tables
        }

    def notes(self) -> dict[str, Any]:
        stored = self._stored()
        return stored.notes if stored else {}

    def save(self, rows: Mapping[str, pa.Table], notes: dict[str, Any] | None = None) -> None:
        # As plain files, since nothing here is fingerprinted, and the order of the rows is worth keeping.
        files = {f"{table.name}.parquet": _parquet(table, rows[table.name]) for table in self.tables}
        Results(self.folder.parent).commit(self.folder.name, "", {}, {}, files, notes or self.notes())

    def _stored(self) -> Result | None:
        stored = Results(self.folder.parent).of_stage(self.folder.name)
        if (self.folder / "result.json").exists() and not (stored and stored.is_intact()):
            raise UserError(
                f"{self.folder} is damaged, and cannot be made again. "
                "Restore it from a backup, or delete it to start that history afresh."
            )
        return stored


def _parquet(table: Table, rows: pa.Table) -> bytes:
    buffer = pa.BufferOutputStream()
    pq.write_table(rows.select(table.schema.names).cast(table.schema), buffer, compression="zstd")
    return buffer.getvalue().to_pybytes()


@dataclass(frozen=True)
class Ledger:
    """All that a home keeps of one source."""

    folder: Path

    @classmethod
    def of(cls, home: Home, source: str) -> "Ledger":
        return cls(home.store / "sources" / source)

    @classmethod
    def all(cls, home: Home) -> list["Ledger"]:
        """Every source that has ever been read, whether or not the settings still name it."""
        return [cls(folder) for folder in sorted(home.store.glob("sources/*/"))]

    @property
    def source(self) -> str:
        return self.folder.name

    @property
    def records(self) -> Shelf:
        """What its accepted snapshots add up to."""
        return Shelf(self.folder / "records", (*RECORD_TABLES, COUNTS))

    @property
    def log(self) -> Shelf:
        """Every look at it, and the rejects of the last one if that was refused."""
        return Shelf(self.folder / "log", (RUNS, REJECTS))

    @property
    def archive(self) -> Path:
        """For the reader's own pages and caches."""
        return self.folder / "archive"
