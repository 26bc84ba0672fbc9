"""In a `files` source, the files say who is there."""

import pytest

from crawlers.settings import FilesSource
from warehouse.catalogue.build import save_reject_counts
from warehouse.catalogue.reject_reasons import much_rejected, reason_counts
from warehouse.records import Garment, Person, Snapshot, Wear
from warehouse.tables.shared import REJECTS

PEOPLE = "person,height,bust\nAva Stone,170,96\nBea,160,84\n"
GARMENTS = "garment,category\n" + "".join(f"g{n},dress\n" for n in range(20))


def test_somebody_deleted_from_every_file_is_no_longer_published(runner):
    runner.refresh(
        people=PEOPLE, garments=f"{GARMENTS}old,dress", wears="person,garment\nAva Stone,old\nBea,g1"
    )
    (body_id,) = runner.sql("SELECT body_id FROM people WHERE name = 'Ava Stone'")
    runner.refresh(
        people="person,height,bust\nBea,160,84",
        garments=GARMENTS,
        wears="person,garment\nBea,g1",
        accept_drop=True,
    )
    published = str([rows.to_pylist() for rows in runner.rebuild().values()])
    assert "Bea" in published
    assert "Ava" not in published
    assert body_id not in published
    runner.refresh(people=PEOPLE, garments=GARMENTS, wears="person,garment\nBea,g1")
    assert body_id in runner.sql("SELECT body_id FROM wears")


def test_a_renamed_source_publishes_each_person_once_under_her_old_id(runner):
    source = runner.files(people=PEOPLE, garments=GARMENTS, wears="person,garment\nBea,g1")
    runner.refresh(source, "old")
    people = runner.sql("SELECT body_id, name FROM people ORDER BY name")
    del runner.sources["old"]
    runner.refresh(source, "new")
    assert runner.sql("SELECT body_id, name FROM people ORDER BY name") == people
    assert runner.sql("SELECT source FROM wears JOIN garments USING (garment_id)") == ["new"]


def test_a_renamed_shop_publishes_an_unnamed_model_once(runner):
    crawl = Snapshot([Person("|175", None, 175)], [Garment("a", "dress")], wears=[Wear("|175", "a")])
    runner.crawled(0, crawl, "old")
    runner.rebuild()
    del runner.sources["old"]
    runner.crawled(1, crawl, "new")
    assert runner.sql("SELECT count(*) FROM people") == [1]


@pytest.mark.parametrize(
    ("table", "header", "row", "cut"),
    [
        ("wears", "person,garment", "p{rest},g{first}", "wears fell from 160 to 20"),
        ("sizes", "garment,size", "g{first},{rest}", "sizes fell from 160 to 20"),
        ("purchases", "person,garment", "p{rest},g{first}", "purchases fell from 160 to 20"),
    ],
)
def test_a_file_that_is_cut_short_is_refused_though_every_garment_keeps_a_row(
    runner, table, header, row, cut
):
    rows = [header, *(row.format(first=n % 20, rest=2 + n // 20 * 2) for n in range(160))]
    others = {
        "garments": GARMENTS,
        "people": "person,height\n" + "".join(f"p{n},170\n" for n in range(2, 18, 2)),
    }
    runner.refresh(**others, **{table: "\n".join(rows)})
    assert cut in runner.refresh(**others, **{table: "\n".join(rows[:21])}).message


def test_a_key_does_not_cross_to_another_sources_person(runner):
    theirs = runner.write("a.csv", "person,name,height\n7,Ann Small,155")
    runner.refresh(FilesSource(kind="files", people=theirs), "shop_a")
    wears = "person,garment,size\n7,g1,24"
    for people in ({"people": "person,name,height\n007,Bea Large,180\n008,Cy Other,170"}, {}):
        runner.refresh(name="shop_b", garments=GARMENTS, wears=wears, accept_drop=True, **people)
        assert "Ann Small" not in runner.sql("SELECT name FROM wears JOIN people USING (body_id)")
        assert runner.sql(
            "SELECT (SELECT count(*) FROM wears) + (SELECT count(*) FROM catalogue_rejects)"
        ) == [1]


def test_every_run_counts_its_unknown_keys_and_says_when_they_are_most_of_a_table(runner):
    wears = "person,garment\nBea,g1\n" + "".join(f"Zelda{n},g1\n" for n in range(9))
    source = runner.files(people=PEOPLE + "Cleo,17.5,90\nDee,160,90", garments=GARMENTS, wears=wears)
    for _ in range(2):
        runner.refresh(source)
        tables = runner.rebuild()
        save_reject_counts(runner.home, tables["crawl_runs"])
    assert tables["catalogue_rejects"].num_rows == 10
    assert runner.sql("SELECT rejects FROM crawl_runs") == [10, 10]
    assert much_rejected(tables["catalogue_rejects"], runner.stored()["input_tables"]) == [
        "sources/ours: 9 of the 10 rows of wears.csv were rejected in whole or in part, "
        "most often because there is no such person."
    ]


def test_a_counted_reason_quotes_no_name_or_measurement():
    reasons = [
        ("Ava O'Neil", "'Ava O'Neil' is not a garment's height"),
        ("17.5", "height of 17.5 cm is too low"),
    ]
    rejects = REJECTS.from_rows([{"value": value, "reason": reason} for value, reason in reasons])
    for reason in reason_counts(rejects)["reason"].to_pylist():
        assert "height" in reason
        assert not any(trace in reason for trace in ("Ava", "Neil", "17"))
