"""The report's time and size on generated warehouses: python -m benchmarks.report"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from assets.categories import categories
from benchmarks.harness import timed
from orchestration.web.report import write_report
from warehouse.database import empty_warehouse
from warehouse.home import Home
from warehouse.sql import identifier


@contextmanager
def generated(rows: int, text: str = "A wrap dress", synthetic: bool = True) -> Iterator[DuckDBPyConnection]:
    """A warehouse with this many garments and as many bodies. With none, every table is empty."""
    with empty_warehouse() as connection:
        connection.from_arrow(categories.function()).insert_into("categories")
        for name, value in {"rows": rows, "text": text, "synthetic": synthetic}.items():
            connection.execute(f"SET VARIABLE {identifier(name)} = ?", [value])
        if rows:
            connection.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
        yield connection


def main() -> None:
    print("garments and bodies | first publish, s | later, s | page, kB")
    for rows in (1_000, 100_000):
        with generated(rows) as connection, TemporaryDirectory() as folder:
            home = Home(Path(folder))
            home.report.parent.mkdir()
            write = partial(write_report, connection, home.report.parent, home)
            first, later = timed(write)[1], timed(write)[1]
            print(f"{rows:,} | {first:.2f} | {later:.2f} | {home.report.stat().st_size / 1000:.0f}")


if __name__ == "__main__":
    main()
