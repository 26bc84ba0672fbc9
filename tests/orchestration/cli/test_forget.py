import hashlib
import io

import duckdb
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from assets.sources.catalogue import stored_records
from crawlers.settings import Limits
from orchestration.cli import main
from orchestration.execute import execute
from tests.homes import asked, copy_home, dressform
from tests.little_shop import NECKS, dress_the_models, write_shop
from tests.traces import files_holding
from warehouse.privacy.plan import plan_erasure

PEOPLE = "person,height,bust,waist,hips\nZelda Quill,170,96,80,104\nBea,160,84,64,91\nCleo,150,90,70,99\n"


def jpeg(seed, quality):
    """A smooth pattern, which survives being compressed again."""
    cells = np.random.default_rng(seed).integers(0, 256, (12, 8, 3), dtype=np.uint8)
    Image.fromarray(cells).resize((256, 384)).save(content := io.BytesIO(), "JPEG", quality=quality)
    return content.getvalue()


def count(home, table):
    with home.connect() as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def checksums(home):
    return {
        path: hashlib.sha256(path.read_bytes()).digest() for path in home.store.rglob("*") if path.is_file()
    }


def test_after_forget_no_file_in_the_store_holds_her_name_or_her_photos(little_home):
    home = little_home
    photos = {"hers.jpg": jpeg(0, 95), "copy.jpg": jpeg(0, 60), "other.jpg": jpeg(1, 95)}
    for name, content in photos.items():
        (home.root / name).write_bytes(content)
    (home.root / "people.csv").write_text(PEOPLE)
    (home.root / "photos.csv").write_text("path,person\nhers.jpg,Zelda Quill\ncopy.jpg,\nother.jpg,Bea\n")
    with home.settings_file.open("a") as settings:
        settings.write("people = 'people.csv'\nphotos = 'photos.csv'\n")
    assert execute(home).errors == []
    with duckdb.connect(home.warehouse.resolve()) as analyst:
        analyst.execute("CREATE TABLE my_work AS FROM bodies")
    traces = ["Zelda", *(hashlib.sha256(photos[name]).hexdigest() for name in ("hers.jpg", "copy.jpg"))]
    assert all(files_holding(home.store, trace) for trace in traces)

    (home.root / "requests.txt").write_text("\ufeffours/Cleo\r\n\r\n")
    arguments = ["forget", "zelda quill", "--from", str(home.root / "requests.txt"), "--home", str(home.root)]
    before = checksums(home)

    dry = CliRunner().invoke(main, [*arguments, "--dry-run"])

    assert "ours: people 2, photos 2" in dry.output
    assert checksums(home) == before

    result = CliRunner().invoke(main, arguments)

    assert result.output.count("catalogue: done") == 1
    assert result.exit_code == 0, result.output
    assert f"{home.root / 'people.csv'}, rows 2, 4" in result.output
    assert (home.root / "people.csv").read_text() == PEOPLE
    assert [files_holding(home.store, trace) for trace in traces] == [[], [], []]
    assert (count(home, "bodies"), count(home, "images")) == (1, 1)
    (edited,) = home.root.glob("edited-releases/*")
    assert str(edited) in result.output


def test_the_next_run_finishes_a_forget_that_was_cut_short_after_its_tombstone(little_home):
    home = little_home
    (home.root / "people.csv").write_text(PEOPLE)
    with home.settings_file.open("a") as settings:
        settings.write("[sources.others]\nkind = 'files'\npeople = 'people.csv'\n")
    assert execute(home, select="*people").errors == []
    plan_erasure(home, stored_records(home, {}, Limits()), ["Zelda Quill"]).tombstones.advance("recorded")
    assert execute(home, select="sources/ours*").errors == []
    assert count(home, "bodies") == 2
    assert files_holding(home.store, "Zelda") == []


@pytest.mark.soak
def test_a_model_and_a_celebrity_are_forgotten_from_the_demo_and_stay_so(demo_home, demo_site, tmp_path):
    home = copy_home(demo_home, tmp_path)
    names = [demo_site.models[0].name, demo_site.adults[0].person.name]
    before = count(home, "bodies")
    for name in names:
        assert files_holding(home.store, name)
        assert dressform(home, "forget", name).returncode == 0
    assert dressform(home, "run").returncode == 0
    assert count(home, "bodies") == before - 2
    assert [files_holding(home.store, name) for name in names] == [[], []]


@pytest.mark.soak
def test_a_model_that_was_trained_on_her_is_not_kept_when_the_new_one_fails_its_check(make_home):
    home, status = make_home(), "SELECT status FROM served_models WHERE category = 'dress'"
    write_shop(home)
    assert execute(home).errors == []
    dress_the_models(home, [NECKS[at // 3 % 3] for at in range(45)])
    assert execute(home).errors == []
    assert asked(home, status) == [("kept",)]
    assert CliRunner().invoke(main, ["forget", "square4", "--home", str(home.root)]).exit_code == 0
    assert asked(home, status) == [("weak",)]
    assert len(list(home.store.glob("releases/*/"))) == 1
