"""Every home that a released Dressform wrote opens, whole, in this one."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from orchestration.execute import execute
from tests.homes import asked, error_of, invoke
from warehouse.home import Home
from warehouse.store.migrations import STORE_FORMAT, stored_format

# What cannot be made again, by the columns that say it.
DURABLE = {
    "garments": "garment_id source_key name price first_seen active",
    "garment_history": "garment_id price valid_from valid_to",
    "bodies": "body_id name height_cm bust_cm waist_cm hips_cm",
    "wears": "body_id garment_id size first_seen",
    "judgements": "form body_id better_id worse_id",
    "images": "image_id origin sha256",
}
DURABLE_SINCE_FORMAT_2 = {
    "purchases": "purchase_id body_id garment_id size date fit rating returned return_reason",
    "people": "body_id age is_customer",
}
LOGS = {"crawl_runs": "source started_at pages", "evaluation": "model_version method metric run value"}


@pytest.fixture(
    params=sorted(Path(__file__).with_name("stored_homes").glob("*.tar.xz")), ids=lambda path: path.name
)
def home(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path, filter="data")
    return Home((tmp_path / "home").resolve())


def test_there_is_a_stored_home_for_every_format():
    stored = {path.name for path in Path(__file__).with_name("stored_homes").glob("*.tar.xz")}
    assert stored == {f"format-{number}.tar.xz" for number in range(1, STORE_FORMAT + 1)}


def published(home, tables):
    read = {
        name: pq.read_table(home.tables / f"{name}.parquet").select(tables[name].split()) for name in tables
    }
    return {name: {tuple(row.values()) for row in table.to_pylist()} for name, table in read.items()}


def test_its_warehouse_recommends_before_any_run(home):
    body = ["--height", "170", "--bust", "116", "--waist", "102", "--hips", "124"]
    answer = json.loads(invoke(home, "recommend", *body, "--top", "3", "--json").stdout)
    assert [garment["size"] for garment in answer["recommendations"]] == ["20"] * 3


def test_a_release_of_format_1_says_to_run_first_for_what_it_cannot_answer(tmp_path):
    shutil.unpack_archive(
        Path(__file__).with_name("stored_homes") / "format-1.tar.xz", tmp_path, filter="data"
    )
    for command in ("recommend", "styles"):
        refused = invoke(Home(tmp_path / "home"), command, "--height", "170", "--weight", "70")
        assert error_of(refused).endswith("Run `dressform run` first.")


def test_a_run_keeps_its_history_ids_photos_merges_and_tombstones(home):
    tables = DURABLE | (DURABLE_SINCE_FORMAT_2 if stored_format(home.store) >= 2 else {})
    durable, logs = published(home, tables), published(home, LOGS)
    assert all([*durable.values(), *logs.values()])
    # The shop is long gone, so its pages can only come from the archive.
    settings = home.settings_file.read_text()
    home.settings_file.write_text(settings.replace("kind = 'shop'", "kind = 'shop'\noffline = true"))

    assert execute(home).errors == []

    assert published(home, tables) == durable
    assert stored_format(home.store) == STORE_FORMAT
    assert all(logs[name] <= now for name, now in published(home, LOGS).items())
    assert all(home.photos.path(sha256).exists() for _, _, sha256 in durable["images"])
    assert "Zelda" in (home.root / "others.csv").read_text()
    assert asked(home, "SELECT name[:3] FROM bodies WHERE name SIMILAR TO '(Ivy|Zelda).*'") == [("Ivy",)]
