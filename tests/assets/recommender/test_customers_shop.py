"""A synthetic shop with customers, menswear, and a second source that is only trained on."""

import duckdb
import numpy as np
import pytest

from assets.runtime.arrow_arrays import matrix
from models.recommender.customers.fit_chances import chances
from models.recommender.network import cup_excess
from orchestration.execute import execute
from tests.homes import asked
from tests.little_shop import write

SETTINGS = """
[sources.shop]
kind = 'files'
garments = 'garments.csv'
sizes = 'sizes.csv'
purchases = 'orders.csv'
size_system = 'us'
[sources.other]
kind = 'files'
garments = 'other.csv'
sizes = 'other_sizes.csv'
role = 'train'
"""
BUILDS = {"boat": (54, "32B", 2), "scoop": (70, "36C", 10), "square": (92, "40D", 18)}
"""The weight, bra and size of the customers who buy each neckline."""
NECKS = list(BUILDS) * 10
FULL = "165, NULL, NULL, NULL, 'dress', weight := 92, bra := '40D'"


@pytest.fixture(scope="module")
def home(make_home):
    home, random = make_home(SETTINGS), np.random.default_rng(0)
    garments = [(f"g{at}", "dress", f"Dress {at}", f"{neck} neck", "women") for at, neck in enumerate(NECKS)]
    garments += [
        (f"new{at}", "dress", f"Ada Dress in {colour}", "square neck", "")
        for at, colour in enumerate(["Red", "Navy"])
    ]
    garments += [("his", "dress", "Kaftan", "square neck", "men")]
    write(home, "garments", "garment,category,name,description,audience", garments)
    write(home, "other", "garment,category,name,description", [("theirs", "dress", "Theirs", "square neck")])
    # Every seventh dress stops at size 10.
    sizes = [
        (key, size, 83 + 1.6 * size)
        for at, (key, *_) in enumerate(garments)
        for size in range(0, 12 if at % 7 == 2 else 24, 2)
    ]
    write(home, "sizes", "garment,size,bust", [row for row in sizes if row[0] != "his"] + [("his", 44, 112)])
    write(home, "other_sizes", "garment,size,bust", [("theirs", 12, 100)])
    orders = []
    for customer in range(450):
        weight, bra, size = BUILDS[NECKS[customer % 3]]
        body = (f"c{customer}", round(random.normal(165, 5)), round(random.normal(weight, 3)), bra)
        for at in 3 * random.choice(10, 2, replace=False) + customer % 3:
            orders.append(
                (*body, f"g{at}", size, "small" if at < 3 else random.choice(["fit", "large"], p=[0.9, 0.1]))
            )
    write(
        home,
        "orders",
        "person,height (cm),weight (kg),bra,garment,size,fit",
        [*orders, (*body, "his", 44, "fit")],
    )
    assert execute(home).errors == []
    return home


def keys(home, rows, *parameters):
    return {
        key
        for (key,) in asked(
            home,
            f"SELECT source_key FROM garments WHERE garment_id IN (SELECT garment_id FROM {rows})",
            *parameters,
        )
    }


def test_purchases_alone_train_a_model_that_ranks_what_her_build_buys_and_what_is_like_it(home):
    assert asked(home, "SELECT status, customers, validation_swap_accuracy > 0.7 FROM served_models") == [
        ("passed", 450, True)
    ]
    best = keys(home, f"(FROM garment_scores({FULL}) ORDER BY score DESC LIMIT 11)")
    assert best == {"new0", "new1", *(f"g{at}" for at in range(5, 30, 3))}  # nobody liked g2


def test_a_design_that_is_listed_for_each_colour_is_recommended_once(home):
    assert len(keys(home, f"recommend({FULL}, top := 99)") & {"new0", "new1"}) == 1


def test_nothing_that_grows_with_garments_is_stored_for_each_customer(home):
    assert asked(home, "SELECT (SELECT count(*) FROM recommendations), count(*) FROM explanations") == [
        (0, 0)
    ]


