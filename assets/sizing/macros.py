"""Running a stage's SQL with the macros that the warehouse uses to pick a body's size."""

from pathlib import Path

import pyarrow as pa

from warehouse.database import MACROS
from warehouse.sql import session


def macros_text(_run: object = None) -> str:
    """The macros' SQL. A stage that uses them gives this as its `extra`, to run again when they change."""
    return (MACROS / "08_size_ranges.sql").read_text(encoding="utf-8")


def query_with_size_macros(sql: Path, /, **tables: pa.Table) -> pa.Table:
    with session(**tables) as connection:
        connection.execute(macros_text())
        return connection.sql(sql.read_text(encoding="utf-8")).to_arrow_table()
