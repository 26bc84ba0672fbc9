"""Learning from purchases, on synthetic customers whose tastes are known."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

from assets.recommender.checks import describe_quality
from models.recommender.customers.fit_chances import chances, learn_fit_weights
from models.recommender.customers.models import CustomerMethods
from models.recommender.evaluation.customers import evaluate_fit_chances, evaluate_on_customers
from models.recommender.evaluation.metrics import mean_of_known, swap_accuracies
from models.recommender.methods import Methods
from models.recommender.network import BodyRange
from models.recommender.selection import AUC, Selection, Validation, select_method
from models.recommender.settings import TrainingSettings
from tests.models.recommender.conftest import BUILDS

CPU, SETTINGS = torch.device("cpu"), TrainingSettings(epochs=20, validation_folds=3)
STYLES = np.arange(90)


@pytest.fixture(scope="module")
def bought(catalogue, purchases):
    """The catalogue with purchases in place of its wears."""
    nobody = {"bodies": np.zeros((0, 14)), "types": np.zeros(0, int), "wears": sparse.csr_array((0, 180))}
    return replace(catalogue, purchases=purchases, **nobody)


def undescribed(catalogue):
    return replace(catalogue, garments=replace(catalogue.garments, text=[""] * 180))


def select(catalogue):
    return select_method(Methods.of(catalogue, SETTINGS, CPU))


def style_scores(selection):
    """(builds, styles), less each build's mean score."""
    model = selection.models[selection.best]
    return model.network(BUILDS.astype(float)) @ (model.garments[::2] - model.garments.mean(0)).T


def test_swap_accuracy_is_a_half_for_popularity_and_one_for_the_truth():
    random = np.random.default_rng(0)
    people, kinds, ones = np.arange(200), random.normal(size=(200, 1)), np.ones((200, 1))
    additive = np.c_[kinds, ones], np.c_[ones, kinds]
    assert mean_of_known(swap_accuracies(*additive, people, people)) == 0.5
    assert mean_of_known(swap_accuracies(kinds, kinds, people, people)) == 1
    assert np.isnan(swap_accuracies(kinds, kinds, people, people, groups=people)).all()


def test_a_garment_with_no_description_is_learned_from_its_buyers(bought):
    selection = select(undescribed(bought))
    assert selection.passed
    assert (style_scores(selection)[:, :75].argmax(0) == STYLES[:75] % 3).all()


def test_a_garment_with_no_buyers_is_learned_from_its_description(bought):
    assert (style_scores(select(bought))[:, 75:].argmax(0) == STYLES[75:] % 3).all()


def test_purchases_that_have_nothing_to_do_with_bodies_fail_the_check(bought, purchases):
    """By design, about one shuffle in twenty passes by chance."""
    shuffles = (np.random.default_rng(seed).permutation(purchases.style) for seed in range(5))
    assert sum(select(replace(bought, purchases=replace(purchases, style=s))).passed for s in shuffles) <= 1


def test_a_garment_that_everybody_buys_suits_those_who_keep_it(bought, purchases):
    style = np.random.default_rng(0).integers(75, size=len(purchases))
    returns = replace(purchases, style=style, returned=style % 3 != purchases.customer % 3, fit=0 * style - 1)
    scores = style_scores(select(undescribed(replace(bought, purchases=returns))))
    assert (scores[:, :75].argmax(0) == STYLES[:75] % 3).mean() > 0.9


def test_customers_overrule_wears_that_disagree_with_them(catalogue, purchases):
    contrary = replace(purchases, style=(purchases.style + 1) % 75)
    scores = style_scores(select(replace(catalogue, purchases=contrary)))
    assert ((scores[:, :75].argmax(0) + 1) % 3 == STYLES[:75] % 3).mean() > 0.9


def test_wears_still_rank_a_source_that_has_no_purchases(catalogue, purchases):
    garments = replace(catalogue.garments, source=(catalogue.garments.style >= 75).astype(int))
    contrary = replace(purchases, style=(purchases.style + 1) % 75)
    scores = style_scores(select(replace(catalogue, garments=garments, purchases=contrary)))
    assert (scores[:, 75:].argmax(0) == STYLES[75:] % 3).all()


