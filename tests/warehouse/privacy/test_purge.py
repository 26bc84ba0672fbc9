import json

import pytest

from assets.sources.input_files import mentions, people_listed_in
from crawlers.settings import FilesSource
from tests.traces import files_holding
from warehouse.errors import UserError
from warehouse.history.tables import RECORD_TABLES
from warehouse.privacy.marks import Marks
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Garment, Person, Photo, Purchase, Reject, Snapshot, Wear, model_key
from warehouse.registry import registry
from warehouse.tables.bodies import BODIES
from warehouse.tables.recommender import SERVED_MODELS

BODY = "height,bust,waist,hips"
NAMES = "SELECT name FROM people ORDER BY 1"


def model(name, height, hips=90):
    return Person(model_key(name, height, hips), name, height, hips_cm=hips)


def shop(runner, *people, description="Soft. Ljubenka loves it. Lined."):
    """A crawl in which everyone wears one dress, and has a photo in it."""
    dress = Garment("a", "dress", name="Emma Dress", description=description, content_hash="page")
    put = runner.home.photos.put
    photos = [Photo(f"/{n}.jpg", put(p.key.encode()), p.key, "a") for n, p in enumerate(people)]
    rejects = [Reject("/a", "waist", f"{p.name} is 6", "too small", p.key) for p in people]
    return Snapshot(
        list(people), [dress], wears=[Wear(p.key, "a") for p in people], photos=photos, rejects=rejects
    )


def files(runner, name, **tables):
    """Read some CSV texts as a source of this name."""
    paths = {table: runner.write(f"{name}/{table}.csv", text) for table, text in tables.items()}
    return runner.refresh(FilesSource(kind="files", **paths), name)


def test_she_is_erased_and_no_later_crawl_brings_her_back(runner):
    runner.crawled(0, shop(runner, model("Ljubenka", 180), model("Ada", 170)))
    runner.forget("ljubenka")
    assert files_holding(runner.home.store, "Ljubenka") == []
    again = shop(runner, model("Ljubenka", 180), model("LJUBENKA ", 181, 93), model("Ada", 170))
    assert runner.crawled(1, again).status == "accepted"
    assert runner.sql(
        "SELECT name FROM people JOIN wears USING (body_id) JOIN image_links USING (body_id)"
    ) == ["Ada"]
    assert runner.sql("SELECT description FROM garment_history") == ["Soft. Lined."]
    assert files_holding(runner.home.store, "Ljubenka") == []


def test_an_ambiguous_name_lists_its_matches_and_an_id_spares_the_namesake(runner):
    both = (model("Emma", 174, 91), model("Emma", 175, 97))
    runner.crawled(0, shop(runner, *both))
    first, second = runner.sql("SELECT body_id FROM people ORDER BY height_cm")
    with pytest.raises(
        UserError, match=f"(?s)2 people have the name.*{min(first, second)}.*{max(first, second)}"
    ):
        runner.forget("Emma")
    assert not Tombstones.of(runner.home)
    assert [each.id for each in runner.forget(first).namesakes] == [second]
    runner.crawled(1, shop(runner, *both))
    worn = runner.sql("SELECT body_id, garments.name FROM wears JOIN garments USING (garment_id)")
    assert worn == [(second, "Emma Dress")]


def test_a_list_to_forget_may_have_a_heading_but_only_one_column(runner):
    path = runner.home.root / runner.write(
        "list.csv", "Customer ID\r\nZoë Adler \r\n\r\n007\r\n".encode("utf-16")
    )
    assert people_listed_in(path, runner.limits) == ["Zoë Adler", "007"]
    path.write_text("Bea\nAdler, Zoe\n")
    with pytest.raises(UserError, match=r"Row 2 .* has 2 cells"):
        people_listed_in(path, runner.limits)


def test_one_unknown_name_stops_a_whole_list_and_a_forgotten_one_is_no_error(runner):
    runner.refresh(people="person,height\nAva Stone,170\nBea,160\nCleo,150")
    with pytest.raises(UserError, match="Did you mean 'Ava Stone'"):
        runner.forget("Bea", "Ava")
    assert len(runner.sql(NAMES)) == 3
    runner.forget("Ava Stone", "ours/Bea")
    assert runner.sql(NAMES) == ["Cleo"]
    assert runner.forget("Ava Stone", "ours/Bea").already_forgotten == ["Ava Stone", "ours/Bea"]


