"""A connection to the warehouse that moves to each new release as a run publishes it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

import duckdb
from fastapi import HTTPException

from warehouse.errors import UserError
from warehouse.home import Home


class LiveWarehouse:
    """Publishing swaps a link and never changes a release, so a request can finish on the old one."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, Lock()
        self._release, self._connection = home.warehouse.resolve(), home.connect()

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A cursor on the newest release, for one thread. An older release closes with its last cursor."""
        with self._lock:
            if (release := self._home.warehouse.resolve()) != self._release:
                # If the new release cannot be opened yet, the last one answers and the next request retries.
                with suppress(UserError):
                    self._release, self._connection = release, self._home.connect()
            connection = self._connection
            cursor = connection.cursor()
        try:
            yield cursor
        except (duckdb.BinderException, duckdb.CatalogException):
            message = "The warehouse was published by another version of Dressform. Run `dressform run`."
            raise HTTPException(503, message) from None
        finally:
            cursor.close()
