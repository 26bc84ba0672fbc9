from itertools import permutations

import numpy as np
import pytest
from scipy.stats import t
from sklearn.metrics import average_precision_score, label_ranking_average_precision_score

from models.style.precision import chance, jackknife_margin, precisions

TYPES = np.array([2, 3, 7])


def test_both_directions_equal_scikit_learn_with_ties():
    random = np.random.default_rng(0)
    scores, truth = random.integers(6, size=(90, 3)).astype(float), random.choice(TYPES, 90)
    worn = truth[:, None] == TYPES

    styles, shapes = precisions(scores, TYPES, truth)

    assert styles == pytest.approx(average_precision_score(worn, scores, average=None))
    assert shapes == pytest.approx(
        [label_ranking_average_precision_score(worn[k], scores[k]) for k in worn.T]
    )


def test_chance_is_the_mean_over_every_ranking():
    truth = np.array([2, 2, 2, 3, 7])
    over_photos = [precisions(np.tile(order, (3, 1)).T, TYPES, truth)[0] for order in permutations(range(5))]
    over_types = [precisions(np.tile(order, (5, 1)), TYPES, truth)[1] for order in permutations(range(3))]

    np.testing.assert_allclose(chance(TYPES, truth), np.mean([over_photos, over_types * 20], axis=1))


def test_a_type_with_no_photo_has_no_precision():
    truth = np.array([2, 7])

    for found in (precisions(np.ones((2, 3)), TYPES, truth), chance(TYPES, truth)):
        assert np.isnan(found).tolist() == [[False, True, False]] * 2


def test_the_jackknife_of_a_mean_is_its_t_interval():
    values = np.random.default_rng(0).random(9)
    jackknife = (values.sum() - values) / 8

    assert jackknife_margin(jackknife) == pytest.approx(t.ppf(0.975, 8) * values.std(ddof=1) / 3)
