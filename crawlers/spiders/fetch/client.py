"""Giving orders to a Scrapy process, which ends as soon as its parent does."""

import os
import select
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from itertools import islice
from multiprocessing.connection import Pipe
from urllib.parse import quote, urlsplit

from crawlers.context import PassingError
from crawlers.spiders.fetch.messages import Answer, Failure, Manners, Order
from crawlers.spiders.settings import WebSource
from warehouse.records import Traffic

# Enough to keep Scrapy busy while pages are parsed, and few enough to bound the bodies in memory.
ORDERS_IN_HAND = 32
IDLE_MS = 100


class Fetcher:
    def __init__(self, source: WebSource, contact: str | None, addresses: Iterable[str]) -> None:
        """`addresses` are those that the user named, whose hosts may be private."""
        self.traffic = Traffic()
        agent = f"Dressform/{version('dressform')}"
        if contact:
            agent += f" (+{quote(contact, safe=' @:/?=&+,#%')})"
        hosts = [host for address in addresses for host in _hosts(address)]
        self._line, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "crawlers.spiders.fetch.spider"],
                stdin=theirs.fileno(),
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C is the parent's to handle
            )
        self._ready = select.poll()
        self._ready.register(self._line, select.POLLIN)
        named = (*hosts, *source.allow_hosts)
        self._line.send(
            Manners(agent, source.delay, source.concurrency, source.timeout, source.retries, named)
        )

    def fetch(
        self, orders: Iterable[Order], when_idle: Callable[[], None] = lambda: None
    ) -> Iterator[Answer | Failure]:
        """One reply for each order, as they arrive. Read them all before fetching again."""
        waiting, in_hand = iter(orders), 0
        while True:
            if in_hand <= ORDERS_IN_HAND // 2 and (batch := list(islice(waiting, ORDERS_IN_HAND - in_hand))):
                self._line.send(batch)
                in_hand += len(batch)
            if not in_hand:
                return
            if not self._ready.poll(IDLE_MS):
                when_idle()
            try:
                reply, self.traffic.bytes = self._line.recv()
            except (EOFError, OSError):
                raise ChildProcessError from None
            in_hand -= 1
            yield reply

    def __enter__(self) -> "Fetcher":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._line.close()
        if kind in (ChildProcessError, BrokenPipeError):
            raise PassingError(
                "The crawler's process died, most likely for lack of memory. Run again to resume."
            ) from None


def _hosts(address: str) -> list[str]:
    """An address without a port names both usual ones, since http redirects to https."""
    parts = urlsplit(address)
    host = parts.netloc.rpartition("@")[2]
    return [host] if parts.port else [f"{host}:80", f"{host}:443"]
