import duckdb
import numpy as np
import pytest

from assets.bodies.shopper import MACRO, estimate_girths
from assets.sizing.labels import usual_girths
from benchmarks.body_shopper import errors
from crawlers.parsing.units import parse_bra
from models.body.shopper import WEIGHT_SD, observations
from models.body.women import GIRTHS, draw_women, given_height
from warehouse.tables.bodies import SHOPPER_MODEL
from warehouse.tables.catalogue import PEOPLE

PARAMETERS = ("height", *GIRTHS, "weight", "bra", "shape", "girth_sd", "usual_girths")
PHOTO = {"bust": 96, "waist": 80, "hips": 104, "girth_sd": [9, 10, 7]}


@pytest.fixture(scope="module")
def ask():
    connection = duckdb.connect()
    connection.register("dressform_shopper_model", SHOPPER_MODEL.from_rows(observations()))
    connection.execute(MACRO.read_text())

    def ask(height=165, **facts):
        values = [height, *(facts.get(name) for name in PARAMETERS[1:])]
        result = connection.sql("FROM dressform_shopper(?, ?, ?, ?, ?, ?, ?, ?, ?)", params=values)
        (row,) = result.to_arrow_table().to_pylist()
        covariance = np.array(row["covariance"], float).reshape(3, 3)
        girths = np.array([row[f"{name}_cm"] for name in GIRTHS], float)
        return row | {"girths": girths, "covariance": covariance, "sd": np.sqrt(covariance.diagonal())}

    return ask


def test_the_macro_conditions_the_gaussian_exactly(ask):
    coefficients, covariance = given_height()
    mean, known = coefficients @ [1, np.log(165)], [2, 3]
    gain = covariance[:2, known] @ np.linalg.inv(covariance[2:, 2:] + np.diag([0, WEIGHT_SD**2]))
    girths = np.exp(mean[:2] + gain @ (np.log([104, 63]) - mean[known]))
    found = ask(hips=104, weight=63)
    assert found["girths"] == pytest.approx([*girths, 104])
    expected = (covariance[:2, :2] - gain @ covariance[known, :2]) * np.outer(girths, girths)
    assert found["covariance"] == pytest.approx(np.pad(expected, (0, 1)), rel=1e-4)


def test_taped_girths_come_back_as_given_and_need_nothing_more(ask):
    found = ask(bust=90.3, waist=70, hips=98, bra="40G", weight=70)
    assert found["girths"].tolist() == [90.3, 70, 98]
    assert (found["covariance"].any(), found["most_useful"], found["refusal"]) == (False, None, None)


def test_the_one_girth_that_is_missing_helps_most(ask):
    assert ask(bust=90, waist=70)["most_useful"] == "hips"


def test_a_larger_bra_means_a_larger_bust_at_one_height_and_weight(ask):
    assert ask(weight=63, bra="38G")["bust_cm"] > ask(weight=63, bra="30A")["bust_cm"] + 12


@pytest.mark.parametrize("bra", ["34c", "UK 34 DD", "75B", "FR 90C", "AU 12D", "36", "34DDD/E"])
def test_a_shopper_s_bra_size_is_read_as_a_stored_one_is(ask, bra):
    band, cup = parse_bra(bra)
    assert ask(bra=bra)["bust_cm"] == ask(bra=f"{band}{cup or ''}")["bust_cm"] != ask()["bust_cm"]


def test_a_stated_shape_moves_the_girths_its_way(ask):
    plain = ask(weight=63)["girths"]
    pear, apple, hourglass = (
        ask(weight=63, shape=s)["girths"] - plain for s in ("Pear-shaped", "apple", "X")
    )
    assert pear[0] < 0 < pear[2]
    assert hourglass[1] < 0 < apple[1]


def test_a_usual_size_alone_is_not_pulled_towards_the_average_woman(ask):
    assert ask(usual_girths=[83, 64, 90])["girths"] == pytest.approx([83, 64, 90])


def test_a_photo_s_estimate_is_kept_until_a_weight_sharpens_it(ask):
    alone, weighed = ask(**PHOTO), ask(**PHOTO, weight=55)
    assert (alone["girths"], alone["sd"]) == (pytest.approx([96, 80, 104]), pytest.approx([9, 10, 7]))
    assert (weighed["girths"] < alone["girths"] - 8).all()
    assert (weighed["sd"] < 0.6 * alone["sd"]).all()


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({}, "Add any of"),
        ({"weight": 12}, "between 30 and 300"),
        ({"weight": 132, "bust": 90, "waist": 70, "hips": 98}, "pounds"),
        ({"bra": "large"}, "such as 34C"),
        ({"weight": 60, "shape": "cubist"}, "Choose from apple"),
        (PHOTO | {"girth_sd": [5]}, "three standard deviations"),
    ],
)
def test_too_little_or_wrong_input_is_refused_with_its_reason(ask, facts, words):
    assert words in ask(**facts)["refusal"]


def test_a_stored_person_gets_the_girths_that_a_shopper_gets_from_the_same_facts(ask):
    rows = [
        {
            "body_id": "a",
            "height_cm": 165,
            "weight_kg": 63,
            "bra_band": 38,
            "cup": "G",
            "stated_shape": "pear",
        },
        {"body_id": "b", "height_cm": 165, "usual_size": "8", "source": "ours", "stated_shape": "petite"},
        {"body_id": "c", "height_cm": 165, "usual_size": "it depends", "source": "ours"},
        {"body_id": "d"},
    ]
    a, b, c = estimate_girths(PEOPLE.from_rows(rows), size_systems={"ours": "us"}).to_pylist()
    assert [a[name] for name in GIRTHS] == pytest.approx(ask(weight=63, bra="38G", shape="pear")["girths"])
    assert [b[name] for name in GIRTHS] == pytest.approx(usual_girths("US 8"))
    assert (b["has_size"], c["has_size"]) == (True, False)


def test_two_thirds_of_drawn_women_lie_within_one_standard_deviation():
    women = draw_women(2000, np.random.default_rng(0))
    rows = [
        {"body_id": f"{at:04}", "height_cm": height, "weight_kg": weight}
        for at, (height, weight) in enumerate(zip(women["height"], women["weight"], strict=True))
    ]
    found = estimate_girths(PEOPLE.from_rows(rows))
    sd = np.sqrt(np.array(found["covariance"].to_pylist())[:, ::4]).T
    within = np.abs([found[name].to_numpy() - women[name] for name in GIRTHS]) < sd
    assert within.mean(1) == pytest.approx([0.68] * 3, abs=0.05)


def test_height_and_weight_give_real_women_s_girths_within_4_cm(data):
    error, sd, offsets = errors(data)
    assert np.abs(error - offsets).mean() < 4
    assert 0.6 <= (np.abs(error - offsets) <= sd).mean() <= 0.76
