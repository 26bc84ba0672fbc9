"""Format 1 to 2: two stored columns are renamed, and a garment's latest version gets its sizes in stock.

The other columns and tables of format 2 need no step here, since what was never saved reads as NULL or empty.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

from warehouse.sql import query
from warehouse.store.table_group import TableGroup, parquet_bytes

_RENAMED = {"evidence": "content_hash", "founder": "canonical_id"}


def changed_files(store: Path) -> Iterator[tuple[Path, bytes]]:
    for folder in [*store.glob("sources/*/records"), store / "aliases"]:
        if stored := TableGroup(folder, ()).verified():
            manifest = json.loads((folder / "result.json").read_bytes())
            tables = {
                Path(name).stem: pq.ParquetFile(stored.folder / name).read() for name in stored.checksums
            }
            if "garments" in tables:
                tables["garments"] = query(Path(__file__).with_name("format_2_stock.sql"), **tables)
            for name, rows in tables.items():
                content = parquet_bytes(rows.rename_columns([_RENAMED.get(c, c) for c in rows.column_names]))
                manifest["checksums"][stored.path(name).name] = hashlib.sha256(content).hexdigest()
                yield stored.path(name), content
            yield folder / "result.json", json.dumps(manifest).encode()
