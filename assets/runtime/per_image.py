"""Per-photo work, cached by content and committed in parts, so that a rerun repeats only what is missing."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Sequence
from itertools import islice, tee
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from assets.runtime.device_work import map_batches
from assets.runtime.run import Run
from assets.runtime.workers import Batch, BatchFunction
from warehouse.store.files import checksum, write_atomically
from warehouse.store.results import Rows, digest

KEY = "_key"
PART_ROWS = 1024
PART_SECONDS = 10.0
"""Results are saved at least this often, which limits the work that a killed run loses."""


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
    the function's version, weights and settings. The returned dataset has the `keep` columns of `work`
    and those of `schema`, one row for each distinct row of `work`, in no particular order.
    """
    returned = pa.schema([*(work.schema.field(column) for column in keep), *schema])
    cache = _Cache(run.home.cache / name, returned.append(pa.field(KEY, pa.binary())), version)
    wanted = {_key(row) for row in _rows(work)}
    missing = wanted - cache.retain(wanted)
    if not missing:
        return cache.dataset(returned)

    run.say(f"{name}: {len(missing):,} new of {len(wanted):,}")
    advance = run.progress(name, len(missing))

    def new_rows() -> Iterator[dict[str, Any]]:
        for row in _rows(work):
            if (key := _key(row)) in missing:
                missing.remove(key)
                yield row | {KEY: key}

    to_send, to_label = tee(new_rows())
    if read_photos:
        to_send = (row | {"photo": run.home.photos.read(row["sha256"])} for row in to_send)
    finished: Batch = []
    saved_at = time.monotonic()
    try:
        for results in map_batches(run, function, iter(lambda: list(islice(to_send, batch_size)), [])):
            for result, row in zip(results, islice(to_label, batch_size), strict=True):
                finished.append(result | {column: row[column] for column in (KEY, *keep)})
            advance(len(results))
            if len(finished) >= PART_ROWS or time.monotonic() - saved_at > PART_SECONDS:
                add_part(cache.folder, pa.Table.from_pylist(finished, cache.schema))
                finished, saved_at = [], time.monotonic()
    finally:
        add_part(cache.folder, pa.Table.from_pylist(finished, cache.schema))
    return cache.dataset(returned)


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
    """A folder of Parquet files. Each is named after its checksum, so a damaged one is noticed."""

    def __init__(self, folder: Path, schema: pa.Schema, version: Any) -> None:
        self.schema = schema
        self.folder = folder / digest([version, str(schema)])
        for outdated in folder.glob("*/"):
            if outdated != self.folder:
                shutil.rmtree(outdated)

    def retain(self, wanted: set[bytes]) -> set[bytes]:
        """Delete the cached rows whose keys are not in `wanted`, and return the keys of the rest."""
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
                add_part(self.folder, rows.filter(pc.is_in(rows[KEY], pa.array(useful, pa.binary()))))
            held |= useful
        return held

    def dataset(self, schema: pa.Schema) -> ds.Dataset:
        return ds.dataset(self._parts(), schema=schema, format="parquet")

    def _parts(self) -> list[Path]:
        return sorted(self.folder.glob("*.parquet"))
