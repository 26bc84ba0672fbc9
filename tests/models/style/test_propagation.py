import numpy as np
import pytest
from scipy.optimize import minimize

from models.style.affinity import Clusters
from models.style.propagation import propagation_matrix, selection_matrix
from models.style.settings import StyleSettings
from models.style.style_map import StyleClusters, l2_normalise

SHAPES = pytest.mark.parametrize(("members", "extended", "width"), [(4, 11, 5), (3, 6, 9), (1, 7, 3)])
WEIGHTS = pytest.mark.parametrize("weight", [0.1, 0.5, 0.9])


def norm2(matrix):
    return np.sum(matrix**2)


def features(rows, width):
    return l2_normalise(np.random.default_rng(rows).normal(size=(rows, width)))


def long_propagation(members, extended, alpha):
    """Equations 3 and 5, with the M x Z similarities and the Z x Z inverse."""
    start = members @ extended.T
    a1, a2 = alpha / norm2(start @ extended), (1 - alpha) / norm2(start)
    return a2 * start @ np.linalg.inv(a1 * extended @ extended.T + a2 * np.eye(len(extended))) @ extended


def long_selection(x, beta):
    """Equation 7, with S0 the identity."""
    b1, b2 = beta / norm2(x), (1 - beta) / x.shape[1]
    return b1 * x.T @ np.linalg.inv(b1 * x @ x.T + b2 * np.eye(len(x))) @ x


def numerical_minimum(objective, shape):
    found = minimize(
        lambda flat: objective(flat.reshape(shape)), np.zeros(shape).ravel(), jac="3-point", tol=1e-9
    )
    return found.x.reshape(shape)


@SHAPES
@WEIGHTS
def test_short_propagation_equals_the_long_form_and_the_minimum_of_equation_4(
    members, extended, width, weight
):
    x = features(extended, width)
    start = x[:members] @ x.T
    best = numerical_minimum(
        lambda p: weight * norm2(p @ x) / norm2(start @ x) + (1 - weight) * norm2(p - start) / norm2(start),
        start.shape,
    )

    short = x[:members] @ propagation_matrix(x[:members], x.T @ x, weight)

    np.testing.assert_allclose(short, long_propagation(x[:members], x, weight), atol=1e-12)
    np.testing.assert_allclose(short, best @ x, atol=1e-5)


@pytest.mark.parametrize(("rows", "width"), [(11, 5), (3, 6), (1, 3)])
@WEIGHTS
def test_short_selection_equals_the_long_form_and_the_minimum_of_equation_6(rows, width, weight):
    x = 3 * features(rows, width)
    best = numerical_minimum(
        lambda s: weight * norm2(x - x @ s) / norm2(x) + (1 - weight) * norm2(s) / width, (width, width)
    )

    short = selection_matrix(x, weight)

    np.testing.assert_allclose(short, long_selection(x, weight), atol=1e-12)
    np.testing.assert_allclose(short, best, atol=1e-5)


def test_a_style_cluster_is_extended_by_the_photos_that_share_its_shape_types():
    points = features(30, 6)
    shape_types = np.repeat([1, 2, 5], 10)
    labels = np.where(np.arange(30) < 14, 0, 1)  # cluster 0 holds types 1 and 2, cluster 1 types 2 and 5

    styles = StyleClusters.fit(
        points, shape_types, Clusters(np.array([0, 29]), labels, True), StyleSettings()
    )

    for cluster, extended in enumerate([points[:20], points[10:]]):
        members = points[labels == cluster]
        auxiliary = long_propagation(members, extended, 0.5)
        expected = auxiliary @ long_selection(auxiliary, 0.5)
        np.testing.assert_allclose(members @ styles.matrices[cluster], expected, atol=1e-12)
