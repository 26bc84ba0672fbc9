import pytest

from assets.sources.input_files import mentions
from tests.traces import files_holding
from warehouse.errors import UserError
from warehouse.records import Garment, Person, Photo, Reject, Snapshot, Wear, model_key


def model(name, height, hips=90):
    return Person(model_key(name, height, hips), name, height, hips_cm=hips)


def shop(runner, *people):
    """A crawl in which everyone wears one dress, and has a photo in it."""
    dress = Garment(
        "a", "dress", name="Emma Dress", description="Soft. Ljubenka loves it.", content_hash="page"
    )
    photos = [
        Photo(f"/{n}.jpg", runner.home.photos.put(p.key.encode()), p.key, "a") for n, p in enumerate(people)
    ]
    rejects = [Reject("/a", "waist", f"{p.name} is 6", "too small", p.key) for p in people]
    return Snapshot(
        list(people), [dress], wears=[Wear(p.key, "a") for p in people], photos=photos, rejects=rejects
    )


def test_she_is_erased_and_no_later_crawl_brings_her_back(runner):
    runner.crawled(0, shop(runner, model("Ljubenka", 180), model("Ada", 170)))
    runner.forget("ljubenka")
    assert files_holding(runner.home.store, "Ljubenka") == []
    respelt = model("LJUBENKA ", 181, 93)
    assert (
        runner.crawled(1, shop(runner, model("Ljubenka", 180), respelt, model("Ada", 170))).status
        == "accepted"
    )
    assert runner.sql(
        "SELECT name FROM people JOIN wears USING (body_id) JOIN image_links USING (body_id)"
    ) == ["Ada"]
    assert runner.sql("SELECT description FROM garment_history") == ["Soft. [removed] loves it."]
    assert files_holding(runner.home.store, "Ljubenka") == []


def test_an_ambiguous_name_lists_its_matches_and_an_id_spares_the_namesake(runner):
    both = (model("Emma", 174, 91), model("Emma", 175, 99))
    runner.crawled(0, shop(runner, *both))
    first, second = runner.sql("SELECT body_id FROM people ORDER BY height_cm")
    with pytest.raises(UserError, match="2 people have that name") as refusal:
        runner.forget("Emma")
    assert first in str(refusal.value)
    assert second in str(refusal.value)
    assert not runner.context("shop").tombstones
    runner.forget(first)
    runner.crawled(1, shop(runner, *both))
    assert runner.sql("SELECT body_id, garments.name FROM wears JOIN garments USING (garment_id)") == [
        (second, "Emma Dress")
    ]


def test_an_unknown_name_erases_nothing_and_a_forgotten_one_is_no_error(runner):
    runner.refresh(people="person,height\nAva Stone,170\nBea,160")
    with pytest.raises(UserError, match="Did you mean 'Ava Stone'"):
        runner.forget("Ava")
    assert runner.forget("Ava Stone")[0] is not None
    assert runner.forget("Ava Stone")[0] is None


def test_a_full_name_is_kept_out_of_every_source_and_every_field(runner):
    runner.crawled(0, Snapshot([Person("zoe-adler", "Zoë Adler", 170), Person("bea", "Bea")]), name="stars")
    runner.forget("Zoe Adler")
    runner.write("photos/Zoe_Adler_2019.jpg", "her photo")
    runner.refresh(
        people="person,name,height\n7,Zoë Adler,150\n8,Zoe,170",
        garments="garment,category,name,url\nzoe-adler-gown,dress,The Zoe Adler Gown,/zoe-adler\nb,dress,B,",
        wears="person,garment\n7,b\n8,zoe-adler-gown",
        judgements="person,better,worse,judge\n8,b,zoe-adler-gown,Zoe Adler",
        photos="photos",
    )
    assert runner.sql(
        "SELECT people.name AS person, garments.name FROM wears JOIN people USING (body_id) JOIN garments USING (garment_id)"
    ) == [("Zoe", "The [removed] Gown")]
    assert files_holding(runner.home.store, "Adler") == files_holding(runner.home.store, "her photo") == []


def test_someone_whom_only_a_removed_source_knew_is_still_found(runner):
    runner.refresh(people="person,height\nAva Stone,170\nBea,160")
    runner.refresh(people="person,height\nBea,160")
    del runner.sources["ours"]
    runner.forget("Ava Stone")
    assert files_holding(runner.home.store, "Ava Stone") == []


def test_her_going_does_not_trip_the_guard_and_her_files_are_only_reported(runner):
    for number in range(12):
        runner.write(f"p/{number}.jpg", f"photo {number}")
    rows = "path,person\n" + "".join(f"p/{n}.jpg,{'Ava' if n else 'Bea'}\n" for n in range(12))
    source = runner.files(people="person,height\nBea,160\nAva,170", photos=rows)
    runner.refresh(source)
    _, photos = runner.forget("Ava")
    lines = list(mentions(runner.home, runner.sources, photos, runner.limits))
    assert lines[0] == f"{runner.home.root / 'people.csv'}, row 3"
    assert len(lines) == 2 + 11
    assert (runner.home.root / "photos.csv").read_text() == rows
    assert runner.refresh(source).status == "accepted"
    assert runner.sql("SELECT origin FROM photo_files") == ["p/0.jpg"]
    assert len(list(runner.home.photos.folder.glob("*/*"))) == 1
