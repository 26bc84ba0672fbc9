"""Driving a home from outside, as its users do."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
import psutil
import pyarrow.parquet as pq
from click.testing import CliRunner

from orchestration.cli import main
from orchestration.instance import dagster_home
from warehouse.home import Home
from warehouse.registry import published_tables, registry
from warehouse.sql import query

DRESSFORM = Path(sys.executable).with_name("dressform")

GARMENTS = "garment,category,name,price\nwrap,dress,Wrap dress,{price}\ntee,top,Plain tee,20\n"
FILES = "[sources.ours]\nkind = 'files'\ngarments = 'garments.csv'\n"


def dressform(home, *arguments, **options):
    command = [DRESSFORM, *arguments, "--home", home.root]
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


def invoke(home, *arguments):
    return CliRunner().invoke(main, [*arguments, "--home", str(home.root)], catch_exceptions=False)


def error_of(result):
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    return line


@contextmanager
def started(*command, **options):
    """A program in the background. At the end, it and all that it started are killed."""
    with subprocess.Popen(command, text=True, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
                for member in family:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()


def started_run(home, *arguments, **options):
    """`dressform run` in the background, with its progress on `stderr`."""
    return started(DRESSFORM, "run", *arguments, "--home", home.root, stderr=subprocess.PIPE, **options)


def wait_for(condition, seconds=180, every=0.2):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def answers(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def copy_home(home, folder):
    return Home(Path(shutil.copytree(home.root, folder / "home", symlinks=True)).resolve())


def set_price(home, price):
    (home.root / "garments.csv").write_text(GARMENTS.format(price=price))


def price(home):
    with home.connect() as connection:
        return connection.execute("SELECT price FROM garments WHERE source_key = 'wrap'").fetchone()[0]


def rows(home, sql):
    """A query's rows, from the stored tables whether or not they are published."""
    tables = {
        name: home.results.read(registry()[name]) for name in set(re.findall(r"\w+", sql)) & set(registry())
    }
    return [tuple(row.values()) for row in query(sql, **tables).to_pylist()]


def asked(home, sql, *parameters):
    """A query's rows, from the warehouse."""
    with home.connect() as connection:
        return connection.execute(sql, parameters).fetchall()


def contents(home):
    """Every published table, timestamps and run logs aside."""
    return {
        table.name: pq.read_table(
            home.tables / f"{table.name}.parquet",
            columns=[column.name for column in table.columns if not column.timestamp],
        )
        for table in published_tables()
        if table.name != "crawl_runs"
    }


def differing_tables(found, expected):
    return [name for name in expected if not found[name].equals(expected[name])]


def environment(**variables):
    return os.environ | {name: str(value) for name, value in variables.items()}


def finished_steps(run):
    """The name of each step of a started run, as it ends."""
    for line in run.stderr:
        if found := re.fullmatch(r"\s*\d+:\d\d  (\S+): (done|unchanged|accepted.*)\n", line):
            yield found[1]


def dagster_runs(home):
    with dg.DagsterInstance.from_config(str(dagster_home(home))) as instance:
        return instance.get_runs()
