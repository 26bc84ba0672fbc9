from datetime import UTC, datetime

import pyarrow as pa
import pytest

from warehouse.errors import UserError
from warehouse.integrity import find_failures
from warehouse.schema import Column, Table
from warehouse.store.photos import PhotoStore
from warehouse.store.results import Results

SHOPS = Table("shops", "One row per shop.", ("shop",), (Column("shop", "VARCHAR", "The shop."),))
HATS = Table(
    "hats",
    "One row per hat.",
    ("hat",),
    (
        Column("hat", "VARCHAR", "The hat."),
        Column("shop", "VARCHAR", "Who sells it.", references="shops.shop"),
        Column("girth_cm", "DOUBLE", "Its girth.", unit="cm", plausible=(40, 70)),
        Column("seen", "TIMESTAMPTZ", "When it was seen.", timestamp=True),
    ),
)


@pytest.fixture
def results(tmp_path):
    return Results(tmp_path)


def store(results, table, *rows):
    return results.commit(table.name, "", {}, {table: table.from_rows(list(rows))}, {}, {})


def test_a_table_is_stored_in_its_declared_types_and_the_order_of_its_key(results):
    results.commit("hats", "", {}, {HATS: pa.table({"girth_cm": [58, 56], "hat": ["b", "a"]})}, {}, {})
    stored = results.read(HATS)
    assert stored.schema == HATS.schema
    assert stored.to_pydict() == {
        "hat": ["a", "b"],
        "shop": [None, None],
        "girth_cm": [56.0, 58.0],
        "seen": [None, None],
    }


def test_contents_decide_a_tables_digests_and_neither_row_order_nor_timestamps_do(results):
    a, b = {"hat": "a", "girth_cm": 56}, {"hat": "b", "girth_cm": 58}
    first = store(results, HATS, a, b).outputs
    assert store(results, HATS, b, a | {"seen": datetime.now(UTC)}).outputs == first
    assert store(results, HATS, a | {"girth_cm": 58}, b | {"girth_cm": 56}).outputs != first


def test_a_result_that_fails_to_be_written_leaves_the_last_one_and_no_litter(results):
    kept = store(results, HATS, {"hat": "a"})
    with pytest.raises(ValueError, match="declares no column brim"):
        results.commit("hats", "", {}, {HATS: pa.table({"brim": [1]})}, {}, {})
    assert results.read(HATS)["hat"].to_pylist() == ["a"]
    assert list(kept.folder.parent.glob("*/")) == [kept.folder]


def test_a_damaged_table_is_never_read(results):
    result = store(results, HATS, {"hat": "a"})
    result.path("hats").write_bytes(result.path("hats").read_bytes()[:-1] + b"?")
    assert not result.is_intact()
    with pytest.raises(UserError, match="`hats` is damaged"):
        results.read(HATS)


def test_each_rule_gives_the_ids_of_the_rows_that_break_it(results):
    shops = store(results, SHOPS, {"shop": "ours"})
    hats = store(
        results,
        HATS,
        {"hat": "fine", "shop": "ours", "girth_cm": 56},
        {"hat": "unknowns"},
        {"hat": "twice"},
        {"hat": "twice"},
        {"hat": "orphan", "shop": "theirs"},
        {"hat": "inches", "girth_cm": 22},
        {"hat": "nan", "girth_cm": float("nan")},
    )
    found = find_failures(HATS, {"hats": hats.path("hats"), "shops": shops.path("shops")})
    assert {rule: failures.ids for rule, failures in found.items()} == {
        "key": ["twice"],
        "references": ["orphan"],
        "plausible": ["inches", "nan"],
    }


def test_a_damaged_photo_is_reported_and_can_be_stored_again(tmp_path):
    photos = PhotoStore(tmp_path)
    sha256 = photos.put(b"pixels")
    photos.path(sha256).write_bytes(b"pixelz")
    with pytest.raises(UserError, match="missing or damaged"):
        photos.read(sha256)
    assert photos.read(photos.put(b"pixels")) == b"pixels"


def test_the_result_of_a_stage_that_no_longer_exists_is_not_taken_for_its_table(results):
    store(results, HATS, {"hat": "new"})
    results.commit("old_hats", "", {}, {HATS: HATS.from_rows([{"hat": "old"}])}, {}, {})
    results.keep_only({"hats"})
    assert results.read(HATS)["hat"].to_pylist() == ["new"]
