from itertools import pairwise

import duckdb
import numpy as np
import pytest

from crawlers.parsing.sizes import size_rank
from models.sizing.standards import OFFSETS
from tests.assets.sizing.shops import SYSTEMS, body


def test_a_model_gets_the_sizes_that_she_wears_in_each_system(sizes):
    assert sizes("us", "top", 170, 88, 64, 93) == {"a": "S", "b": "S", "c": "US 2", "d": "IT 40"}


@pytest.mark.parametrize(("bust", "letter"), [(91, "S"), (98.5, "M"), (108.5, "L")])
def test_letters_follow_their_own_chart_in_a_shop_of_numbers(sizes, bust, letter):
    found = sizes("us_letters", "dress", 168, bust, bust - 18, bust + 8)
    assert {size for key, size in found.items() if key.startswith("l")} == {letter}


def test_the_tightest_of_the_girths_that_a_garment_covers_decides(sizes):
    assert [sizes("chart", "pants", 165, bust, 72, 111)["f"] for bust in (82, 88, 112)] == ["16"] * 3
    assert sizes("boutique", "dress", 165, 82, 64, 100.5)["home"] == "8"


def test_her_height_picks_the_length_even_if_that_one_is_sold_out(advice):
    found = [advice("lengths", "dress", height, 93, 75, 101)["g"] for height in (150, 168, 182)]
    assert [(row["size"], row["available"]) for row in found] == [
        ("12 Petite", False),
        ("12", False),
        ("12 Tall", True),
    ]
    assert found[0]["warning"] == "Size 12 Petite is sold out."


def test_a_size_that_is_not_sold_is_never_advised(advice, sizes):
    assert sizes("unsold", "outerwear", 175, 82, 61, 88)["e"] == "S"
    assert sizes("onesize", "skirt", 165, 90, 70, 95) == {"h": "One Size"}
    beyond = advice("onesize", "skirt", 165, 120, 110, 140)["h"]
    assert (beyond["size"], beyond["available"], beyond["confidence"]) == (None, False, None)
    assert [sizes("boutique", "dress", *body(size))["gap"] for size in (8, 11, 14)] == ["4", None, "10"]


def test_double_zero_is_a_size_of_its_own(sizes):
    assert sizes("labels", "dress", 168, 76, 58, 84)["zeros"] == "00"
    assert sizes("labels", "dress", 168, 116, 98, 124)["plus"] == "1X"


def test_a_garment_chart_loses_its_ease_and_less_of_it_if_it_stretches(advice):
    found = advice("measured", "skirt", 165, 90, 76, 100)
    assert (found["woven"]["size"], found["woven"]["basis"]) == ("T2", "garment chart")
    assert found["stretch"]["size"] in ("T0", "T1")


def test_a_body_inside_a_charted_size_gets_that_size_whatever_a_model_wears(ask, sizes):
    random = np.random.default_rng(0)
    charted = ask("""SELECT source_key, size,
        list(min_cm ORDER BY dimension) AS low, list(max_cm ORDER BY dimension) AS high
        FROM garment_sizes JOIN garments USING (garment_id) WHERE source = 'charts'
        GROUP BY ALL ORDER BY ALL""")
    for row in charted[::2]:
        bust, hips, waist = np.where(random.random(3) < 0.5, row["low"], row["high"])
        assert sizes("charts", "dress", 168, bust, waist, hips)[row["source_key"]] == row["size"]


def test_a_larger_girth_never_gives_a_smaller_size(ask):
    """In every shop at once. A size that is not made is skipped."""
    random = np.random.default_rng(0)
    for category in ("dress", "dress", "top", "pants"):
        girths, ranks = np.array(body(random.uniform(3, 8))[1:]), {}
        for _ in range(12):
            girths[random.integers(3)] += random.uniform(2, 14)
            for row in ask("FROM size_advice(166, ?, ?, ?, ?) WHERE size NOT NULL", *girths, category):
                if "X" not in row["size"][1:] or "L" in row["size"]:  # 1X and XL are ranked alike
                    ranks.setdefault(row["garment_id"], []).append(row["size"])
        ranked = [[*map(size_rank, found)] for found in ranks.values() if not any("-" in s for s in found)]
        steps = [b - a for found in ranked if None not in found for a, b in pairwise(found)]
        assert min(steps) == 0 < max(steps)


def test_relabelling_a_shop_into_another_system_changes_nothing_but_the_labels(advice):
    random = np.random.default_rng(0)
    for category in ("dress", "top", "pants"):
        shopper = np.add(body(random.uniform(6, 16)), random.normal(0, 2, 4))
        found = [
            {
                key: (int(row["size"]) - OFFSETS[system], row["available"], round(row["confidence"], 3))
                for key, row in advice(f"in_{system}", category, *shopper).items()
            }
            for system in SYSTEMS
        ]
        assert len(found[0]) == 2
        assert all(each == found[0] for each in found)


