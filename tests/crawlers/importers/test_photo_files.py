from crawlers.settings import Limits


def test_a_folder_gives_each_photo_once_and_rejects_the_rest(bench):
    for name in ("a.JPG", "trip/b.heic", "trip/copy.heic", "notes.txt", ".DS_Store", "._a.JPG"):
        bench.write(f"photos/{name}", name[-4:])
    bench.refresh(photos="photos")
    assert bench.sql("SELECT origin FROM photo_files ORDER BY 1") == [
        "a.JPG",
        "trip/b.heic",
        "trip/copy.heic",
    ]
    assert bench.sql("SELECT origin FROM catalogue_rejects") == ["notes.txt"]
    assert len(list(bench.home.photos.folder.glob("*/*"))) == 2


def test_a_table_says_what_each_photo_shows(bench):
    for name in "abc":
        bench.write(f"shoot/raw/{name}.jpg", name)
    rows = "path,person,garment,category,view,kind\nraw\\a.jpg,,d1,,Back,\nraw/b.jpg,Ada,,Skirts,,\n"
    rows += "shoot/raw/c.jpg,Ada,,,side,silhouette\nraw/lost.jpg,Ada\nraw/c.jpg,Bea,,,,shadow"
    bench.refresh(garments="garment,category\nd1,dress", photos=bench.write("shoot/photos.csv", rows))
    assert bench.sql(
        "SELECT name, category, view, kind FROM image_links LEFT JOIN people USING (body_id) ORDER BY 2"
    ) == [
        (None, "dress", "back", "photo"),
        ("Ada", "skirt", None, "photo"),
        ("Ada", None, "side", "silhouette"),
    ]
    assert bench.sql("SELECT value FROM catalogue_rejects ORDER BY 1") == ["raw/lost.jpg", "shadow"]


def test_a_photo_over_the_limit_is_rejected_unread(bench):
    bench.limits = Limits(photo_mb=1)
    bench.write("photos/small.jpg", "small")
    with (bench.home.root / "photos/huge.jpg").open("wb") as sparse:
        sparse.truncate(10**11)
    assert [(r.origin, r.reason) for r in bench.read(photos="photos").rejects] == [
        ("huge.jpg", "the file is over the limit of 1 MB")
    ]


def test_a_changed_file_is_stored_anew_and_a_lost_copy_is_restored(bench):
    bench.write("photos/a.jpg", "first")
    bench.read(photos="photos")
    bench.write("photos/a.jpg", "second")
    (photo,) = bench.read(photos="photos").photos
    bench.home.photos.delete(photo.sha256)
    bench.read(photos="photos")
    assert bench.home.photos.read(photo.sha256) == b"second"
