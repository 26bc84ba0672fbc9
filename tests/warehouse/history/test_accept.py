import pytest

from warehouse.errors import UserError
from warehouse.history.store import Ledger
from warehouse.records import Garment, Person, Photo, Size, Snapshot, Wear

HISTORY = "SELECT valid_from, valid_to, price, active, changed FROM garment_history JOIN (SELECT garment_id"
HISTORY += " FROM garments WHERE source_key = '{}') USING (garment_id) ORDER BY valid_from"


def dress(key, price=50.0, evidence=None):
    return Garment(key, "dress", price=price, page=f"/{key}", evidence=evidence or f"{key}{price}")


def shop(*garments, **others):
    """These garments, among enough unchanging ones to keep the guard quiet."""
    return Snapshot(garments=[*garments, *(dress(f"steady{n}") for n in range(10))], **others)


def test_history_has_one_half_open_period_for_each_state(bench):
    for week, garments in enumerate([[dress("a")], [dress("a")], [dress("a", 40.0)], [], [dress("a", 40.0)]]):
        look = bench.crawled(week, shop(*garments))
        assert [look.figures[what] for what in ("new", "changed", "gone")] == [
            [11, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]
        ][week]  # fmt: skip
    week = bench.week
    assert bench.sql(HISTORY.format("a")) == [
        (week(0), week(2), 50, True, []),
        (week(2), week(3), 40, True, ["price"]),
        (week(3), week(4), 40, False, ["active"]),
        (week(4), None, 40, True, ["active"]),
    ]
    assert bench.sql("SELECT first_seen, last_seen FROM garments WHERE source_key = 'a'") == [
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
def test_a_missing_product_turns_inactive_only_when_it_is_known_to_be_gone(bench, crawl, active):
    first = shop(dress("a"), dress("b"), people=[Person("Ada")], wears=[Wear("Ada", "a")])
    first.sizes.append(Size("a", "10", "bust", 90, 90))
    first.photos.append(Photo("/a.jpg", "hash", garment="a"))
    bench.crawled(0, first)
    assert bench.crawled(1, shop(**crawl), accept_drop=True).status == "accepted"
    assert (
        bench.sql("SELECT source_key FROM garments WHERE active AND length(source_key) = 1 ORDER BY 1")
        == active
    )
    assert bench.sql("SELECT last_seen FROM garments WHERE source_key = 'a'") == [bench.week(0)]
    kept = ("garment_sizes", "wears", "image_links", "people")
    assert [bench.sql(f"SELECT count(*) FROM {table}") for table in kept] == [[1]] * 4


def test_a_fixed_parser_corrects_the_history_and_invents_no_change(bench):
    bench.crawled(0, shop(dress("a", None, "first")))
    bench.crawled(1, shop(dress("a", None, "second")))
    look = bench.crawled(2, shop(dress("a", 40.0, "second"), reread=[dress("a", 50.0, "first")]))
    assert look.figures["changed"] == 0
    assert bench.sql(HISTORY.format("a")) == [
        (bench.week(0), bench.week(1), 50, True, []),
        (bench.week(1), None, 40, True, ["price"]),
    ]


def test_a_parser_that_now_finds_colourways_dates_them_from_their_page(bench):
    bench.crawled(0, shop(dress("a", evidence="page")))
    look = bench.crawled(1, shop(dress("a#Red", evidence="page"), dress("a#Blue", evidence="page")))
    assert (look.figures["new"], look.figures["gone"]) == (0, 0)
    assert bench.sql(HISTORY.format("a#Red")) == [(bench.week(0), None, 50, True, [])]
    assert bench.sql(HISTORY.format("a")) == [(bench.week(0), None, 50, False, [])]


def test_reading_a_crawl_again_replaces_it(bench):
    bench.crawled(0, shop(dress("a"), dress("b")))
    bench.crawled(1, shop(dress("a", 4.0, "sale")))
    bench.crawled(1, shop(dress("a", 40.0, "sale"), dress("b"), offline=True))
    assert [row[2] for row in bench.sql(HISTORY.format("a"))] == [50, 40]
    assert bench.sql(HISTORY.format("b")) == [(bench.week(0), None, 50, True, [])]


def test_a_model_who_leaves_a_page_still_wore_it_unless_she_was_misread(bench):
    def worn_by(name, evidence):
        return shop(dress("a", evidence=evidence), people=[Person(name, name)], wears=[Wear(name, "a")])

    bench.crawled(0, worn_by("Ada", "spring"))
    bench.crawled(1, worn_by("Model", "autumn"))
    bench.crawled(2, worn_by("Bea", "autumn"))
    assert bench.sql("SELECT name, last_seen FROM people LEFT JOIN wears USING (body_id) ORDER BY 1") == [
        ("Ada", bench.week(0)),
        ("Bea", bench.week(2)),
    ]


def test_a_photo_that_fails_stays_and_one_that_is_replaced_goes(bench):
    def photos(*names):
        return [Photo(name, name, garment="a") for name in names]

    bench.crawled(0, shop(dress("a"), photos=photos("front", "back")))
    bench.crawled(1, shop(dress("a"), photos=photos("side"), failed={"back"}))
    assert bench.sql("SELECT origin FROM photo_files ORDER BY 1") == ["back", "side"]


def test_a_celebrity_whose_profile_fails_stays_and_one_who_is_gone_does_not(bench):
    names = ("ada", "bea", "cleo")
    photos = [Photo(name, name, person=name, category="dress") for name in names]
    bench.crawled(0, Snapshot(people=[Person(name, name) for name in names], photos=photos))
    later = Snapshot(people=[Person("ada", "ada")], photos=photos[:1], failed={"bea"}, gone={"cleo"})
    bench.crawled(1, later)
    assert bench.sql("SELECT name FROM people ORDER BY 1") == ["ada", "bea"]
    assert bench.sql("SELECT origin FROM photo_files ORDER BY 1") == ["ada", "bea"]


def test_an_impossible_measurement_is_rejected_and_the_rest_kept(bench):
    bench.crawled(0, Snapshot(people=[Person("ada", height_cm=17.5, bust_cm=90)]))
    assert bench.sql("SELECT height_cm, bust_cm FROM people") == [(None, 90)]
    assert bench.sql("SELECT field, value FROM catalogue_rejects") == [("height", "17.5")]


@pytest.mark.parametrize("reads", [4, pytest.param(50, marks=pytest.mark.soak)])
def test_unchanged_reads_add_only_their_run_logs(bench, reads):
    def stored():
        files = [path for path in bench.home.store.rglob("*") if path.is_file()]
        records = Ledger.of(bench.home, "ours").records.read()
        return len(files), {name: rows.num_rows for name, rows in records.items()}

    source = bench.files(garments="garment,category\na,dress", people="person,height\nAda,170")
    bench.refresh(source)
    first = stored()
    for _ in range(reads - 1):
        bench.refresh(source)
    assert stored() == first
    assert bench.sql("SELECT count(*), sum(new + changed + gone) FROM crawl_runs") == [(reads, 1)]


def test_a_removed_source_keeps_its_history_and_is_no_longer_offered(bench):
    bench.refresh(garments="garment,category,price\na,dress,50")
    bench.refresh(garments="garment,category,price\na,dress,40")
    del bench.sources["ours"]
    assert bench.sql("SELECT kind, configured, active FROM sources, garments") == [("files", False, False)]
    assert bench.sql("SELECT price FROM garment_history ORDER BY valid_from") == [50, 40]


@pytest.mark.parametrize("damaged", ["result.json", "*/garments.parquet"])
def test_a_damaged_ledger_is_never_written_over(bench, damaged):
    bench.crawled(0, shop())
    folder = Ledger.of(bench.home, "shop").records.folder
    next(folder.glob(damaged)).write_bytes(b"{")
    before = sorted(folder.rglob("*"))
    with pytest.raises(UserError, match="Restore it from a backup"):
        bench.crawled(1, shop())
    assert sorted(folder.rglob("*")) == before