def test_judgements_teach_beside_purchases_where_nothing_is_worn(bought):
    linen, random = np.array(["linen" in text for text in bought.garments.text]), np.random.default_rng(0)
    better, worse = (random.choice(np.flatnonzero(side), 150) for side in (linen, ~linen))
    judged = replace(
        bought,
        bodies=np.pad(BUILDS.astype(float), [(0, 0), (0, 10)]),
        types=np.full(3, -1),
        wears=sparse.csr_array((3, 180)),
        pairs=np.c_[random.integers(3, size=150), better, worse],
    )
    leads = []
    for catalogue in (bought, judged):
        model = select(catalogue).models["dressform"]
        scores = (model.network(BUILDS.astype(float)) @ model.garments.T).mean(0)
        leads.append(scores[linen].mean() - scores[~linen].mean())
    assert leads[1] > leads[0] + 0.05


def test_a_purchase_is_described_without_itself(bought, purchases):
    customers = CustomerMethods(Methods.of(bought, SETTINGS, CPU), purchases)
    others = purchases.take(np.arange(1, len(purchases)))
    left_out = customers.buyers.sums.without(torch.tensor([0]))[0, [0, 1, 2, 3, -1]]
    torch.testing.assert_close(
        left_out,
        customers.buyers_in(others).sums.totals[purchases.style[0], [0, 1, 2, 3, -1]],
        atol=1e-3,
        rtol=0,
    )


def test_held_out_customers_are_new_and_held_out_days_are_later(purchases):
    for training, test in (
        purchases.split_by_customer(0),
        purchases.split_by_customer_and_style(0),
        purchases.split_by_time(),
    ):
        assert len(test) > 100
        assert not set(training.customer) & set(test.customer)
    assert training.day.max() < test.day.min()
    assert not set.intersection(*(set(part.style) for part in purchases.split_by_customer_and_style(0)))


def test_every_method_finds_the_rule_in_every_split(bought):
    rows = evaluate_on_customers(bought, SETTINGS, 0, CPU, lambda done: None)
    swaps = [row for row in rows if row.metric == "swap_accuracy" and row.subset is None]
    assert len({(row.method, row.scenario, row.split) for row in swaps}) == 9
    assert min(row.value for row in swaps) > 0.65


def test_fit_chances_know_which_garments_run_small_and_for_whom(purchases):
    weights = learn_fit_weights(purchases, np.zeros(90, int), 0, CPU)
    traits = np.c_[BUILDS, np.zeros(3)]
    small = np.array([chances(weights[:75], np.tile(body, (75, 1)))[:, 0] for body in traits])
    runs_small = STYLES[:75] % 5 == 0
    assert small[:, ~runs_small].mean() < 0.1
    assert small[2, runs_small].mean() > small[0, runs_small].mean() + 0.2
    means = {
        row.method: row.value
        for row in evaluate_fit_chances(purchases, np.zeros(90, int), 0, CPU)
        if not row.subset
    }
    assert min(means.values()) > 0.6


def test_a_garment_with_no_reviews_fits_as_its_brand_does(purchases):
    small = chances(
        learn_fit_weights(purchases, (STYLES % 5 == 0) * 1, 0, CPU), np.tile([*BUILDS[1], 0], (90, 1))
    )[:, 0]
    assert small[[75, 80, 85]].min() > 0.3 > small[[76, 77, 78]].max()


@pytest.mark.parametrize("step", [1, 0.5, 2.5, 2.54])
def test_no_served_bound_is_anybody_s_own_measurement(step):
    bodies = step * np.random.default_rng(0).normal(BUILDS[1] / step, 8, (40, 4)).round()
    bounds = BodyRange.of(bodies)
    for measure in range(4):
        assert not np.isin([bounds.low[measure], bounds.high[measure]], bodies[:, measure]).any()
    assert np.array_equal(bounds.clip(bodies)[:, 1:], bodies[:, 1:])


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        (
            Validation(0.883, 0.513, 0.5),
            "chance could give a gain of 0.500. Raise training.validation_folds.",
        ),
        (Validation(0.518, 0.513, 0.001), "a gain of less than training.min_gain"),
        (Validation(0.5, 0.513, 0.1), "so no model beats them"),
        (Validation(np.nan, np.nan, np.nan), "too few people could be held out"),
    ],
)
def test_a_failed_check_gives_its_real_reason(result, reason):
    selection = Selection(0.01, {"dressform": None}, {AUC: {"dressform": result}})
    assert reason in describe_quality("dress", selection, earlier_stays=False)
