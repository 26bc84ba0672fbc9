import logging
from contextlib import closing

import pyarrow as pa
import pytest

from assets.runtime.per_image import map_photos
from assets.runtime.run import LOG, Run
from assets.settings import Settings
from tests.batch_functions import STAMPS, die_on, stamp
from warehouse.errors import UserError


@pytest.fixture(scope="module")
def workers(make_home):
    with closing(Run(make_home(), Settings(compute={"workers": 1})).workers) as pool:
        yield pool


@pytest.fixture
def run(make_home, workers):
    run = Run(make_home(), Settings())
    run.workers = workers
    return run


def photos(run, numbers):
    return pa.table({"sha256": [run.home.photos.put(b"%d" % number) for number in numbers]})


def stamps(run, work, version=1, function=stamp):
    """When each photo was processed, by its content."""
    found = map_photos(run, "stamps", function, work, STAMPS, version=version, batch_size=10).to_table()
    assert found.num_rows == len(set(work["sha256"]))
    return {int(row["content"]): row["stamp"] for row in found.to_pylist()}


def test_only_new_photos_are_processed(run, caplog):
    before = stamps(run, photos(run, range(100)))
    with caplog.at_level(logging.INFO, LOG.name):
        after = stamps(run, photos(run, [*range(101), 5]))
    assert after.items() > before.items()
    assert "stamps: 1 new of 101" in caplog.messages


def test_a_new_version_processes_everything_and_leaves_no_old_cache(run):
    work = photos(run, range(3))
    assert not stamps(run, work).items() & stamps(run, work, version=2).items()
    assert len(list(run.home.cache.rglob("*.parquet"))) == 1


def test_results_for_photos_that_are_gone_are_dropped(run):
    before = stamps(run, photos(run, range(3)))
    assert stamps(run, photos(run, [1])) == {1: before[1]}
    assert stamps(run, photos(run, range(3)))[0] != before[0]


def test_a_corrupt_part_is_made_again_and_the_others_are_kept(run):
    first = stamps(run, photos(run, range(3)))
    (part,) = run.home.cache.rglob("*.parquet")
    both = stamps(run, photos(run, range(6)))
    part.write_bytes(part.read_bytes().replace(b"1", b"2"))
    mended = stamps(run, photos(run, range(6)))
    assert {number for number in both if mended[number] != both[number]} == set(first)


def test_a_missing_photo_is_one_clear_error(run):
    work = photos(run, range(3))
    run.home.photos.delete(work["sha256"][1].as_py())
    with pytest.raises(UserError, match=r"missing or damaged\. Run its source again"):
        stamps(run, work)


def test_a_dead_worker_loses_only_its_batch(run, caplog):
    work = photos(run, range(30))
    with pytest.raises(UserError, match="A worker process died"):
        stamps(run, work, function=die_on(b"25"))
    with caplog.at_level(logging.INFO, LOG.name):
        assert len(stamps(run, work)) == 30
    assert "stamps: 10 new of 30" in caplog.messages
