import pytest

from warehouse.errors import UserError
from warehouse.history.store import SourceHistory
from warehouse.records import Garment, Person, Photo, Size, Snapshot, Wear

HISTORY = "SELECT valid_from, valid_to, price, active, changed FROM garment_history JOIN (SELECT garment_id"
HISTORY += " FROM garments WHERE source_key = '{}') USING (garment_id) ORDER BY valid_from"


def dress(key, price=50.0, content_hash=None):
    return Garment(key, "dress", price=price, page=f"/{key}", content_hash=content_hash or f"{key}{price}")


def shop(*garments, **others):
    """These garments, among enough unchanging ones to keep the guard quiet."""
    return Snapshot(garments=[*garments, *(dress(f"steady{n}") for n in range(10))], **others)


def test_history_has_one_half_open_period_for_each_state(runner):
    for week, garments in enumerate([[dress("a")], [dress("a")], [dress("a", 40.0)], [], [dress("a", 40.0)]]):
        result = runner.crawled(week, shop(*garments))
        assert [result.figures[what] for what in ("new", "changed", "gone")] == [
            [11, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]
        ][week]  # fmt: skip
    week = runner.week
    assert runner.sql(HISTORY.format("a")) == [
        (week(0), week(2), 50, True, []),
        (week(2), week(3), 40, True, ["price"]),
        (week(3), week(4), 40, False, ["active"]),
        (week(4), None, 40, True, ["active"]),
    ]
    assert runner.sql("SELECT first_seen, last_seen FROM garments WHERE source_key = 'a'") == [
        (week(0), week(4))
    ]


@pytest.mark.parametrize(
    ("crawl", "active"),
    [
        ({}, []),
        ({"failed": {"/a"}}, ["a"]),
        ({"complete": False}, ["a", "b"]),
        ({"complete": False, "gone": {"/a"}}, ["b"]),
    ],
)
def test_a_missing_product_turns_inactive_only_when_it_is_known_to_be_gone(runner, crawl, active):
    first = shop(dress("a"), dress("b"), people=[Person("Ada")], wears=[Wear("Ada", "a")])
    first.sizes.append(Size("a", "10", "bust", 90, 90))
    first.photos.append(Photo("/a.jpg", "hash", garment="a"))
    runner.crawled(0, first)
    assert runner.crawled(1, shop(**crawl), accept_drop=True).status == "accepted"
    assert (
        runner.sql("SELECT source_key FROM garments WHERE active AND length(source_key) = 1 ORDER BY 1")
        == active
    )
    assert runner.sql("SELECT last_seen FROM garments WHERE source_key = 'a'") == [runner.week(0)]
    kept = ("garment_sizes", "wears", "image_links", "people")
    assert [runner.sql(f"SELECT count(*) FROM {table}") for table in kept] == [[1]] * 4


def test_a_fixed_parser_corrects_the_history_and_invents_no_change(runner):
    runner.crawled(0, shop(dress("a", None, "first")))
    runner.crawled(1, shop(dress("a", None, "second")))
    result = runner.crawled(2, shop(dress("a", 40.0, "second"), reread=[dress("a", 50.0, "first")]))
    assert result.figures["changed"] == 0
    assert runner.sql(HISTORY.format("a")) == [
        (runner.week(0), runner.week(1), 50, True, []),
        (runner.week(1), None, 40, True, ["price"]),
    ]


def test_a_parser_that_now_finds_colourways_dates_them_from_their_page(runner):
    runner.crawled(0, shop(dress("a", content_hash="page")))
    result = runner.crawled(
        1, shop(dress("a#Red", content_hash="page"), dress("a#Blue", content_hash="page"))
    )
    assert (result.figures["new"], result.figures["gone"]) == (0, 0)
    assert runner.sql(HISTORY.format("a#Red")) == [(runner.week(0), None, 50, True, [])]
    assert runner.sql(HISTORY.format("a")) == [(runner.week(0), None, 50, False, [])]


def test_reading_a_crawl_again_replaces_it(runner):
    runner.crawled(0, shop(dress("a"), dress("b")))
    runner.crawled(1, shop(dress("a", 4.0, "sale")))
    runner.crawled(1, shop(dress("a", 40.0, "sale"), dress("b"), offline=True))
    assert [row[2] for row in runner.sql(HISTORY.format("a"))] == [50, 40]
    assert runner.sql(HISTORY.format("b")) == [(runner.week(0), None, 50, True, [])]


def test_a_model_who_leaves_a_page_still_wore_it_unless_she_was_misread(runner):
    def worn_by(name, content_hash):
        return shop(
            dress("a", content_hash=content_hash), people=[Person(name, name)], wears=[Wear(name, "a")]
        )

    runner.crawled(0, worn_by("Ada", "spring"))
    runner.crawled(1, worn_by("Model", "autumn"))
    runner.crawled(2, worn_by("Bea", "autumn"))
    assert runner.sql("SELECT name, last_seen FROM people LEFT JOIN wears USING (body_id) ORDER BY 1") == [
        ("Ada", runner.week(0)),
        ("Bea", runner.week(2)),
    ]


