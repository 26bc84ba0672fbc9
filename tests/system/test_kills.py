import random
import time

import duckdb
import psutil
import pytest

from tests.homes import (
    contents,
    copy_home,
    dagster_runs,
    differing_tables,
    dressform,
    finished_steps,
    started_run,
    wait_for,
)
from warehouse.store.files import UNFINISHED

HOMES, KILLS_EACH = 10, 3


def moments(seconds):
    """Thirty seeded moments, at least one in every step, each as the step before it and a delay."""
    seeded = random.Random(0)
    steps = list(seconds)
    assert len(steps) <= HOMES * KILLS_EACH
    extra = seeded.choices(range(len(steps)), list(seconds.values()), k=HOMES * KILLS_EACH - len(steps))
    return [
        (steps[at - 1] if at else None, seeded.uniform(0.1, 0.9) * seconds[steps[at]])
        for at in sorted([*range(len(steps)), *extra])
    ]


def kill_at(home, step_before, delay):
    with started_run(home) as run:
        if step_before:
            assert step_before in finished_steps(run)
        time.sleep(delay)
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
        # Only the run itself is killed, so its workers and its crawler must end by themselves.
        wait_for(lambda: not any(map(is_alive, children)), seconds=30)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    "number", [pytest.param(number, marks=() if number == 6 else pytest.mark.soak) for number in range(HOMES)]
)
def test_a_killed_run_leaves_the_warehouse_whole_and_the_next_gives_the_same_tables(
    reference, tmp_path, number
):
    home = copy_home(reference.before, tmp_path)
    before = contents(home)
    for moment in moments(reference.seconds)[number::HOMES]:
        kill_at(home, *moment)
        found = contents(home)
        assert not differing_tables(found, before) or not differing_tables(found, reference.tables)
        with duckdb.connect(home.warehouse, read_only=True) as connection:
            assert all(connection.table(name).shape[0] == rows.num_rows for name, rows in found.items())

    last = dressform(home, "run")
    assert last.returncode == 0, last.stderr
    assert differing_tables(contents(home), reference.tables) == []
    assert list(home.root.rglob(f"{UNFINISHED}*")) == []
    assert all(run.is_finished for run in dagster_runs(home))
