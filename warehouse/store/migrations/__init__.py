"""The store's format number, and upgrading a store that an earlier Dressform wrote.

The module `format_N` has a function `changed_files(store)`, which reads a store of format N - 1 and
yields the path and the new bytes of each file that differs in format N. Those files are written to a
staging folder, the format number is raised in one step, and only then are they moved into place. After a
kill before that step the old store is untouched, and after a later one the next run finishes the moves.
"""

import json
import shutil
from importlib import import_module
from pathlib import Path

from warehouse.errors import UserError
from warehouse.store.files import write_atomically

STORE_FORMAT = 2


def stored_format(store: Path) -> int:
    """The format of a store, which is refused if a newer Dressform wrote it. A new store is current."""
    marker = store / "format.json"
    try:
        found = int(json.loads(marker.read_bytes())["format"]) if marker.exists() else STORE_FORMAT
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{marker} is damaged. Restore it from a backup.") from None
    if found > STORE_FORMAT:
        raise UserError(f"{store} has format {found}, but this Dressform reads {STORE_FORMAT}. Upgrade it.")
    return found


def upgrade(store: Path) -> None:
    """Bring a store to the current format. The caller holds the home's lock."""
    current = stored_format(store)
    for target in range(current, STORE_FORMAT + 1):
        staging = store / f"migration-{target}"
        if target > current:
            shutil.rmtree(staging, ignore_errors=True)
            for path, content in import_module(f"{__name__}.format_{target}").changed_files(store):
                write_atomically(staging / path.relative_to(store), content)
        if target > current or not (store / "format.json").exists():
            write_atomically(store / "format.json", json.dumps({"format": target}).encode())
        for staged in [path for path in staging.rglob("*") if path.is_file()]:
            staged.replace(store / staged.relative_to(staging))
        shutil.rmtree(staging, ignore_errors=True)
