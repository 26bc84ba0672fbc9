"""Building the DuckDB file: tables, comments, views and macros."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection

from warehouse.registry import published_tables
from warehouse.sql import identifier, literal, new_database

MACROS = Path(__file__).with_name("macros")


def build_database(connection: DuckDBPyConnection, path: Path, files: Mapping[str, Path]) -> None:
    """Create the database at `path` from each table's Parquet file, and leave the connection in it."""
    # The oldest storage version is the one that every DuckDB from 1.0 on can open.
    connection.execute(f"ATTACH {literal(str(path))} AS warehouse (STORAGE_VERSION 'v1.0.0'); USE warehouse")
    macros = "\n;\n".join(file.read_text(encoding="utf-8") for file in sorted(MACROS.glob("*.sql")))
    connection.begin()
    for table in published_tables():
        name = identifier(table.name)
        connection.execute(
            f"CREATE TABLE {name} AS FROM read_parquet(?, hive_partitioning = false)",
            [str(files[table.name])],
        )
        relations = {name: ("TABLE", table.grain)}
        # Through ATTACH, a macro would read the caller's own table if it had the same name as ours.
        if re.search(rf"\bdressform_{table.name}\b", macros):
            alias = identifier(f"dressform_{table.name}")
            connection.execute(f"CREATE VIEW {alias} AS FROM {name}")
            relations[alias] = ("VIEW", f"The table {table.name}, under the name that the macros read.")
        for relation, (kind, comment) in relations.items():
            connection.execute(f"COMMENT ON {kind} {relation} IS {literal(comment)}")
            for column in table.columns:
                target = f"{relation}.{identifier(column.name)}"
                connection.execute(f"COMMENT ON COLUMN {target} IS {literal(column.comment)}")
    connection.execute(macros)
    connection.commit()


@contextmanager
def empty_warehouse() -> Iterator[DuckDBPyConnection]:
    """A temporary, writable warehouse with every table, view and macro, and no rows."""
    with TemporaryDirectory() as folder, new_database() as connection:
        files = {table.name: Path(folder, f"{table.name}.parquet") for table in published_tables()}
        for table in published_tables():
            pq.write_table(table.empty(), files[table.name])
        build_database(connection, Path(folder, "warehouse.duckdb"), files)
        yield connection
