"""Format 1 to 2: two stored columns are renamed. A column or table that is only new needs no step here."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from warehouse.store.table_group import TableGroup, parquet_bytes

_RENAMED = {"evidence": "content_hash", "founder": "canonical_id"}


def changed_files(store: Path) -> Iterator[tuple[Path, bytes]]:
    for folder in [*store.glob("sources/*/records"), store / "aliases"]:
        if stored := TableGroup(folder, ()).verified():
            manifest = json.loads((folder / "result.json").read_bytes())
            for name in stored.checksums:
                rows = pq.read_table(stored.folder / name, partitioning=None)
                content = parquet_bytes(rows.rename_columns([_RENAMED.get(c, c) for c in rows.column_names]))
                manifest["checksums"][name] = hashlib.sha256(content).hexdigest()
                yield stored.folder / name, content
            yield folder / "result.json", json.dumps(manifest).encode()