def test_menswear_is_never_learned_from_and_analyses_leave_out_what_is_not_served(home):
    ((dress,),) = asked(home, "SELECT garment_id FROM garments WHERE source_key = 'g2'")
    assert "his" not in keys(home, "served_garments")
    for rows in (
        "garment_versatility",
        f"similar_garments('{dress}', top := 99)",
        "changes_since('2000-01-01')",
    ):
        found = keys(home, rows)
        assert "g5" in found
        assert not found & {"his", "theirs"}, rows
    assert keys(home, "changes_since('2000-01-01', source := 'other')") == {"theirs"}
    assert asked(home, "SELECT DISTINCT brand, max(size_rank) FROM brand_sizes GROUP BY brand") == [
        ("shop", 22)
    ]


def test_fit_chances_are_those_of_the_trained_model_and_know_what_runs_small(home):
    with home.connect() as connection:
        rows = connection.sql(
            """FROM fit_chances(150, 112, 96, 140, 'dress', bra := '38F')
            JOIN served_fit_chances USING (garment_id)"""
        ).to_arrow_table()
    body = np.tile([150.0, 112, 96, 140], (len(rows), 1))
    weights = np.stack([matrix(rows["small_weights"]), matrix(rows["large_weights"])], 1)
    found = np.column_stack([rows[name] for name in ("runs_small", "true_to_size", "runs_large")])
    assert found == pytest.approx(chances(weights, np.c_[body, cup_excess(body, 6)]))
    assert "g2" in (small := keys(home, f"fit_chances({FULL}) WHERE runs_small > 0.5"))
    assert small <= {"g0", "g1", "g2"}


def test_fit_chances_says_what_a_home_with_no_reviews_lacks(shop):
    with pytest.raises(duckdb.InvalidInputException, match="Add purchases with a fit"):
        asked(shop, "FROM fit_chances(168, 96, 80, 104, 'dress')")


@pytest.mark.parametrize("top", [3, 28])
def test_a_table_of_shoppers_gets_what_each_would_get_alone_and_a_bad_row_fails_no_other(home, top):
    columns = "garment_id, size, available"
    with home.connect() as connection:
        ((customer,),) = connection.sql("SELECT min(body_id) FROM people").fetchall()
        connection.execute(f"""CREATE TEMP TABLE ours AS FROM (VALUES
            ('full', '165', 92, '40D', NULL), ('inches', '65', 60, NULL, NULL),
            ('word', 'tall', 60, NULL, NULL), ('vague', '170', NULL, NULL, NULL),
            ('known', NULL, NULL, NULL, '{customer}'), ('gone', NULL, NULL, NULL, 'x')
        ) AS rows (shopper, height, weight, bra, body_id)""")
        connection.execute(f"CREATE TEMP TABLE best AS FROM recommend_each('ours', 'dress', top := {top})")
        for shopper, call in (
            ("full", f"recommend({FULL}"),
            ("known", f"recommend_for('{customer}', 'dress'"),
        ):
            together = connection.execute(
                f"SELECT {columns} FROM best WHERE shopper = ? ORDER BY rank", [shopper]
            ).fetchall()
            assert together == connection.sql(f"SELECT {columns} FROM {call}, top := {top})").fetchall()
        problems = dict(
            connection.sql("SELECT shopper, problem FROM best WHERE garment_id IS NULL").fetchall()
        )
    reasons = {
        "inches": "inches",
        "word": "'tall' is not a number",
        "vague": "Add any of",
        "gone": "Nobody has",
    }
    assert problems.keys() == reasons.keys()
    assert all(reason in problems[shopper] for shopper, reason in reasons.items())


def test_an_attribute_of_a_recommended_garment_is_never_said_to_suit_her_less(home):
    for body in (FULL, "165, 84, 64, 90, 'dress'"):
        less = {
            name for (name,) in asked(home, f"SELECT attribute FROM explain_body({body}) WHERE NOT suitable")
        }
        shown = asked(
            home, f"SELECT attribute FROM recommend({body}) JOIN garment_attributes USING (garment_id)"
        )
        assert shown
        assert not less & {name for (name,) in shown}


def test_customers_are_evaluated_under_the_served_version(home):
    found = """SELECT DISTINCT metric FROM evaluation JOIN served_models USING (model_version)
        WHERE scenario = 'unseen_customer' AND value > 0.6"""
    assert set(asked(home, found)) == {("swap_accuracy",), ("per_body_auc",), ("fit_auc",)}
