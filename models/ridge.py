"""Ridge regression with no intercept, and its leave-one-out predictions in closed form."""

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular

from models.arrays import Floats, Ints


class Ridge:
    def __init__(self, features: Floats) -> None:
        self.features = features
        self.gram = features.T @ features
        self._factors: dict[float, Floats] = {}

    def weights(self, targets: Floats, penalty: float) -> Floats:
        """(features, outputs): (X'X + penalty I)^-1 X'Y, for targets Y of shape (rows, outputs)."""
        moments = self.features.T @ targets.astype(self.features.dtype)
        return cho_solve((self._cholesky(penalty), True), moments, check_finite=False)

    def left_out(self, targets: Floats, penalty: float, rows: Ints) -> Floats:
        """Each of `rows` as predicted by a fit to the others: (fitted - h y) / (1 - h), at leverage h."""
        features = self.features[rows]
        whitened = solve_triangular(self._cholesky(penalty), features.T, lower=True, check_finite=False)
        leverage = np.square(whitened).sum(0)[:, None]
        return (features @ self.weights(targets, penalty) - leverage * targets[rows]) / (1 - leverage)

    def _cholesky(self, penalty: float) -> Floats:
        if penalty not in self._factors:
            damped = self.gram + penalty * np.eye(len(self.gram), dtype=self.gram.dtype)
            self._factors[penalty] = cholesky(damped, lower=True, overwrite_a=True, check_finite=False)
        return self._factors[penalty]