def test_a_photo_that_fails_stays_and_one_that_is_replaced_goes(runner):
    def photos(*names):
        return [Photo(name, name, garment="a") for name in names]

    runner.crawled(0, shop(dress("a"), photos=photos("front", "back")))
    runner.crawled(1, shop(dress("a"), photos=photos("side"), failed={"back"}))
    assert runner.sql("SELECT origin FROM photo_files ORDER BY 1") == ["back", "side"]


def test_a_celebrity_whose_profile_fails_stays_and_one_who_is_gone_does_not(runner):
    names = ("ada", "bea", "cleo")
    photos = [Photo(name, name, person=name, category="dress") for name in names]
    runner.crawled(0, Snapshot(people=[Person(name, name) for name in names], photos=photos))
    later = Snapshot(people=[Person("ada", "ada")], photos=photos[:1], failed={"bea"}, gone={"cleo"})
    runner.crawled(1, later)
    assert runner.sql("SELECT name FROM people ORDER BY 1") == ["ada", "bea"]
    assert runner.sql("SELECT origin FROM photo_files ORDER BY 1") == ["ada", "bea"]


def test_an_impossible_measurement_is_rejected_and_the_rest_kept(runner):
    runner.crawled(0, Snapshot(people=[Person("ada", height_cm=17.5, bust_cm=90)]))
    assert runner.sql("SELECT height_cm, bust_cm FROM people") == [(None, 90)]
    assert runner.sql("SELECT field, value FROM catalogue_rejects") == [("height", "17.5")]


@pytest.mark.parametrize("reads", [4, pytest.param(50, marks=pytest.mark.soak)])
def test_unchanged_reads_add_only_their_run_logs(runner, reads):
    def stored():
        files = [path for path in runner.home.store.rglob("*") if path.is_file()]
        records = SourceHistory.of(runner.home, "ours").records.read()
        return len(files), {name: rows.num_rows for name, rows in records.items()}

    source = runner.files(garments="garment,category\na,dress", people="person,height\nAda,170")
    runner.refresh(source)
    first = stored()
    for _ in range(reads - 1):
        runner.refresh(source)
    assert stored() == first
    assert runner.sql("SELECT count(*), sum(new + changed + gone) FROM crawl_runs") == [(reads, 1)]


def test_a_removed_source_keeps_its_history_and_is_no_longer_offered(runner):
    runner.refresh(garments="garment,category,price\na,dress,50")
    runner.refresh(garments="garment,category,price\na,dress,40")
    del runner.sources["ours"]
    assert runner.sql("SELECT kind, configured, active FROM sources, garments") == [("files", False, False)]
    assert runner.sql("SELECT price FROM garment_history ORDER BY valid_from") == [50, 40]


@pytest.mark.parametrize("damaged", ["result.json", "*/garments.parquet"])
def test_a_damaged_history_is_never_written_over(runner, damaged):
    runner.crawled(0, shop())
    folder = SourceHistory.of(runner.home, "shop").records.folder
    next(folder.glob(damaged)).write_bytes(b"{")
    before = sorted(folder.rglob("*"))
    with pytest.raises(UserError, match="Restore it from a backup"):
        runner.crawled(1, shop())
    assert sorted(folder.rglob("*")) == before


def test_a_run_with_the_clock_set_back_loses_no_history(runner):
    for week, price in [(0, 50.0), (2, 40.0), (3, 30.0), (1, 20.0)]:
        assert runner.crawled(week, shop(dress("a", price))).status == "accepted"
    assert [row[2] for row in runner.sql(HISTORY.format("a"))] == [50, 40, 30, 20]


STOCK = "SELECT sizes_in_stock, changed FROM garment_history ORDER BY valid_from"


def test_a_size_selling_out_or_coming_back_is_a_change(runner):
    for week, (in_stock, changed) in enumerate([("SML", 0), ("S", 1), ("S", 0), ("SM", 1)]):
        sizes = [Size("a", size, in_stock=size in in_stock) for size in "SML"]
        crawl = Snapshot(garments=[dress("a", content_hash=f"week {week}")], sizes=sizes)
        assert runner.crawled(week, crawl).figures["changed"] == changed
    assert runner.sql(STOCK) == [
        (["L", "M", "S"], []),
        (["S"], ["sizes_in_stock"]),
        (["M", "S"], ["sizes_in_stock"]),
    ]


def test_stock_in_a_sizes_file_changes_the_history_but_learning_it_does_not(runner):
    for stock, changed in [("", 0), ("yes", 0), ("no", 1), ("no", 0)]:
        sizes = f"garment,size,in_stock\na,S,{stock and 'yes'}\na,M,{stock}"
        assert (
            runner.refresh(garments="garment,category,in_stock\na,dress,yes", sizes=sizes).figures["changed"]
            == changed
        )
    assert runner.sql(STOCK) == [(["M", "S"], []), (["S"], ["sizes_in_stock"])]