@pytest.mark.parametrize("name", ["Ava Stone", "Ava"])
@pytest.mark.parametrize("by", ["name", "id"])
def test_one_woman_in_two_files_goes_from_both(runner, name, by):
    files(runner, "one", people=f"person,name,{BODY}\n1,{name},170,96,80,104\n2,Bea,160,84,64,91")
    files(runner, "two", people=f"person,name,{BODY}\n2,{name},170,96,80,104\n1,Cleo,150,84,64,91")
    (body_id,) = runner.sql(f"SELECT body_id FROM people WHERE source = 'one' AND name = '{name}'")
    assert len(runner.forget(name if by == "name" else body_id).subjects) == 2
    assert runner.sql(NAMES) == ["Bea", "Cleo"]


@pytest.mark.parametrize("row", ["Mirela,170,96,80,104", "Mirela,170,,,", "7,170,,,"])
def test_she_stays_out_when_her_file_is_added_under_a_new_name(runner, row):
    key = row.partition(",")[0]
    tables = {
        "people": f"person,{BODY}\n{row}\nBea,160,84,64,91",
        "garments": "garment,category\na,dress",
        "wears": f"person,garment\n{key},a\nBea,a",
    }
    files(runner, "old", **tables)
    runner.forget(key)
    files(runner, "new", **tables)
    assert set(runner.sql("SELECT source_key FROM body_aliases")) == {"Bea"}
    assert runner.sql(f"SELECT count(*) FROM catalogue_rejects WHERE value = '{key}'") == [0]


@pytest.mark.parametrize(
    ("hers", "later", "is_stranger"),
    [
        ("7,Ava Stone,170,96,80,104", "7,Cleo Marsh,171,93,78,101", True),
        ("7,,170,96,80,104", "7,,158,96,80,104", True),
        ("Emma,,170,96,80,104", "Emma,,169,80,60,86", True),
        ("Ava Stone,,170,96,80,104", "Ava Stone,,155,80,60,86", True),
        ("7,Ava Stone,170,96,80,104", "7,Ava Marsh,171,102,87,110", False),
        ("7,Ava Stone,170,96,80,104", "7,,,100,,", False),
    ],
)
def test_a_stranger_who_is_later_given_her_key_stays_but_she_does_not(runner, hers, later, is_stranger):
    header = f"person,name,{BODY}\nb,Bea,160,84,64,91\n"
    runner.refresh(people=header + hers)
    runner.forget(hers.partition(",")[0])
    for _ in range(2):
        runner.refresh(people=header + later)
        assert runner.sql("SELECT count(*) FROM people") == [1 + is_stranger]


@pytest.mark.parametrize("key", ["7", "Emma", "Ava Stone"])
def test_a_stranger_with_her_key_in_another_source_stays(runner, key):
    stranger = {"people": f"person,{BODY}\n{key},158,80,60,86"}
    files(runner, "hers", people=f"person,{BODY}\n{key},170,96,80,104")
    files(runner, "before", **stranger)
    runner.forget(f"hers/{key}")
    files(runner, "before", **stranger)
    files(runner, "after", **stranger)
    assert runner.sql("SELECT source FROM body_aliases ORDER BY 1") == ["after", "before"]


def test_a_model_of_her_first_name_and_height_in_another_shop_stays(runner):
    emma = Person(model_key("Emma", 175), "Emma", 175)
    runner.crawled(0, Snapshot([emma], [Garment("a", "dress")], wears=[Wear(emma.key, "a")]))
    runner.forget("Emma")
    runner.crawled(0, Snapshot([emma], [Garment("b", "dress")], wears=[Wear(emma.key, "b")]), name="other")
    assert runner.sql("SELECT source FROM people") == ["other"]


def test_a_judge_and_somebody_named_only_in_wears_are_forgotten(runner):
    source = runner.files(
        people="person,height\n7,170",
        garments="garment,category\na,dress\nb,dress",
        wears="person,garment\nMirela,a\n7,a",
        judgements="person,better,worse,judge\n7,a,b,Ottilie Vance\n7,b,a,7\n7,a,a,Ottilie Vance\n7,a,z,Ottilie Vance",
    )
    runner.refresh(source)
    assert runner.sql("SELECT count(*) FROM catalogue_rejects WHERE value = 'Mirela'") == [1]
    runner.forget("Mirela", "Ottilie Vance")
    for _ in range(2):
        assert runner.sql("SELECT judge FROM judgements") == ["7"]
        assert files_holding(runner.home.store, "Mirela") == files_holding(runner.home.store, "Ottilie") == []
        assert runner.refresh(source).status == "accepted"
    with pytest.raises(UserError, match="a judge"):
        runner.forget("7")


