import shutil
import subprocess
from contextlib import ExitStack

import pytest

from orchestration.execute import execute
from tests.homes import (
    DRESSFORM,
    FILES,
    contents,
    copy_home,
    differing_tables,
    dressform,
    price,
    set_price,
    started_run,
)
from warehouse.home import Home

ON_A_SMALL_DISK = """
mount -t tmpfs -o size=200m tmpfs "$1" && cp -a "$2/." "$1" || exit 99
head -c $(( $(df -B1 --output=avail "$1" | tail -1) - $3 )) /dev/zero > "$1/ballast"
"$4" run --home "$1"; status=$?
rm "$1/ballast"; cp -a "$1" "$5"; exit $status
"""


@pytest.mark.parametrize(
    "free_bytes",
    [
        0,
        2_000_000,
        *(pytest.param(free, marks=pytest.mark.soak) for free in (40_000, 300_000, 900_000, 5_000_000)),
    ],
)
def test_a_full_disk_is_one_clear_error_and_nothing_is_lost(little_home, tmp_path, free_bytes):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system cannot mount a small disk for one process")
    set_price(little_home, 80)
    disk, after = tmp_path / "disk", Home(tmp_path / "after")
    disk.mkdir()
    arguments = [disk, little_home.root, str(free_bytes), DRESSFORM, after.root]
    run = subprocess.run(
        ["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh", *arguments], capture_output=True, text=True
    )
    assert run.returncode == 1, run.stderr
    (error,) = [line for line in run.stderr.splitlines() if line.startswith("Error")]
    assert "The disk is full" in error
    assert "Traceback" not in run.stderr

    assert price(after) == 100
    assert execute(after).errors == []
    with after.connect() as connection:
        history = "SELECT price FROM garment_history WHERE category = 'dress' ORDER BY valid_from"
        assert connection.sql(history).fetchall() == [(100,), (80,)]


def test_a_second_run_waits_visibly_and_then_publishes(little_home):
    holding = ExitStack()
    holding.enter_context(little_home.locked(print))
    with holding, started_run(little_home) as run:
        assert "waiting for it to finish" in run.stderr.readline()
        set_price(little_home, 80)
        assert run.poll() is None
        holding.close()
        assert run.wait() == 0
    assert price(little_home) == 80


@pytest.mark.soak
def test_two_runs_at_once_both_finish(make_home):
    home = make_home(FILES)
    set_price(home, 80)
    with started_run(home) as first, started_run(home) as second:
        logs = first.communicate()[1] + second.communicate()[1]
        assert (first.returncode, second.returncode) == (0, 0), logs
    assert price(home) == 80


def test_damaged_caches_and_a_missing_photo_are_mended_by_the_next_run(reference, tmp_path):
    home = copy_home(reference.after, tmp_path)
    for part in [next(home.cache.rglob("*.parquet")), home.results.holding("images").path("images")]:
        part.write_bytes(part.read_bytes()[:-9])
    lost = reference.tables["images"]["sha256"][0].as_py()
    home.photos.delete(lost)
    assert execute(home).errors == []
    assert lost in home.photos
    assert differing_tables(contents(home), reference.tables) == []


def test_a_store_from_a_later_version_is_left_alone(little_home):
    (little_home.store / "format.json").write_text('{"format": 99}')
    (error,) = execute(little_home).errors
    assert error.endswith("Upgrade it.")


def test_a_failure_says_what_to_do_and_calls_the_webhook(little_home, webhook):
    little_home.settings_file.write_text(f"webhook = '{webhook.url}'\n{FILES}")
    assert execute(little_home, "sources/ours").errors == []
    (little_home.root / "garments.csv").unlink()
    run = dressform(little_home, "run")
    assert run.returncode == 1
    (post,) = webhook.posts
    (error,) = post["errors"]
    assert "garments.csv" in error
    assert f"Error: {error}\n" in run.stderr
    assert "Traceback" not in run.stderr
    assert price(little_home) == 100
