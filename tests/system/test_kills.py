import random
import time

import duckdb
import psutil
import pytest

from orchestration.execute import execute
from tests.homes import (
    FILES,
    asked,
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

HOMES, EXTRA_KILLS = 10, 5


def moments(seconds):
    """Seeded moments, one in every step and a few more in the long ones: the step before, and a delay."""
    seeded = random.Random(0)
    steps = list(seconds)
    extra = seeded.choices(range(len(steps)), list(seconds.values()), k=EXTRA_KILLS)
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


def test_purchases_survive_kills_and_are_published_once(little_home):
    little_home.settings_file.write_text(f"{FILES}purchases = 'orders.csv'")
    orders = "".join(f"c{number},wrap,10,fit\n" for number in range(500))
    (little_home.root / "orders.csv").write_text(f"person,garment,size,fit\n{orders}")
    for step_before in ("sources/ours", "catalogue", "evaluation"):
        kill_at(little_home, step_before, 0.2)
        assert asked(little_home, "SELECT count(*) FROM purchases") in ([(0,)], [(500,)])
    assert execute(little_home).errors == []
    assert asked(little_home, "SELECT count(*), count(DISTINCT body_id) FROM purchases") == [(500, 500)]


@pytest.mark.soak
@pytest.mark.parametrize("number", range(HOMES))
def test_a_killed_run_leaves_the_warehouse_whole_and_the_next_gives_the_same_tables(
    reference, tmp_path, number
):
    home = copy_home(reference.before, tmp_path)
    before = contents(home)
    for moment in moments(reference.seconds)[number::HOMES]:
        kill_at(home, *moment)
        found = contents(home)
        # The first model is published before its evaluation.
        assert not differing_tables(found, before) or differing_tables(found, reference.tables) in (
            [],
            ["evaluation"],
        )
        with duckdb.connect(home.warehouse, read_only=True) as connection:
            assert all(connection.table(name).shape[0] == rows.num_rows for name, rows in found.items())

    last = dressform(home, "run")
    assert last.returncode == 0, last.stderr
    assert differing_tables(contents(home), reference.tables) == []
    assert list(home.root.rglob(f"{UNFINISHED}*")) == []
    assert all(run.is_finished for run in dagster_runs(home))