def test_a_few_models_shift_a_scale_and_do_not_flatten_it(sizes):
    assert [sizes("in_uk", "dress", *body(size))["g3"] for size in (6, 10, 14, 18)] == ["8", "12", "16", "20"]
    assert [sizes("us", "top", *body(size))["c"] for size in (10, 16)] == ["US 2", "US 10"]


def test_each_brand_s_system_comes_from_its_labels_the_settings_or_its_other_garments(ask, sizes):
    systems = ask("""SELECT source_key, min(size_system) AS system
        FROM garment_sizes JOIN garments USING (garment_id) WHERE source = 'boutique' GROUP BY ALL""")
    assert {row["source_key"]: row["system"] for row in systems} == {
        **dict.fromkeys(["home", "gap", "letters"], "us"),
        **{"jeans": "waist", "named": "it", "bare": "it", "mapped": "fr", "codes": "own"},
        **{"unclear": None, "mens": None},
    }
    expected = {"home": "6", "letters": "S", "named": "IT 42", "bare": "42", "mapped": "38"}
    assert expected.items() <= sizes("boutique", "dress", *body(10)).items()
    assert sizes("boutique", "pants", *body(8)) == {"jeans": "27"}


def test_ambiguous_numbers_get_no_advice_and_the_run_names_the_setting(size_run, sizes):
    assert {"unclear", "unsized", "mens"}.isdisjoint(sizes("boutique", "dress", *body(10)))
    assert any("[sources.boutique.size_systems], for Nowhere" in line for line in size_run[1].warnings)


def test_a_model_with_no_measurements_is_sized_by_what_she_wears(ask):
    found = ask("""SELECT source_key, size FROM size_advice_for(
        (SELECT body_id FROM body_aliases WHERE source_key = 'unmeasured'), 'dress', source := 'boutique'
    ) JOIN garments USING (garment_id)""")
    assert {"home": "4", "codes": "1", "letters": "S", "bare": "40"}.items() <= {
        row["source_key"]: row["size"] for row in found
    }.items()


def test_what_fits_comes_first_then_the_unknown_and_then_what_does_not(ask):
    found = ask("FROM recommend(?, ?, ?, ?, 'dress', source := 'boutique')", *body(18))
    assert [row["available"] for row in found] == sorted(
        (row["available"] for row in found), key=[True, None, False].index
    )
    warnings = {row["name"]: row["warning"] for row in found}
    assert (found[0]["size"], "mens" in warnings) == (found[0]["sku"].split("-")[1], False)
    assert warnings["unclear"].startswith("Her size in it is not known.")
    assert warnings["named"].startswith("It is not made in this size.")


def test_a_category_with_no_model_is_ranked_by_fit_and_says_so(ask):
    found = ask("FROM recommend(170, 88, 64, 93, 'skirt')")
    confidences = [row["confidence"] for row in found]
    assert len(found) == 4
    assert confidences == sorted(confidences, reverse=True)
    assert all(row["score"] is None and "ranked by fit alone" in row["warning"] for row in found)


def test_the_less_she_knows_the_less_sure_the_size(advice):
    taped = advice("us_letters", "dress", 168, 96, 78, 104)["n0"]
    weighed = advice("us_letters", "dress", 168, None, None, None, weight=68)["n0"]
    pictured = advice("us_letters", "dress", 168, 96, 78, 104, girth_sd=[10, 10, 10])["n0"]
    assert taped["confidence"] > 0.8 > weighed["confidence"] > 0.3 > pictured["confidence"]
    assert (taped["size"], taped["alternative"], taped["basis"]) == ("6", None, "body chart")
    assert (pictured["size"], pictured["alternative"] in ("4", "8")) == ("6", True)


@pytest.mark.parametrize("usual", ["US 6", "uk10", "Size IT-42", "38 FR", "US 6 Petite"])
def test_a_usual_size_in_any_system_gives_that_size_back(sizes, usual):
    assert sizes("boutique", "dress", 168, None, None, None, usual_size=usual)["home"] == "6"


@pytest.mark.parametrize(
    "call",
    [
        "recommend({}, 'dress'",
        "size_advice({}, 'dress'",
        "garment_scores({}, 'dress'",
        "explain_body({}, 'dress'",
        "bodies_like({}",
        "shape_type_of({}",
        "body_estimate({}",
    ],
)
def test_every_macro_takes_whatever_she_knows_and_refuses_a_height_alone(ask, call):
    call = "FROM " + call.format("165, NULL, NULL, NULL")
    assert ask(f"{call}, weight := 64, bra := '34D', usual_size := 'UK 12', shape := 'pear')")
    with pytest.raises(duckdb.InvalidInputException, match="Add any of bust, waist, hips, weight"):
        ask(f"{call})")
    with pytest.raises(duckdb.InvalidInputException, match="usual_size '12' is not a size with its system"):
        ask(f"{call}, usual_size := 12)")


def test_a_filter_on_the_answer_does_not_hide_a_refusal(ask):
    with pytest.raises(duckdb.InvalidInputException, match="Add any of"):
        ask("FROM size_advice(165, NULL, NULL, NULL, 'dress') WHERE garment_id = 'x' AND available")
