import pytest

from warehouse.records import Garment, Person, Size, Snapshot, Wear


def shop(products, priced=None, charted=None, worn=None, **others):
    """A crawl of the first so many products, of which so many have each field."""
    keys = [f"p{n}" for n in range(products)]
    return Snapshot(
        people=[Person("Ada")],
        garments=[Garment(key, "top", price=9.0 if key in keys[:priced] else None) for key in keys],
        sizes=[Size(key, "M", "bust", 90, 90) for key in keys[:charted]],
        wears=[Wear("Ada", key) for key in keys[:worn]],
        **others,
    )


@pytest.mark.parametrize(
    ("crawl", "loss"),
    [
        (shop(69), "products fell from 100 to 69 (31% lost)"),
        (shop(100, priced=10), "products with a price fell from 100 to 10"),
        (shop(100, charted=0), "products with a size chart fell from 100 to 0"),
        (shop(100, worn=50), "products with a wearer fell from 100 to 50"),
        (shop(10, complete=False), "90 of its 100 products could not be read"),
        (Snapshot(), "products fell from 100 to 0"),
    ],
)
def test_a_collapse_is_refused_by_name_and_the_last_good_data_stays(runner, crawl, loss):
    runner.crawled(0, shop(100))
    before = runner.rebuild()
    result = runner.crawled(1, crawl)
    assert result.status == "refused"
    assert loss in result.message
    assert "--accept-drop shop" in result.message
    after = runner.rebuild()
    for name in ("garments", "garment_history", "wears", "garment_sizes"):
        assert after[name].sort_by("garment_id") == before[name].sort_by("garment_id")


def test_thirty_percent_and_protected_pages_are_not_too_much(runner):
    runner.crawled(0, shop(100))
    assert runner.crawled(1, shop(60, failed={f"p{n}" for n in range(60, 100)})).status == "accepted"
    assert runner.crawled(2, shop(70)).status == "accepted"


def test_a_slow_leak_is_measured_against_the_peak_of_eight_weeks(runner):
    statuses = [runner.crawled(week, shop(count)).status for week, count in enumerate([100, 85, 72, 61])]
    assert statuses == ["accepted"] * 3 + ["refused"]
    assert runner.crawled(8, shop(61)).status == "refused"
    assert runner.crawled(9, shop(61)).status == "accepted"


def test_the_last_accepted_crawl_counts_however_old_it_is(runner):
    runner.crawled(0, shop(100))
    assert runner.crawled(52, shop(5)).status == "refused"


def test_an_accepted_drop_is_the_new_level_and_covers_no_later_one(runner):
    runner.crawled(0, shop(100))
    assert "products fell from 100 to 50" in runner.crawled(1, shop(50), accept_drop=True).message
    assert runner.crawled(2, shop(50)).status == "accepted"
    assert runner.crawled(3, shop(20)).status == "refused"


def test_a_first_read_that_finds_nothing_is_refused_and_its_rejects_say_why(runner):
    result = runner.refresh(garments="garment,category\na,shoes")
    assert "nothing usable" in result.message
    assert runner.sql("SELECT field, value FROM catalogue_rejects") == [("category", "shoes")]
    assert runner.sql("SELECT status FROM crawl_runs") == ["refused"]


def test_a_file_of_people_that_is_cut_short_is_refused(runner):
    rows = ["person,height", *(f"p{n},170" for n in range(20))]
    runner.refresh(people="\n".join(rows))
    assert "people fell from 20 to 9" in runner.refresh(people="\n".join(rows[:10])).message