def test_a_customer_is_forgotten_by_her_key_and_no_other_customer_goes(runner):
    def orders(garment):
        people = [Person(key, "Ava Stone", 170) for key in ("c1", "c2")]
        bought = [Purchase(key, garment) for key in ("c1", "c2", "c3")]
        return Snapshot(people, [Garment(garment, "dress")], purchases=bought, authoritative=True)

    kept = "SELECT source, source_key FROM purchases JOIN body_aliases USING (source, body_id) ORDER BY ALL"
    runner.crawled(0, orders("a"))
    runner.forget("c1", "c3")
    assert runner.crawled(1, orders("a")).status == "accepted"
    runner.crawled(1, orders("a"), name="renamed")
    runner.crawled(1, orders("b"), name="unrelated")
    assert runner.sql(kept) == [
        ("renamed", "c2"),
        ("shop", "c2"),
        *(("unrelated", f"c{n}") for n in (1, 2, 3)),
    ]


@pytest.mark.parametrize("name", ["Summer", "Ivy Rose"])
def test_a_name_that_is_also_a_word_goes_only_from_the_notes_about_her(runner, name):
    slug = name.lower().replace(" ", "-")
    garment = Garment(
        f"/p/{slug}-dress", "dress", name=f"{name} Dress", brand=f"{name} & Co", colour=name, url=f"/p/{slug}-dress",
        description=f"Our {name} print is back. Modelled by {name}. {name} is 180 cm tall. {name} wears well.",
    )  # fmt: skip
    her = model(name, 180)
    photo = Photo(f"/{slug}-dress.jpg", runner.home.photos.put(b"flat"), garment=garment.key)
    crawl = Snapshot([her], [garment], wears=[Wear(her.key, garment.key)], photos=[photo])
    crawl.rejects.append(Reject("/p/hat", "category", f"{name} Hat", "it is not a garment"))
    runner.crawled(0, crawl)
    unchanged = "SELECT garments.* EXCLUDE (description, last_seen), origin FROM garments, photo_files"
    before = runner.sql(unchanged)
    runner.forget(name)
    for week in (1, 2):
        assert runner.sql(unchanged) == before
        assert runner.sql("SELECT description FROM garment_history") == [
            f"Our {name} print is back. {name} wears well."
        ]
        assert runner.sql("SELECT value FROM catalogue_rejects") == [f"{name} Hat"]
        runner.crawled(week, crawl)


def test_a_full_name_is_kept_out_of_every_source(runner):
    runner.crawled(0, Snapshot([Person("zoe-adler", "Zoë Adler", 170), Person("bea", "Bea")]), name="stars")
    runner.forget("Zoe Adler")
    runner.write("photos/zoe_adler_2019.jpg", "her photo")
    runner.refresh(
        people="person,name,height\n7,Zoë Adler,171\n8,Zoe,170",
        garments="garment,category,description\na,dress,Silk. A favourite of Zoe Adler.\nb,dress,",
        wears="person,garment\n7,b\n8,a",
        judgements="person,better,worse,judge\n8,b,a,Zoe Adler",
        photos="photos",
    )
    worn = "SELECT people.name, description FROM wears JOIN people USING (body_id) JOIN garments USING (garment_id)"
    assert runner.sql(worn) == [("Zoe", "Silk.")]
    assert files_holding(runner.home.store, "Adler") == files_holding(runner.home.store, "her photo") == []


@pytest.mark.parametrize("erase_them", [False, True])
def test_catalogue_photos_from_her_pages_are_listed_and_can_be_erased(runner, erase_them):
    crawl = shop(runner, model("Ljubenka", 180))
    crawl.garments.append(Garment("b", "dress"))
    crawl.photos += [Photo(f"/{key}.jpg", runner.home.photos.put(key.encode()), garment=key) for key in "ab"]
    runner.crawled(0, crawl)
    listed = runner.forget("Ljubenka", catalogue_photos=erase_them).possible_photos
    assert listed["origin"].to_pylist() == ([] if erase_them else ["/a.jpg"])
    if not erase_them:
        runner.forget(*listed["image_id"].to_pylist())
    assert runner.crawled(1, crawl).status == "accepted"
    assert runner.sql("SELECT origin FROM photo_files") == ["/b.jpg"]
    assert len(list(runner.home.photos.folder.glob("*/*"))) == 1


def test_someone_whom_only_a_removed_source_knew_is_still_found(runner):
    runner.refresh(people="person,height\nAva Stone,170\nBea,160")
    runner.refresh(people="person,height\nBea,160")
    del runner.sources["ours"]
    runner.forget("Ava Stone")
    assert files_holding(runner.home.store, "Ava Stone") == []


