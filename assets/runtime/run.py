"""What a stage gets of the current run: the locked home, the settings, and a way to report progress."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

import pyarrow as pa
from threadpoolctl import threadpool_limits

from assets.runtime.workers import Workers
from assets.settings import Settings
from warehouse.home import Home
from warehouse.schema import Table

LOG = logging.getLogger("dagster.builtin.dressform")
"""Dagster copies loggers under this prefix into the run's log, and the command line prints them."""

PROGRESS_INTERVAL_S = 5.0
SILENCE_S = 30.0
"""A step that has logged nothing for this long says that it is still at work."""


@dataclass
class Run:
    home: Home
    settings: Settings
    accept_drop: Collection[str] = ()
    """The sources whose new snapshot is accepted in this run even if it has lost many products."""
    workers: Workers = field(init=False)
    _last_said: float = field(init=False, default=0.0)

    def __post_init__(self) -> None:
        self.workers = Workers(self.settings.compute, self.device)

    @property
    def device(self) -> str:
        """`auto`, `cpu` or `cuda`. `auto` is resolved in the worker, which on Ray may have its own GPU."""
        return self.settings.device

    @contextmanager
    def all_cores(self) -> Iterator[None]:
        """Let the numerical libraries that are already imported use every core, and not one thread.

        It pays only where each operation takes several milliseconds, such as a large matrix product.
        """
        with ExitStack() as restore:
            if torch := sys.modules.get("torch"):
                restore.callback(torch.set_num_threads, torch.get_num_threads())
            restore.enter_context(threadpool_limits(self.settings.compute.cores))
            if torch:
                torch.set_num_threads(self.settings.compute.cores)
            yield

    def say(self, message: str) -> None:
        """Log a line. The log outlives `forget`, so it never holds a name or a measurement."""
        self._last_said = time.monotonic()
        LOG.info("%s", message)

    @contextmanager
    def heartbeat(self, label: str) -> Iterator[None]:
        """Log now and then while the block runs, unless it reports its own progress."""
        started, finished = time.monotonic(), threading.Event()

        def beat() -> None:
            while not finished.wait(SILENCE_S / 6):
                if (now := time.monotonic()) - max(started, self._last_said) >= SILENCE_S:
                    self.say(f"{label}: still working after {timedelta(seconds=round(now - started))}")

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            finished.set()
            thread.join()

    def progress(self, label: str, total: int) -> Callable[[int], None]:
        """Return a function to call with each amount of work done. It logs the time left now and then."""
        started = reported = time.monotonic()
        done = first = 0

        def advance(amount: int) -> None:
            nonlocal done, first, started, reported
            done += amount
            now = time.monotonic()
            if not first:
                # The first amount includes loading the networks, so the rate is measured from there on.
                first, started, reported = done, now, now
            elif now - reported >= PROGRESS_INTERVAL_S and first < done < total:
                reported = now
                left = timedelta(seconds=round((now - started) * (total - done) / (done - first)))
                self.say(f"{label}: {done:,} of {total:,}, about {left} left")

        return advance

    def previous(self, table: Table) -> pa.Table:
        """The stored table from the last run, or an empty one. It is no part of the fingerprint."""
        result = self.home.results.by_table().get(table.name)
        if result is None or not result.holds(result.path(table.name).name):
            return table.empty()
        return self.home.results.read(table)
