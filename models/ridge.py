"""Ridge regression with no intercept, and its leave-one-out predictions in closed form."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from models.arrays import Floats, Ints


class Ridge:
    def __init__(self, features: Floats) -> None:
        self.features = features
        self.gram = features.T @ features
        self._roots: dict[float, Floats] = {}

    def weights(self, targets: Floats, penalty: float) -> Floats:
        """(features, targets)"""
        moments = self.features.T @ targets.astype(self.features.dtype)
        return cho_solve((self._root(penalty), True), moments, check_finite=False)

    def left_out(self, targets: Floats, penalty: float, rows: Ints) -> Floats:
        """For each of `rows`, what a fit to all other rows predicts."""
        features = self.features[rows]
        whitened = solve_triangular(self._root(penalty), features.T, lower=True, check_finite=False)
        leverage = np.square(whitened).sum(0)[:, None]
        return (features @ self.weights(targets, penalty) - leverage * targets[rows]) / (1 - leverage)

    def _root(self, penalty: float) -> Floats:
        if penalty not in self._roots:
            damped = self.gram + penalty * np.eye(len(self.gram), dtype=self.gram.dtype)
            self._roots[penalty] = cholesky(damped, lower=True, overwrite_a=True, check_finite=False)
        return self._roots[penalty]
