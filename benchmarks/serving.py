"""What `dressform serve` adds to the time of the SQL call that it makes, and its rate under load.

    python -m benchmarks.serving HOME

Each random shopper is sent to the service over one kept-alive connection, and to the macro on an open DuckDB
connection, in alternating order. The service's time includes the client's, up to the decoded JSON.
"""

import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPConnection
from random import Random
from typing import Any

import psutil

from benchmarks.commands import DRESSFORM
from benchmarks.harness import print_rows, timed
from warehouse.home import Home

SHOPPERS = 60
CLIENTS = 8
MACROS = {"/recommend": "recommend", "/size": "size_advice"}
QUERY = "FROM {}($height, NULL, NULL, NULL, $category, weight := $weight, bra := $bra)"


def shoppers() -> list[dict[str, Any]]:
    random = Random(0)
    return [
        {
            "height": random.uniform(150, 185),
            "weight": random.uniform(50, 100),
            "bra": random.choice(["32B", "34C", "36D", "38DD"]),
            "category": "dress",
        }
        for _ in range(SHOPPERS)
    ]


def post(client: HTTPConnection, path: str, shopper: dict[str, Any]) -> list[Any]:
    client.request("POST", path, json.dumps(shopper).encode(), {"Content-Type": "application/json"})
    response = client.getresponse()
    if response.status != 200:
        raise SystemExit(f"{path} answered {response.status}: {response.read().decode()}")
    return json.load(response)


def measure(home: Home, server: psutil.Process, port: int, path: str) -> list[str]:
    connection, client = home.connect(), HTTPConnection("127.0.0.1", port)
    calls: dict[str, Callable[[dict[str, Any]], list[Any]]] = {
        "sql": lambda shopper: connection.execute(QUERY.format(MACROS[path]), shopper).fetchall(),
        "http": partial(post, client, path),
    }
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    cpu_before, sql_cpu = _cpu_seconds(server), 0.0
    for number, shopper in enumerate(shoppers()):
        for name in sorted(calls, reverse=number % 2 == 0):
            started = time.process_time()
            rows, took = timed(partial(calls[name], shopper))
            seconds[name].append(took)
            sql_cpu += time.process_time() - started if name == "sql" else 0
    http_cpu = _cpu_seconds(server) - cpu_before - sql_cpu
    sql, http = (statistics.median(seconds[name]) * 1000 for name in calls)
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = pool.map(lambda shopper: post(HTTPConnection("127.0.0.1", port), path, shopper), shoppers())
        _, under_load = timed(partial(list, answers))
    rate = SHOPPERS / under_load
    return [
        f"`{path}`",
        f"{len(rows):,}",
        f"{sql:.1f}",
        f"{http:.1f}",
        f"{http / sql - 1:.0%}",
        f"{http_cpu / sql_cpu - 1:.0%}",
        f"{rate:.0f}",
    ]


def _cpu_seconds(server: psutil.Process) -> float:
    """The CPU time of this process and the server together."""
    return time.process_time() + sum(server.cpu_times()[:2])


def main(home: Home) -> None:
    command = [str(DRESSFORM), "serve", "--port", "0", "--home", str(home.root)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout and re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
            if not address:
                raise SystemExit(1)
            rows = [measure(home, psutil.Process(server.pid), int(address[1]), path) for path in MACROS]
        finally:
            server.terminate()
    print_rows(
        ["Call", "Rows", "SQL, ms", "HTTP, ms", "Added", "CPU added", f"A second, {CLIENTS} clients"], rows
    )


if __name__ == "__main__":
    main(Home.find(sys.argv[1]))
