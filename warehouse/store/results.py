"""Each stage's latest result. A result's tables and pictures are replaced together, or not at all."""

import hashlib
import json
import shutil
import uuid
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from warehouse.errors import UserError
from warehouse.schema import Table
from warehouse.sql import identifier, literal, session
from warehouse.store.files import checksum, flush, write_atomically

Rows: TypeAlias = pa.Table | ds.Dataset
Digests = dict[str, str]
"""A hash of each column's contents, by name. Timestamp columns are left out."""

ROW_GROUP_ROWS = 8192
"""Keeps a group of 2,048-number feature rows near 64 MB, which bounds the memory of a streaming read."""


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Result:
    stage: str
    folder: Path
    fingerprint: str
    inputs: dict[str, Digests]
    """The hashes of the columns that the stage read, by table."""
    outputs: dict[str, Digests]
    checksums: dict[str, str]
    notes: dict[str, Any] = field(default_factory=dict)

    def path(self, table: str) -> Path:
        return self.folder / f"{table}.parquet"

    def is_intact(self) -> bool:
        return all(self.holds(name) for name in self.checksums)

    def holds(self, filename: str) -> bool:
        path = self.folder / filename
        return path.exists() and checksum(path) == self.checksums.get(filename)


@dataclass(frozen=True)
class Results:
    folder: Path

    def of_stage(self, stage: str) -> Result | None:
        try:
            manifest = json.loads((self.folder / stage / "result.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return Result(**manifest | {"folder": self.folder / stage / manifest["folder"]})

    def all(self) -> list[Result]:
        found = (self.of_stage(path.parent.name) for path in sorted(self.folder.glob("*/result.json")))
        return [result for result in found if result]

    def by_table(self) -> dict[str, Result]:
        return {table: result for result in self.all() for table in result.outputs}

    def holding(self, table: str) -> Result:
        result = self.by_table().get(table)
        if result is None:
            raise UserError(f"`{table}` has not been made yet. Materialize it first, or run everything.")
        return result

    def dataset(self, table: Table) -> ds.Dataset:
        """A stored table, left on disk to be read in batches."""
        result = self.holding(table.name)
        if not result.holds(result.path(table.name).name):
            raise UserError(f"The stored `{table.name}` is damaged. Materialize it again, or run everything.")
        return ds.dataset(result.path(table.name), schema=table.schema)

    def read(self, table: Table, columns: Iterable[str] | None = None) -> pa.Table:
        """A stored table, in the order of its key."""
        return self.dataset(table).to_table(columns=list(columns) if columns else None)

    def figures(self) -> dict[str, Path]:
        """Every stage's charts and mannequins by name. None of them shows a photo of a person."""
        return {
            name: result.folder / f"{name}.png"
            for result in self.all()
            for name in result.notes.get("figures", ())
        }

    def commit(
        self,
        stage: str,
        fingerprint: str,
        inputs: dict[str, Digests],
        tables: Mapping[Table, Rows],
        files: Mapping[str, bytes],
        notes: dict[str, Any],
    ) -> Result:
        folder = self.folder / stage / uuid.uuid4().hex[:12]
        folder.mkdir(parents=True)
        try:
            outputs = {
                table.name: _write(table, rows, folder / f"{table.name}.parquet")
                for table, rows in tables.items()
            }
            for name, content in files.items():
                (folder / name).write_bytes(content)
            for path in folder.iterdir():
                flush(path)
            checksums = {path.name: checksum(path) for path in folder.iterdir()}
            result = Result(stage, folder, fingerprint, inputs, outputs, checksums, notes)
            manifest = json.dumps(asdict(result) | {"folder": folder.name}, default=float)
            write_atomically(folder.with_name("result.json"), manifest.encode())
        finally:
            self._drop_replaced(stage)
        return result

    def discard(self, stage: str) -> None:
        (self.folder / stage / "result.json").unlink(missing_ok=True)
        self._drop_replaced(stage)

    def keep_only(self, stages: Collection[str]) -> None:
        """Delete the results of stages that no longer exist, whose tables another stage may now make."""
        for result in self.all():
            if result.stage not in stages:
                shutil.rmtree(self.folder / result.stage)

    def _drop_replaced(self, stage: str) -> None:
        kept = self.of_stage(stage)
        for folder in (self.folder / stage).glob("*/"):
            if kept is None or folder != kept.folder:
                shutil.rmtree(folder)


def _write(table: Table, rows: Rows, path: Path) -> Digests:
    """Write rows in the declared types and the order of their key. Columns left out are NULL."""
    given = rows.schema.names
    if unknown := set(given) - set(table.schema.names):
        raise ValueError(f"`{table.name}` declares no column {', '.join(sorted(unknown))}")
    columns = ", ".join(
        f"CAST({identifier(column.name) if column.name in given else 'NULL'} AS {column.type})"
        f" AS {identifier(column.name)}"
        for column in table.columns
    )
    order = ", ".join(map(identifier, table.key)) or "ALL"
    with session(given=rows if given else table.empty()) as connection:
        connection.execute(
            f"COPY (SELECT * FROM (SELECT {columns} FROM given) ORDER BY {order}) TO {literal(str(path))}"
            f" (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {ROW_GROUP_ROWS})"
        )
        # Hashing each value with its row number keeps the sum sensitive to which row holds it.
        names = [column.name for column in table.columns if not column.timestamp]
        sums = ", ".join(f"sum(hash(hash(file_row_number, {identifier(name)})))" for name in names)
        found = connection.execute(
            f"SELECT {sums} FROM read_parquet(?, file_row_number = true, hive_partitioning = false)",
            [str(path)],
        ).fetchall()[0]
    row_count = pq.read_metadata(path).num_rows
    return {name: digest([row_count, total]) for name, total in zip(names, found, strict=True)}
