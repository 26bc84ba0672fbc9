from crawlers.settings import Limits


def test_a_folder_gives_each_photo_once_and_rejects_the_rest(runner):
    for name in ("a.JPG", "trip/b.heic", "trip/copy.heic", "notes.txt", ".DS_Store", "._a.JPG"):
        runner.write(f"photos/{name}", name[-4:])
    runner.refresh(photos="photos")
    assert runner.sql("SELECT origin FROM photo_files ORDER BY 1") == [
        "a.JPG",
        "trip/b.heic",
        "trip/copy.heic",
    ]
    assert runner.sql("SELECT origin FROM catalogue_rejects") == ["notes.txt"]
    assert len(list(runner.home.photos.folder.glob("*/*"))) == 2


def test_a_table_says_what_each_photo_shows(runner):
    for name in "abc":
        runner.write(f"shoot/raw/{name}.jpg", name)
    rows = "path,person,garment,category,view,kind\nraw\\a.jpg,,d1,,Back,\nraw/b.jpg,Ada,,Skirts,,\n"
    rows += "shoot/raw/c.jpg,Ada,,,side,silhouette\nraw/lost.jpg,Ada\nraw/c.jpg,Bea,,,,shadow"
    runner.refresh(garments="garment,category\nd1,dress", photos=runner.write("shoot/photos.csv", rows))
    assert runner.sql(
        "SELECT name, category, view, kind FROM image_links LEFT JOIN people USING (body_id) ORDER BY 2"
    ) == [
        (None, "dress", "back", "photo"),
        ("Ada", "skirt", None, "photo"),
        ("Ada", None, "side", "silhouette"),
    ]
    assert runner.sql("SELECT value FROM catalogue_rejects ORDER BY 1") == ["raw/lost.jpg", "shadow"]


def test_a_photo_over_the_limit_is_rejected_unread(runner):
    runner.limits = Limits(photo_mb=1)
    runner.write("photos/small.jpg", "small")
    with (runner.home.root / "photos/huge.jpg").open("wb") as sparse:
        sparse.truncate(10**11)
    assert [(r.origin, r.reason) for r in runner.read(photos="photos").rejects] == [
        ("huge.jpg", "the file is over the limit of 1 MB")
    ]


def test_a_changed_file_is_stored_anew_and_a_lost_copy_is_restored(runner):
    runner.write("photos/a.jpg", "first")
    runner.read(photos="photos")
    runner.write("photos/a.jpg", "second")
    (photo,) = runner.read(photos="photos").photos
    runner.home.photos.delete(photo.sha256)
    runner.read(photos="photos")
    assert runner.home.photos.read(photo.sha256) == b"second"
