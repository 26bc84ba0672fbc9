"""Per-photo work, cached by content and committed in parts, so that a rerun repeats only what is missing."""

import hashlib
import shutil
import time
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from assets.runtime.run import Run
from assets.runtime.workers import Batch, BatchFunction
from warehouse.store.files import checksum, write_atomically
from warehouse.store.results import Rows, digest

KEY = "_key"
PART_ROWS = 1024
PART_SECONDS = 10.0
"""A part is committed after this long at the latest: the most work that a killed run loses."""


def map_photos(
    run: Run,
    name: str,
    function: BatchFunction,
    work: Rows,
    schema: pa.Schema,
    *,
    version: Any,
    keep: Sequence[str] = ("sha256",),
    batch_size: int = 16,
    read_photos: bool = True,
) -> ds.Dataset:
    """Apply `function` to the rows of `work` that it has not seen, and return the results for all of them.

    `function` takes a list of rows, each with the bytes of its `sha256` added as `photo`, and returns
    one dict of `schema` for each. A result is cached under the whole row and `version`, which must hold
    the function's version, weights and settings. The answer has the `keep` columns of `work` and those
    of `schema`, one row for each distinct row of `work`, in no particular order.
    """
    answer = pa.schema([*(work.schema.field(column) for column in keep), *schema])
    cache = _Cache(run.home.cache / name, answer.append(pa.field(KEY, pa.binary())), version)
    wanted = {_key(row) for row in _rows(work)}
    missing = wanted - cache.retain(wanted)
    if not missing:
        return cache.dataset(answer)

    run.say(f"{name}: {len(missing):,} new of {len(wanted):,}")
    advance = run.progress(name, len(missing))
    labels: deque[Batch] = deque()

    def batches() -> Iterator[Batch]:
        batch: Batch = []
        batch_labels: Batch = []
        for row in _rows(work):
            if (key := _key(row)) in missing:
                missing.remove(key)
                batch_labels.append({KEY: key} | {column: row[column] for column in keep})
                batch.append(row | {"photo": run.home.photos.read(row["sha256"])} if read_photos else row)
                if len(batch) == batch_size or not missing:
                    labels.append(batch_labels)
                    yield batch
                    batch, batch_labels = [], []

    finished: Batch = []
    committed = time.monotonic()
    try:
        for results in run.workers.map(function, batches()):
            finished += [result | label for result, label in zip(results, labels.popleft(), strict=True)]
            advance(len(results))
            if len(finished) >= PART_ROWS or time.monotonic() - committed > PART_SECONDS:
                cache.add(pa.Table.from_pylist(finished, cache.schema))
                finished, committed = [], time.monotonic()
    finally:
        cache.add(pa.Table.from_pylist(finished, cache.schema))
    return cache.dataset(answer)


def _rows(work: Rows) -> Iterator[dict[str, Any]]:
    dataset = ds.dataset(work) if isinstance(work, pa.Table) else work
    for batch in dataset.to_batches(batch_size=256, batch_readahead=1, fragment_readahead=1):
        yield from batch.to_pylist()


def _key(row: dict[str, Any]) -> bytes:
    return hashlib.sha256(repr(row).encode()).digest()[:16]


def add_part(folder: Path, rows: pa.Table) -> None:
    if rows.num_rows:
        buffer = pa.BufferOutputStream()
        pq.write_table(rows, buffer, use_dictionary=False)
        content = buffer.getvalue().to_pybytes()
        write_atomically(folder / f"{hashlib.sha256(content).hexdigest()}.parquet", content)


class _Cache:
    """Parquet parts, each named after its checksum, so that a damaged one is found and made again."""

    def __init__(self, folder: Path, schema: pa.Schema, version: Any) -> None:
        self.schema = schema
        self.folder = folder / digest([version, str(schema)])
        for outdated in folder.glob("*/"):
            if outdated != self.folder:
                shutil.rmtree(outdated)

    def retain(self, wanted: set[bytes]) -> set[bytes]:
        """Drop the results that nobody wants any more, and return the keys of the rest."""
        held: set[bytes] = set()
        for part in self._parts():
            if checksum(part) != part.stem:
                part.unlink()
                continue
            keys = pq.read_table(part, columns=[KEY], partitioning=None)[KEY].to_pylist()
            useful = {key for key in keys if key in wanted and key not in held}
            if len(useful) < len(keys):
                rows = pq.read_table(part, schema=self.schema, partitioning=None)
                part.unlink()
                self.add(rows.filter(pc.is_in(rows[KEY], pa.array(useful, pa.binary()))))
            held |= useful
        return held

    def add(self, rows: pa.Table) -> None:
        add_part(self.folder, rows)

    def dataset(self, schema: pa.Schema) -> ds.Dataset:
        return ds.dataset(self._parts(), schema=schema, format="parquet")

    def _parts(self) -> list[Path]:
        return sorted(self.folder.glob("*.parquet"))
