"""The real Birdsnest data, from the zip to the macros."""

import numpy as np
import pytest

from assets.recommender.served import served_network, trained
from assets.runtime.arrow_arrays import matrix, of_category
from models.recommender.methods import METHODS
from orchestration.execute import execute
from tests.homes import asked, copy_home
from warehouse.tables.recommender import SERVED_GARMENTS, SERVED_LAYERS, SERVED_MODELS

SLIM, CURVY, SHORT = (176, 84, 64, 90), (176, 108, 94, 122), (155, 108, 94, 122)


def recommended(home, body, columns="garment_id"):
    return asked(home, f"SELECT {columns} FROM recommend(?, ?, ?, ?, 'dress')", *body)


def test_the_release_is_published_whole(release_home):
    counts = "SELECT category, count(*) FROM garments GROUP BY ALL ORDER BY ALL"
    assert asked(release_home, counts) == [("dress", 1004), ("top", 1056)]
    assert asked(release_home, "SELECT count(*), count(DISTINCT body_id) FROM wears") == [(6033, 69)]
    assert asked(release_home, "SELECT count(*) FROM body_type_centres") == [(10,)]
    assert asked(release_home, "SELECT DISTINCT method, status FROM served_models") == [
        ("dressform", "passed")
    ]


def test_every_method_is_evaluated_in_every_scenario_and_on_the_judged_pairs(release_home):
    kinds = """SELECT method, count(*) FROM evaluation WHERE run IS NULL AND subset IS NULL AND low <= high
        AND (metric IN ('pooled_auc', 'per_body_auc') OR split = 'catalogue_only') GROUP BY ALL"""
    assert dict(asked(release_home, kinds)) == dict.fromkeys(METHODS, 2 * 3 * 2 * 2 + 1)


def test_dressform_beats_vibe_and_both_controls_for_unseen_people_and_styles(release_home):
    best = """SELECT arg_max(method, value), max(value) > 0.7 FROM evaluation
        WHERE run IS NULL AND subset IS NULL
        AND (scenario, split, metric) = ('unseen_both', 'style', 'per_body_auc') GROUP BY category"""
    assert asked(release_home, best) == [("dressform", True)] * 2


def test_a_slim_and_a_curvy_body_get_other_garments_and_sizes(release_home):
    assert len(set(recommended(release_home, SLIM)) & set(recommended(release_home, CURVY))) < 5
    sizes = "SELECT mode(size) FROM size_advice(?, ?, ?, ?, 'dress') WHERE available"
    slim, curvy, largest = (asked(release_home, sizes, *b)[0][0] for b in (SLIM, CURVY, (165, 122, 105, 130)))
    assert (slim, curvy in ("16", "18"), largest) == ("10", True, "22")


def test_a_short_shopper_is_served_by_her_girths_and_only_a_far_body_is_warned(release_home):
    def scores(body):
        return np.ravel(asked(release_home, "SELECT score FROM garment_scores(?, ?, ?, ?, 'dress')", *body))

    alike, unlike = np.corrcoef([scores(body) for body in (SHORT, CURVY, (155, *SLIM[1:]))])[0, 1:]
    assert alike > max(0.5, unlike + 0.3)
    assert recommended(release_home, SHORT, "DISTINCT warning") == [(None,)]
    assert "bust 150 cm" in recommended(release_home, (165, 150, 140, 160), "warning")[0][0]


@pytest.mark.parametrize("body", [SLIM, SHORT, (190, 150, 140, 160)])
def test_sql_scores_equal_the_trained_model_s(release_home, body):
    results = release_home.results
    for model in trained(results.read(SERVED_MODELS)):
        garments = of_category(results.read(SERVED_GARMENTS), model["category"])
        vector = served_network(model, results.read(SERVED_LAYERS))(
            np.pad([body], [(0, 0), (0, 10)]).astype(float)
        )
        found = asked(
            release_home,
            "SELECT score FROM garment_scores(?, ?, ?, ?, ?) ORDER BY garment_id",
            *body,
            model["category"],
        )
        assert np.ravel(found) == pytest.approx(matrix(garments["embedding"]) @ vector[0], abs=1e-4)


def test_three_house_models_get_useful_rankings_from_the_release(release_home, tmp_path):
    home = copy_home(release_home, tmp_path)
    with home.connect() as connection:
        # The house sells what the release's model most and least suggests for a curvy body.
        connection.execute(f"""COPY (
            SELECT if(row_number() OVER (ORDER BY score) <= 15, 'worse', 'better') || garment_id AS garment,
                category, description
            FROM garment_scores{(*CURVY, "dress")} JOIN garments USING (garment_id)
            QUALIFY row_number() OVER (ORDER BY score) <= 15 OR row_number() OVER (ORDER BY score DESC) <= 15
        ) TO '{home.root}/garments.csv'""")
    keys = [
        line.partition(",")[0]
        for line in (home.root / "garments.csv").read_text().splitlines()
        if ",dress," in line
    ]
    (home.root / "people.csv").write_text(
        "person,height,bust,waist,hips\nA,175,84,64,90\nB,176,86,66,92\nC,174,83,63,91"
    )
    (home.root / "wears.csv").write_text(
        "person,garment\n" + "".join(f"{'ABC'[at % 3]},{key}\n" for at, key in enumerate(keys))
    )
    house = {"kind": "files", "people": "people.csv", "garments": "garments.csv", "wears": "wears.csv"}
    overrides = {"sources": {"house": house, "paper": {"role": "train"}}, "evaluation": {"runs": 1}}
    assert execute(home, overrides=overrides).errors == []
    best = asked(
        home,
        "SELECT source, source_key FROM recommend(?, ?, ?, ?, 'dress', top := 10)"
        " JOIN garments USING (garment_id)",
        *CURVY,
    )
    assert {source for source, _ in best} == {"house"}
    assert sum(key.startswith("better") for _, key in best) >= 8
