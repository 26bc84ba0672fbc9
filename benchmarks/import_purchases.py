"""The cost of importing purchases: the Rent the Runway file, and ten copies of it with other customers.

Run as `python -m benchmarks.import_purchases`. Each size is read and stored in a process of its own.
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.harness import data_folder, print_rows
from crawlers.context import SourceContext
from crawlers.refresh import refresh
from crawlers.settings import FilesSource, Limits
from warehouse.history.store import SourceHistory
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones


def measure(folder: Path) -> tuple[str, str]:
    """The CPU seconds and the peak memory in GB of reading and storing `folder`/purchases.parquet."""
    home = Home(folder)
    history = SourceHistory.of(home, "ours")
    context = SourceContext(
        "ours", folder, history.archive, home.photos, Limits(), None, Tombstones.of(home), print
    )
    started = time.process_time()
    result = refresh(history, FilesSource(kind="files", purchases="purchases.parquet"), context)
    if result.status != "accepted":
        raise SystemExit(result.message)
    return (
        f"{time.process_time() - started:.1f}",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f}",
    )


def main() -> None:
    rentals, rows = duckdb.read_parquet(str(data_folder() / "purchases/rent-the-runway.parquet")), []
    for copies in (1, 10):
        with TemporaryDirectory() as folder, ProcessPoolExecutor(1, max_tasks_per_child=1) as process:
            copied = rentals.query(
                "rentals",
                f"SELECT rentals.* REPLACE (person || '-' || range AS person) FROM rentals, range({copies})",
            )
            assert copied is not None
            copied.write_parquet(f"{folder}/purchases.parquet")
            rows.append((f"{len(copied):,}", *process.submit(measure, Path(folder)).result()))
    print_rows(("Purchases", "CPU seconds", "Peak GB"), rows)


if __name__ == "__main__":
    main()
