import re
import shutil

import pytest
from PIL import Image

from assets.settings import load_settings
from orchestration.demo import Size, generate, serve, settings_text
from orchestration.demo.server import MARKER, ORIGIN, PUBLIC
from warehouse.errors import UserError


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in (folder / PUBLIC).rglob("*.*")}


def test_every_page_and_picture_says_that_it_is_synthetic(tiny_site):
    public = tiny_site[0] / PUBLIC
    pages, pictures = list(public.rglob("*.html")), list(public.rglob("*.jpg"))
    assert len(pages) > 15
    assert len(pictures) > 30
    assert all("Synthetic demo" in page.read_text() for page in pages)
    assert all(b"Synthetic" in Image.open(picture).info["comment"] for picture in pictures)


def test_every_link_and_picture_on_a_page_exists(tiny_site):
    public = tiny_site[0] / PUBLIC
    text = "".join(page.read_text() for page in public.rglob("*.[hx][tm]*l"))
    paths = set(re.findall(rf'(?:src="|href="|{ORIGIN})(/[^"<]*)', text))
    assert len(paths) > 50
    assert [path for path in paths if not (public / path.lstrip("/")).exists()] == []


def test_the_same_site_is_not_generated_again(tiny_site):
    folder, size, site = tiny_site
    written = (folder / MARKER).stat().st_mtime_ns
    assert generate(folder, size=size) == site
    assert (folder / MARKER).stat().st_mtime_ns == written


def test_a_killed_generation_is_not_served_and_the_next_gives_the_same_bytes(tiny_site, tmp_path):
    folder, size, _ = tiny_site
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    (tmp_path / MARKER).write_bytes(b"")
    shutil.rmtree(tmp_path / PUBLIC / "commons")
    (tmp_path / PUBLIC / "of-another-seed.html").touch()
    with pytest.raises(UserError, match="no demo site"), serve(tmp_path):
        pass
    generate(tmp_path, size=size)
    assert contents(tmp_path) == contents(folder)


def test_somebody_elses_folder_is_never_overwritten(tmp_path):
    (tmp_path / PUBLIC).mkdir()
    (tmp_path / PUBLIC / "index.html").write_text("mine")
    with pytest.raises(UserError, match="not a demo site"):
        generate(tmp_path, size=Size(2, 2, 1, 0, 0))
    assert (tmp_path / PUBLIC / "index.html").read_text() == "mine"


def test_the_settings_load_and_mark_every_source_synthetic(make_home):
    sources = load_settings(make_home(settings_text("http://127.0.0.1:1234"))).sources
    assert {source.kind: source.synthetic for source in sources.values()} == {
        "shop": True,
        "files": True,
        "celebrities": True,
    }
