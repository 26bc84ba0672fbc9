import json
import re

import duckdb
import pytest
import trimesh
from PIL import Image

from orchestration.demo.server import PUBLIC
from tests.homes import asked, copy_home, dressform, environment, error_of, free_port, invoke
from tests.portraits import portrait
from warehouse.store.files import checksum

BODY = ["--height", "168", "--bust", "96", "--waist", "80", "--hips", "104"]


def answer(home, *arguments):
    result = invoke(home, *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_recommend_gives_the_macro_s_rows_in_any_usual_unit(demo_home):
    imperial = ["--height", "5'6\"", "--bust", "38in", "--waist", '31.5"', "--hips", "1,04 m"]
    found = answer(demo_home, "recommend", *imperial, "--category", "Tops", "--top", "7")
    expected = asked(
        demo_home, "SELECT garment_id, size FROM recommend(167.64, 96.52, 80.01, 104, 'top', top := 7)"
    )
    assert [(row["garment_id"], row["size"]) for row in found["recommendations"]] == expected
    assert (found["category"], len(found["suitable"]), found["synthetic"]) == ("top", 5, True)


def test_a_photo_gives_figures_with_their_uncertainty_and_leaves_no_trace(demo_home, tmp_path):
    def files():
        return {path: checksum(path) for path in demo_home.root.rglob("*") if path.is_file()}

    portrait().save(tmp_path / "me.jpg")
    before, arguments = (
        files(),
        ["recommend", "--photo", str(tmp_path / "me.jpg"), "--height", "168", "--waist", "78"],
    )
    body = answer(demo_home, *arguments)["body"]
    assert (body["waist_cm"], "waist_sd_cm" in body) == (78, False)
    assert abs(body["hips_cm"] - 104) < 2 * body["hips_sd_cm"]
    assert "±" in invoke(demo_home, *arguments, "--html", str(tmp_path / "me.html")).stdout
    assert "±" in (tmp_path / "me.html").read_text()
    assert files() == before


def test_a_shopper_with_no_tape_gets_sizes_in_her_own_units_and_is_told_what_would_help(demo_home):
    printed = invoke(demo_home, "recommend", "--height", "5ft 6", "--weight", "150lb", "--bra", "34D").stdout
    heading, *lines = printed.splitlines()
    assert re.match(r"Dresses for height 5 ft 6, bust [\d.]+ ± [\d.]+, waist .* in ", heading)
    assert any(line.endswith("would help most.") for line in lines)
    assert re.search(r" 1\d( or 1\d)? +\d\d% ", printed)


def test_on_a_phone_the_first_garment_is_on_the_first_screen(demo_home, phone, tmp_path):
    arguments = [
        "--height",
        "168",
        "--usual-size",
        "UK 12",
        "--top",
        "3",
        "--html",
        str(tmp_path / "me.html"),
    ]
    assert invoke(demo_home, "recommend", *arguments).exit_code == 0
    phone.goto((tmp_path / "me.html").as_uri())
    assert phone.locator(".garments li").first.bounding_box()["y"] < 400
    assert phone.evaluate("document.documentElement.scrollWidth") == phone.viewport_size["width"]


def test_crawled_text_stays_text_in_the_page(demo_home, tmp_path):
    home = copy_home(demo_home, tmp_path)
    with duckdb.connect(home.warehouse) as connection:
        connection.execute(
            "UPDATE garments SET name = '<img src=x>', url = 'javascript:1';"
            "UPDATE sources SET synthetic = false"
        )
    assert (
        invoke(home, "recommend", *BODY, "--top", "1", "--html", str(tmp_path / "page.html")).exit_code == 0
    )
    page = (tmp_path / "page.html").read_text()
    assert "&lt;img src=x&gt;" in page
    assert "javascript:" not in page


def test_styles_and_shapes_answer_the_two_questions(demo_home, demo_site):
    star = next(
        star for star in demo_site.adults if star.outfits and star.outfits[0].look == star.person.build
    )
    body = [f"{flag}={cm}" for flag, cm in zip(BODY[::2], star.person.measurements, strict=True)]
    styles = answer(demo_home, "styles", *body, "--category", "dress", "--top", "3")
    looks = {outfit.path[:-4]: outfit.look for each in demo_site.adults for outfit in each.outfits}
    assert [look for row in styles for path, look in looks.items() if path in row["origin"]] == [
        star.person.build
    ] * 3
    shapes = answer(demo_home, "shapes", str(demo_home.root / "site" / PUBLIC / star.outfits[0].path[1:]))
    assert (shapes[0]["category"], shapes[0]["shape_type"]) == ("dress", styles[0]["shape_type"])


def test_a_body_is_exported_by_name(demo_home, demo_site, tmp_path):
    model = demo_site.models[0]
    assert invoke(demo_home, "export-body", model.name.lower(), str(tmp_path / "her.ply")).exit_code == 0
    assert 100 * trimesh.load_mesh(tmp_path / "her.ply").extents[1] == pytest.approx(model.height, abs=3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["recommend", *BODY, "--bust", "38"],
            "--bust: bust of 38 cm is not between 60 and 200 cm; for inches, write 38in",
        ),
        (["recommend", *BODY[:2]], "Add any of --weight, --bra, --usual-size"),
        (["recommend", *BODY[:2], "--usual-size", "8"], "such as US 8"),
        (["recommend", *BODY, "--category", "hats"], "Unknown category 'hats'"),
        (["recommend", *BODY, "--category", "skirt"], "This warehouse has: dress, top"),
        (["recommend", "--photo", "blank.png"], "Give --height too"),
        (["recommend", "--photo", "gone.jpg", *BODY[:2]], "There is no file gone.jpg"),
        (["recommend", "--photo", "notes.txt", *BODY[:2]], "not a photo"),
        (["recommend", "--photo", "blank.png", *BODY[:2]], "No person was found"),
        (["styles", *BODY, "--bra", "big"], "not a bra size"),
        (["shapes", "blank.png"], "can be made out"),
        (["export-body", "Nobody", "her.obj"], "Nobody has the name"),
    ],
)
def test_a_usual_mistake_gets_one_clear_line(demo_home, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (200, 300), "grey").save("blank.png")
    (tmp_path / "notes.txt").write_text("notes")
    assert message in error_of(invoke(demo_home, *arguments))


def test_with_no_warehouse_it_says_to_run_first(make_home):
    assert "Run `dressform run` first" in error_of(invoke(make_home(), "recommend", *BODY))


@pytest.mark.parametrize("cache", ["XDG_CACHE_HOME", "HF_HUB_CACHE"])
def test_a_first_download_with_no_network_is_one_clear_line(demo_home, tmp_path, cache):
    portrait().save(tmp_path / "me.jpg")
    nowhere = f"http://127.0.0.1:{free_port()}"
    offline = environment(**{cache: tmp_path}, PIP_NO_INDEX=1, HF_ENDPOINT=nowhere, HF_HUB_OFFLINE=1)
    run = dressform(demo_home, "shapes", tmp_path / "me.jpg", env=offline)
    (line,) = run.stderr.splitlines()
    assert line.startswith("Error: Cannot download")
