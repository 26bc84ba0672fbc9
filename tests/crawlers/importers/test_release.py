import json
import threading
import tracemalloc
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from crawlers.settings import Limits, ReleaseSource

CHART = {"12": [{"dimension_name": "Bust", "value": "71-75cm"}, {"dimension_name": "Hip", "value": "1230cm"}]}
THAIS = {"height": "178.0", "bust": "86.5", "waist": "61.0", "hips": "92.5"}
FILES = {
    "dataset/humans/model.json": json.dumps({"Thais_1": THAIS}),
    "dataset/onepiece/meta_descriptions/README.md": "Not a dress",
    "dataset/onepiece/meta_descriptions/34-sleeve-dress-1#Navy_meta.txt": "V neck \nModel wears size 10\n",
    "dataset/onepiece/garment_measurement/34-sleeve-dress-1#Navy_meta.txt": json.dumps(
        f"\n var measurements = {json.dumps(CHART)};"
    ),
    "dataset/onepiece/model_measurement/34-sleeve-dress-1#Navy_meta.txt": json.dumps(
        {"Thais ": THAIS | {"model size": "10"}}
    ),
    "dataset/onepiece/meta_descriptions/blank_meta.txt": "",
    "dataset/onepiece/garment_measurement/blank_meta.txt": "{}",
    "dataset/tops/model_measurement/tee#Red_meta.txt": json.dumps({"Thais": THAIS | {"size": "S"}}),
    "dataset/tops/model_measurement/tee#Blue_meta.txt": "{cut short",
    "user_study_benchmark/AMT_response.txt": "# model, better, worse\nthai blank 34-sleeve-dress-1#Navy\n",
}


def release(path, **others):
    return ReleaseSource(kind="vibe-release", path=str(path), **others)


def zipped(runner, files=FILES):
    with zipfile.ZipFile(runner.home.root / "release.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(f"VIBE-main/{name}", text)
    return "release.zip"


@pytest.fixture
def url(runner):
    """The home's own folder, served on loopback."""
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=runner.home.root)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_real_release_comes_out_exactly(runner, data):
    assert runner.refresh(release(data / "vibe-release.zip")).status == "accepted"
    assert runner.sql("SELECT category, count(*) FROM garments GROUP BY 1 ORDER BY 1") == [
        ("dress", 1004),
        ("top", 1056),
    ]
    assert runner.sql("SELECT count(*), count(DISTINCT body_id) FROM wears") == [(6033, 69)]
    assert runner.sql("SELECT count(*), count(DISTINCT body_id) FROM judgements") == [(306, 14)]
    assert runner.sql("SELECT count(*) FROM garments ANTI JOIN wears USING (garment_id)") == [57]
    assert runner.sql("SELECT count(*) FROM garments ANTI JOIN garment_sizes USING (garment_id)") == [33]
    namesakes = runner.sql("SELECT name FROM people GROUP BY 1 HAVING count(*) > 1 ORDER BY 1")
    assert namesakes == ["Emma", "Maddy", "Monique", "Natalie", "Nathalie"]


def test_the_traps_of_the_release_are_read_rightly(runner):
    runner.refresh(release(zipped(runner)))
    assert runner.sql("SELECT source_key, name, colour, description FROM garments ORDER BY 1") == [
        ("34-sleeve-dress-1#Navy", "3/4 Sleeve Dress", "Navy", "V neck"),
        ("blank", "Blank", None, None),
        ("tee#Blue", "Tee", "Blue", None),
        ("tee#Red", "Tee", "Red", None),
    ]
    assert runner.sql("SELECT count(DISTINCT style_id) FROM garments") == [3]
    assert runner.sql("SELECT name, size FROM wears JOIN people USING (body_id) ORDER BY 2") == [
        ("Thais", "10"),
        ("Thais", "S"),
    ]
    assert runner.sql("SELECT name FROM judgements JOIN people USING (body_id)") == ["Thais"]
    assert runner.sql("SELECT dimension, min_cm, max_cm FROM garment_sizes") == [("bust", 71, 75)]
    assert runner.sql("SELECT value FROM catalogue_rejects ORDER BY 1") == ["1230cm", None]


def test_a_folder_and_a_url_read_as_the_zip_does(runner, url):
    for name, text in FILES.items():
        runner.write(f"unpacked/VIBE-main/{name}", text)
    expected = runner.read(release(zipped(runner)))
    assert runner.read(release("unpacked")) == expected
    assert runner.read(release(f"{url}/release.zip")) == expected


def test_linked_photos_are_downloaded_and_one_can_serve_two_colourways(runner, url):
    runner.write("front.jpg", b"front")
    links = {
        f"dataset/tops/img_url/tee#{colour}_imgsrc.txt": f"{url}/front.jpg\n{url}/lost.jpg"
        for colour in ("Red", "Blue")
    }
    source = release(f"{url}/{zipped(runner, FILES | links)}", images=True)
    runner.refresh(source)
    assert (
        runner.sql("SELECT origin, view FROM photo_files JOIN image_links USING (image_id)")
        == [(f"{url}/front.jpg", "front")] * 2
    )
    assert f"{url}/lost.jpg" in runner.sql("SELECT origin FROM catalogue_rejects")


def test_a_downloaded_release_is_not_kept_once_somebody_is_forgotten(runner, url):
    runner.refresh(release(zipped(runner)))
    runner.forget("Thais")
    runner.read(release(f"{url}/release.zip"))
    assert not any(map(zipfile.is_zipfile, runner.home.store.rglob("*")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Correct `sources.ours.path`"),
        (b"<html>", "not a complete zip archive"),
        ({"a.txt": ""}, "not the ViBE release"),
    ],
)
def test_a_wrong_path_fails_in_one_line(runner, content, message):
    if content:
        zipped(runner, content) if isinstance(content, dict) else runner.write("release.zip", content)
    look = runner.refresh(release("release.zip"))
    assert look.status == "failed"
    assert message in look.message


def test_an_archive_over_the_limit_is_refused_unread(runner):
    zipped(runner, FILES | {"dataset/tops/meta_descriptions/huge_meta.txt": "0" * 30_000_000})
    runner.read(release("release.zip"))
    runner.limits = Limits(archive_gb=0.02)
    tracemalloc.start()
    look = runner.refresh(release("release.zip"))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "unpacks to 30 MB, over the limit of 0.02 GB" in look.message
    assert peak < 5_000_000


def test_a_member_that_understates_its_size_is_refused(runner):
    path = runner.home.root / "release.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dataset/tops/meta_descriptions/tee_meta.txt", "0" * 1_000_000)
        archive.infolist()[0].file_size = 10
    assert "not a complete zip archive" in runner.refresh(release(path)).message


def test_an_archive_writes_nothing_where_its_names_point(runner):
    outside = runner.home.root / "outside.jpg"
    with zipfile.ZipFile(runner.home.root / "photos.zip", "w") as archive:
        for name in ("../../../../outside.jpg", str(outside), "inside.jpg"):
            archive.writestr(zipfile.ZipInfo(name), name)
    assert runner.refresh(photos="photos.zip").status == "accepted"
    assert not list(runner.home.root.rglob("*.jpg"))
