"""Durable tables: those that cannot be computed again, such as a source's history and the aliases."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from warehouse.errors import UserError
from warehouse.schema import Table
from warehouse.store.results import Result, Results


@dataclass(frozen=True)
class TableGroup:
    """Tables that are replaced together or not at all. A damaged group is refused, never overwritten."""

    folder: Path
    tables: tuple[Table, ...]

    def read(self) -> dict[str, pa.Table]:
        """Each table by name. A table that was declared after the last save is empty, and a column NULL."""
        stored = self.verified()
        return {
            table.name: ds.dataset(stored.path(table.name), schema=table.schema).to_table()
            if stored and stored.path(table.name).exists()
            else table.empty()
            for table in self.tables
        }

    def notes(self) -> dict[str, Any]:
        stored = self.verified()
        return stored.notes if stored else {}

    def save(self, rows: Mapping[str, pa.Table], notes: dict[str, Any] | None = None) -> None:
        # Saved as files rather than as a stage's tables, which would be sorted and fingerprinted.
        typed = {t.name: rows[t.name].select(t.schema.names).cast(t.schema) for t in self.tables}
        files = {f"{name}.parquet": parquet_bytes(table) for name, table in typed.items()}
        Results(self.folder.parent).commit(self.folder.name, "", {}, {}, files, notes or self.notes())

    def verified(self) -> Result | None:
        """The saved files, once their checksums have been compared. None if nothing was ever saved."""
        stored = Results(self.folder.parent).of_stage(self.folder.name)
        if (self.folder / "result.json").exists() and not (stored and stored.is_intact()):
            raise UserError(
                f"{self.folder} is damaged, and cannot be made again. "
                "Restore it from a backup, or delete it to start that history afresh."
            )
        return stored


def parquet_bytes(rows: pa.Table) -> bytes:
    pq.write_table(rows, buffer := pa.BufferOutputStream(), compression="zstd")
    return buffer.getvalue().to_pybytes()