def test_her_going_does_not_trip_the_guard_and_her_files_are_only_reported(runner):
    for number in range(12):
        runner.write(f"p/{number}.jpg", f"photo {number}")
    rows = "path,person\n" + "".join(f"p/{n}.jpg,{'Rose' if n else 'Bea'}\n" for n in range(12))
    garments = "garment,category,colour\na,dress,Rose"
    source = runner.files(people="person,height\nBea,160\nRose,170", photos=rows, garments=garments)
    runner.refresh(source)
    plan = runner.forget("Rose")
    lines = list(mentions(runner.home, runner.sources, plan.tombstones, plan.photos, runner.limits))
    assert lines[0] == f"{runner.home.root / 'people.csv'}, row 3"
    assert len(lines) == 2 + 11
    assert (runner.home.root / "photos.csv").read_text() == rows
    assert runner.refresh(source).status == "accepted"
    assert runner.sql("SELECT origin FROM photo_files") == ["p/0.jpg"]
    assert len(list(runner.home.photos.folder.glob("*/*"))) == 1


@pytest.mark.parametrize("people", [2, 20])
def test_the_guard_still_refuses_a_people_file_with_only_its_header(runner, people):
    runner.refresh(people="person,height\n" + "".join(f"p{n},170\n" for n in range(people)))
    runner.forget("p0")
    assert f"people fell from {people - 1} to 0" in runner.refresh(people="person,height\n").message
    assert runner.sql("SELECT count(*) FROM people") == [people - 1]


def test_no_stage_keeps_her_row_or_a_model_that_was_trained_on_her(runner):
    runner.refresh(people="person,height\nAva,170\nBea,160")
    ids = runner.sql("SELECT body_id FROM people ORDER BY name")
    made = {
        BODIES: BODIES.from_rows([{"body_id": each} for each in ids]),
        SERVED_MODELS: SERVED_MODELS.from_rows([{"category": "dress"}]),
    }
    runner.home.results.commit("training", "fingerprint", {}, made, {"sheet.jpg": b"her photo"}, {})
    runner.forget("Ava")
    assert runner.home.results.read(BODIES)["body_id"].to_pylist() == ids[1:]
    assert runner.home.results.read(SERVED_MODELS).num_rows == 0
    assert files_holding(runner.home.store, "her photo") == []


def test_tombstones_of_format_1_are_still_obeyed(runner):
    marks = Marks()
    marks.add([("key", "ours", "7"), ("name", "zeldaquill"), ("full name", "zeldaquill")])
    marks.add([("name", "emma"), ("model", "shop", "emma"), ("model", "shop", "emma", "175")])
    runner.write(
        "store/tombstones.json", json.dumps(marks.model_dump(mode="json") | {"name_lengths": [4, 10]})
    )
    runner.refresh(people="person,name,height\n7,,170\n8,Zelda Quill,160\n9,Bea,160")
    runner.crawled(0, shop(runner, model("Emma", 176), model("Ada", 170)))
    assert runner.sql(NAMES) == ["Ada", "Bea"]


def test_a_tombstone_holds_nothing_but_hashes(runner):
    runner.refresh(people=f"person,{BODY}\nAva Stone,170,96,80,104")
    runner.forget("Ava Stone")
    stored = json.loads(Tombstones.of(runner.home).path.read_bytes())
    assert stored.keys() == {"salt", "marks", "progress"}
    assert {len(bytes.fromhex(mark)) for mark in stored["marks"]} == {16}


# Text that says nothing of who a person is, or that is deleted with her row.
IMPERSONAL = {
    "people": "key name cup stated_shape usual_size",
    "garments": "key category style name brand colour currency url page content_hash audience",
    "sizes": "garment size dimension basis row sku length",
    "wears": "garment size row content_hash",
    "photos": "garment category view kind licence author",
    "judgements": "form better worse garment item answer row",
    "rejects": "field",
    "purchases": "garment sku size fit return_reason row",
    "input_tables": "label",
}


def test_every_stored_text_column_says_how_it_holds_a_person_or_is_known_not_to():
    for table in RECORD_TABLES:
        undeclared = {each.name for each in table.columns if each.type == "VARCHAR" and not each.person}
        assert undeclared <= set(IMPERSONAL.get(table.name, "").split()), table.name


def test_every_table_with_a_body_id_is_personal():
    with_ids = [table for table in registry().values() if any(each.person for each in table.columns)]
    assert len(with_ids) > 10
    assert [table.name for table in with_ids if not table.personal] == []
