"""Reading a release that version 0.1.0 published, until the next run replaces it."""

from pathlib import Path

from duckdb import DuckDBPyConnection

_HAS_CATEGORIES = "SELECT 1 FROM duckdb_tables() WHERE table_name = 'categories'"


def adapt_macros(connection: DuckDBPyConnection) -> None:
    """If this is such a release, define today's macros over its own, for this connection only."""
    if not connection.execute(_HAS_CATEGORIES).fetchall():
        connection.execute(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))
