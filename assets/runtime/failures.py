"""Turns the errors that users can fix into Dagster failures with a plain message and no traceback."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
import duckdb

from models.errors import ModelError
from warehouse.errors import UserError

DISK_FULL = "The disk is full. Nothing was lost: free some space and run again."


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (UserError, ModelError) as error:
        raise dg.Failure(str(error), allow_retries=False) from None
    except (OSError, duckdb.Error) as error:
        # DuckDB and Arrow keep the operating system's message, but not its error number.
        full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error)
        if full:
            raise dg.Failure(DISK_FULL, allow_retries=False) from None
        if isinstance(error, OSError | duckdb.IOException):
            raise dg.Failure(f"{error}. Fix that and run again.", allow_retries=False) from None
        raise
