import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import AffinityPropagation
from sklearn.metrics import adjusted_rand_score

from models.style import affinity
from models.style.affinity import find_clusters


def squared(these, those):
    return cdist(these, those, "sqeuclidean")


def blobs(count, rows, spread=0.03):
    random = np.random.default_rng(count)
    truth = np.arange(rows) % count
    return np.eye(count)[truth] + random.normal(0, spread, (rows, count)), truth


def test_few_rows_get_the_exemplars_of_plain_affinity_propagation():
    points = np.random.default_rng(0).normal(size=(80, 3))
    apart = squared(points, points)
    plain = AffinityPropagation(
        damping=0.9,
        convergence_iter=50,
        max_iter=1000,
        preference=-np.median(apart[apart > 0]),
        random_state=0,
    ).fit(points)

    found = find_clusters(points, squared, seed=0)

    assert sorted(found.exemplars) == sorted(plain.cluster_centers_indices_)


def test_rows_beyond_the_sample_join_the_right_clusters():
    points, truth = blobs(6, 20_000)

    found = find_clusters(points, squared, seed=0, target=6)

    assert found.converged
    assert adjusted_rand_score(truth, found.labels) == 1
    assert list(found.labels[found.exemplars]) == list(range(6))


@pytest.mark.parametrize("about", [2, 7, 15])
def test_the_count_follows_the_setting_where_the_data_has_no_groups(about):
    found = find_clusters(np.random.default_rng(1).normal(size=(150, 4)), squared, seed=0, target=about)

    assert abs(len(found.exemplars) - about) <= 1


def test_heavily_tied_rows_converge():
    points = np.random.default_rng(0).integers(4, size=(3000, 3)).astype(float)

    found = find_clusters(points, squared, seed=0, target=7)

    assert found.converged
    assert 6 <= len(found.exemplars) <= 8


def test_equal_rows_form_one_cluster():
    found = find_clusters(np.ones((50, 3)), squared, seed=0, target=7)

    assert (len(found.exemplars), found.labels.max(), found.converged) == (1, 0, True)


def test_messages_that_never_settle_are_reported(monkeypatch):
    monkeypatch.setattr(affinity, "MAX_ITERATIONS", affinity.STABLE_ITERATIONS - 1)

    assert not find_clusters(blobs(3, 30)[0], squared, seed=0, target=3).converged
