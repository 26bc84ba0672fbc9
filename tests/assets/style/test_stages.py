import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pytest

from assets.settings import Settings
from assets.style.inputs import measured_bodies
from assets.style.shapes import shape_types
from assets.style.style_map import style_map
from benchmarks.style_data import STAGES, complete, generate_bodies, generate_outfits, run_stages
from warehouse.integrity import find_failures
from warehouse.registry import registry
from warehouse.sql import query

SETTINGS = Settings.model_validate({"style": {"folds": 5}})
MADE = [table for stage in STAGES for table in stage.tables]


def inputs(home, photos=1400, people=70):
    return {"bodies": generate_bodies(people)} | generate_outfits(home, photos, people)


def rows(home, sql):
    return query(
        sql, **{table.name: home.results.read(table) for table in MADE if table.name in sql}
    ).to_pylist()


@pytest.fixture(scope="module")
def branch(make_home):
    home = make_home()
    return home, run_stages(home, inputs(home), SETTINGS)


def test_the_tables_keep_their_keys_and_references_and_every_check_passes(branch):
    home, outputs = branch
    files = {name: result.path(name) for name, result in home.results.by_table().items()}

    assert not [table.name for table in MADE for found in find_failures(table, files).values() if found.count]
    assert [output.needs for output in outputs.values()] == [None] * len(STAGES)
    assert [check.passed for output in outputs.values() for check in output.checks.values()] == [True] * 3


def test_representative_photos_are_exactly_those_over_both_thresholds(branch):
    styles = rows(branch[0], "FROM outfit_styles")
    posteriors = np.array([row["posteriors"] for row in styles])
    second, first = np.sort(posteriors)[:, -2:].T
    chosen = np.flatnonzero((first > 0.5) & (first - second > 0.15))

    found = rows(branch[0], "FROM representative_styles")

    assert 0 < len(chosen) < len(styles)
    expected = {(styles[at]["image_id"], posteriors[at].argmax() + 1) for at in chosen}
    assert {(row["image_id"], row["shape_type"]) for row in found} == expected


def test_the_map_shares_out_each_style_over_the_types_and_each_type_over_the_styles(branch):
    by_style = (
        "SELECT sum(probability) AS p, avg(lift) AS lift FROM body_style_map GROUP BY category, style_cluster"
    )
    by_type = (
        "SELECT sum(share) AS share, sum(photos)::INT AS n FROM body_style_map GROUP BY category, shape_type"
    )

    assert all(row == pytest.approx({"p": 1, "lift": 1}) for row in rows(branch[0], by_style))
    assert rows(branch[0], by_type) == [pytest.approx({"share": 1, "n": 40})] * 35


def test_precision_is_given_for_each_category_shape_direction_split_and_method(branch):
    counts = rows(
        branch[0],
        "SELECT metric, count(*) AS figures FROM style_evaluation WHERE split IN ('paper', 'celebrity')"
        " AND value BETWEEN coalesce(low, 0) AND coalesce(high, 1) GROUP BY ALL ORDER BY ALL",
    )

    assert counts == [
        {"metric": "average_precision", "figures": 5 * 7 * 2 * 2 * 4},
        {"metric": "map", "figures": (5 + 1) * 2 * 2 * 4},
    ]


def test_the_same_input_and_seed_give_the_same_tables(branch, make_home):
    home = make_home()
    run_stages(home, inputs(home), SETTINGS)

    assert [result.outputs for result in home.results.all()] == [r.outputs for r in branch[0].results.all()]


def test_with_no_input_every_stage_says_what_it_needs_and_none_warns(make_home):
    empty = {name: table.empty() for name, table in registry().items()}

    outputs = run_stages(
        make_home(), empty | {"outfit_regions": ds.dataset(empty["outfit_regions"])}, SETTINGS
    )

    assert all(" need" in output.unused and not output.needs for output in outputs.values())


@pytest.mark.parametrize(("photos", "people"), [(1, 1), (2, 2), (6, 3), (20, 2), (30, 2), (45, 3), (35, 7)])
def test_a_tiny_home_gets_tables_or_is_told_what_it_needs(make_home, photos, people):
    home = make_home()

    outputs = run_stages(home, inputs(home, photos, people), Settings())

    for stage in STAGES:
        assert bool(outputs[stage.name].needs or outputs[stage.name].unused) != bool(
            len(home.results.read(stage.tables[0]))
        )
    assert not rows(home, "FROM style_evaluation WHERE NOT isfinite(value + coalesce(low + high, 0))")


def test_types_keep_their_numbers_when_the_smallest_build_arrives(make_home):
    home, bodies = make_home(), generate_bodies(70)
    six = Settings.model_validate({"style": {"shape_types": 6}})
    run_stages(home, {"bodies": bodies.filter(np.arange(70) % 7 != 1)}, six, (shape_types,))
    before = rows(home, "SELECT body_id, shape_type FROM shape_types")

    run_stages(home, {"bodies": bodies}, SETTINGS, (shape_types,))

    assert rows(home, "SELECT body_id, shape_type FROM shape_types WHERE shape_type <> 7") == before


def test_copies_count_once_and_photos_with_no_known_wearer_are_rejected(make_home):
    home = make_home()
    given = inputs(home, 140, 28)
    ids, people = given["images"]["image_id"].to_pylist(), given["bodies"]["body_id"].to_pylist()
    copies = {"image_id": ["copy", "misnamed"], "duplicate_group": ids[:2], "is_canonical": [False, False]}
    links = {"image_id": copies["image_id"], "body_id": people[:1] * 2, "category": ["dress"] * 2}
    given["images"] = pa.concat_tables([given["images"], complete("images", copies)])
    links = complete("image_links", links | {"kind": ["photo"] * 2})
    given["image_links"] = pa.concat_tables([given["image_links"], links])
    given["bodies"] = given["bodies"].filter(pc.field("body_id") != people[2])

    run_stages(home, given, SETTINGS, (shape_types, style_map))

    used = {row["image_id"] for row in rows(home, "FROM outfit_styles")}
    reasons = {row["origin"]: row["reason"] for row in rows(home, "FROM style_rejects")}
    assert used == set(ids) - set(reasons)
    assert ids[0] in used
    assert "several names" in reasons[ids[1]]
    assert "no known bust" in reasons[ids[2]]


def test_the_map_takes_no_customers_and_only_fits_that_rest_on_photos_or_two_stated_girths():
    columns = {
        "body_id": ["height only", "photos", "two girths", "a customer"],
        "height_cm": [170.0, None, None, None],
        "bust_cm": [None, None, 100.0, 100.0],
        "waist_cm": [None, None, 80.0, 80.0],
        "photo_count": [0, 2, 0, 0],
        "is_customer": [False, False, False, True],
    }
    fitted = {f"fitted_{girth}_cm": [90.0] * 4 for girth in ("bust", "waist", "hips")}

    measured, features = measured_bodies(complete("bodies", columns | fitted))

    assert measured["body_id"].to_pylist() == ["photos", "two girths"]
    assert features[:, 1:4].tolist() == [[90, 90, 90], [100, 80, 90]]
