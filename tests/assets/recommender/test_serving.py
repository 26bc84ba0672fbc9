import duckdb
import numpy as np
import pytest

from orchestration.execute import execute
from tests.homes import asked, copy_home
from tests.little_shop import BUILDS, NECKS, dress_the_models


def full(home, columns):
    return asked(home, f"SELECT {columns} FROM recommend(?, ?, ?, ?, 'dress', top := 99)", *BUILDS["square"])


def test_she_gets_her_build_s_garments_in_her_size_one_colourway_each_and_none_that_is_sold_out(shop):
    names = [name for (name,) in full(shop, "name")]
    assert sorted(names) == sorted(["new", *(f"g{at}" for at in range(45))])
    assert set(names[:13]) == {f"g{at}" for at in range(2, 45, 3)} - {"g5", "g8"}
    sizes = dict(full(shop, "name, size"))
    assert (sizes["g11"], sizes["new"]) == ("20", None)


def test_what_is_unavailable_in_her_size_comes_last_and_says_why(shop):
    assert dict(full(shop, "name, warning")[-3:]) == {
        "new": "Her size in it is not known.",
        "g5": "Size 20 is sold out.",
        "g8": "It is not made in this size.",
    }


def test_the_stored_recommendations_and_explanations_are_those_of_the_macros(shop):
    for body_id, *body in asked(shop, "SELECT body_id, height_cm, bust_cm, waist_cm, hips_cm FROM bodies")[
        ::4
    ]:
        stored = asked(shop, "SELECT score FROM recommendations WHERE body_id = ? ORDER BY rank", body_id)
        assert np.ravel(
            asked(shop, "SELECT score FROM recommend(?, ?, ?, ?, 'dress')", *body)
        ) == pytest.approx(np.ravel(stored), abs=1e-4)
        assert asked(
            shop, "SELECT attribute, suitable FROM explain_body(?, ?, ?, ?, 'dress')", *body
        ) == asked(
            shop,
            "SELECT attribute, suitable FROM explanations WHERE body_id = ? ORDER BY suitable DESC, rank",
            body_id,
        )


def test_the_reverse_query_gives_the_bodies_that_an_unworn_garment_suits(shop):
    ((garment,),) = asked(shop, "SELECT garment_id FROM garments WHERE name = 'new'")
    assert {name[:-1] for (name,) in asked(shop, "SELECT name FROM bodies_suited(?) LIMIT 5", garment)} == {
        "square"
    }


def test_a_model_that_fails_its_check_never_replaces_one_that_passed(shop, tmp_path):
    home = copy_home(shop, tmp_path)
    before = full(home, "name, score")[:10]
    dress_the_models(home, [NECKS[at // 3 % 3] for at in range(45)])
    outcome = execute(home)
    assert any("no model beats them. The earlier model stays." in warning for warning in outcome.warnings)
    assert asked(home, "SELECT status FROM served_models WHERE category = 'dress'") == [("kept",)]
    assert dict(before).items() <= dict(full(home, "name, score")).items()

    home.results.discard("training")
    assert execute(home).errors == []
    assert all("little more than a guess" in warning for (warning,) in full(home, "warning"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("recommend(66, 38, 31, 41, 'dress')", "height of 66 cm .* inches"),
        ("garment_scores(NULL, 96, 80, 104, 'dress')", "height is missing"),
        ("recommend(168, 96, 80, 104, 'hat')", "Unknown category 'hat'"),
        ("recommend(168, 96, 80, 104, 'skirt')", "This warehouse has: dress, top"),
        ("garment_scores(168, 96, 80, 104, 'top')", 'needs wears of at least 10 styles.*role = "train"'),
        ("recommend(168, 96, 80, 104, 'dress', source := 'shp')", "Choose from shop"),
        ("recommend(168, 96, 80, 104, 'dress', top := 0)", "top must be"),
        ("garment_scores(168, 96, 80, 104, 'dress', betas := [1, 2])", "ten numbers"),
        ("explain_body(168, 96, 800, 104, 'dress')", "waist of 800 cm"),
        ("bodies_suited('nothing')", "No garment has the id"),
        ("similar_garments('nothing')", "No garment has the id"),
        ("similar_bodies('nobody')", "No body with known proportions"),
        ("bodies_like(168, 96, 80, 41)", "hips of 41 cm"),
        ("shape_type_of(168, 96, 80, 104, weight := 5)", "weight of 5 kg is not between"),
        ("styles_for(168, 96, 80, 104)", "no style map yet"),
        ("shapes_for('nothing')", "No photo on the style map"),
    ],
)
def test_a_macro_refuses_bad_input_by_name(shop, call, message):
    with pytest.raises(duckdb.InvalidInputException, match=message):
        asked(shop, f"FROM {call}")
