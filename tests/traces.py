"""Looking for text in stored files, inside whatever compresses it."""

import sqlite3
from contextlib import closing, suppress

import brotli
import duckdb
import pyarrow.parquet as pq


def files_holding(folder, text):
    """The files under a folder that hold some text, in any case, in their names, bytes or rows."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.lower().encode() in _readable(path).lower()]


def _readable(path):
    content = path.read_bytes()
    rows = []
    if content.startswith(b"PAR1"):
        rows = pq.read_table(path, partitioning=None).to_pylist()
    elif path.suffix == ".duckdb":
        with duckdb.connect(path, read_only=True) as database:
            rows = [
                database.table(name).to_arrow_table().to_pylist()
                for (name,) in database.sql("SHOW TABLES").fetchall()
            ]
    elif content.startswith(b"SQLite"):
        with closing(sqlite3.connect(path)) as database:
            for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                rows += [
                    _inflated(cell) for row in database.execute(f'SELECT * FROM "{name}"') for cell in row
                ]
    return path.name.encode() + content + str(rows).encode()


def _inflated(cell):
    with suppress(brotli.error, TypeError):
        return brotli.decompress(cell)
    return cell
