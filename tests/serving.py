"""Running `dressform serve` as its users do."""

import re
import signal
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx

from tests.homes import DRESSFORM, started


@contextmanager
def serving(home):
    """The service on a free port. Afterwards, `log` holds all that it printed and `code` its exit code."""
    command = (DRESSFORM, "serve", "--port", "0", "--home", home.root)
    with started(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        first_line = process.stdout.readline()
        url = re.search(r"http://127\.0\.0\.1:\d+", first_line)
        assert url, first_line + process.stdout.read()
        with httpx.Client(base_url=url[0], timeout=120, trust_env=False) as client:
            running = SimpleNamespace(client=client)
            yield running
        process.send_signal(signal.SIGINT)
        running.log, running.code = process.stdout.read(), process.wait()
