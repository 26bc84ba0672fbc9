"""Gaussian class densities and posteriors (equations 9 and 10), in log space and with shrinkage."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logsumexp

from models.arrays import Floats, Ints

PRIOR_PHOTOS = 8  # shrinkage strength: the prior covariance counts as this many photos per dimension
CALIBRATION_PHOTOS = 300  # per shape type; enough to fit the one calibration parameter


@dataclass(frozen=True)
class Densities:
    """One Gaussian for each of K shape types, in D dimensions.

    The types have equal priors, because how often a type is photographed says nothing of what suits it.
    """

    shape_types: Ints  # (K,)
    means: Floats  # (K, D)
    whiteners: Floats  # (K, D, D): the inverse of each covariance's Cholesky factor
    sharpness: float = 1.0  # the inverse temperature, which multiplies the log densities

    @classmethod
    def fit(cls, features: Floats, shape_types: Ints) -> "Densities":
        """Fit to features (n, D). Covariances shrink towards the pooled one, and that towards a sphere."""
        types, counts = np.unique(shape_types, return_counts=True)
        photos, width = features.shape
        groups = [features[shape_types == k] for k in types]
        means = np.stack([group.mean(axis=0) for group in groups])
        scatters = np.stack([(g - mean).T @ (g - mean) for g, mean in zip(groups, means, strict=True)])
        prior = PRIOR_PHOTOS * width
        sphere = np.eye(width) * max(features.var(axis=0).mean(), 1e-9)
        pooled = (scatters.sum(axis=0) + prior * sphere) / (photos + prior)
        covariances = (scatters + prior * pooled) / (counts[:, None, None] + prior)
        return cls(types, means, np.linalg.inv(np.linalg.cholesky(covariances)))._calibrated(groups)

    def _calibrated(self, groups: list[Floats]) -> "Densities":
        """Temperature scaling. Styles are not Gaussian, so the raw posteriors are too near 0 and 1."""
        densities = [self._log_densities(group[:CALIBRATION_PHOTOS]) for group in groups]

        def log_loss(log_sharpness: float) -> float:
            scaled = (log_softmax(np.exp(log_sharpness) * density, axis=1) for density in densities)
            return -sum(log_posterior[:, k].mean() for k, log_posterior in enumerate(scaled))

        best = minimize_scalar(log_loss, bounds=(-7, 0), options={"xatol": 0.05})
        return replace(self, sharpness=float(np.exp(best.x)))

    def _log_densities(self, features: Floats) -> Floats:
        return self.sharpness * np.column_stack(
            [
                np.log(np.diag(whitener)).sum() - (((features - mean) @ whitener.T) ** 2).sum(axis=1) / 2
                for mean, whitener in zip(self.means, self.whiteners, strict=True)
            ]
        )

    def log_odds(self, features: Floats) -> Floats:
        """log(p / (1 - p)) of each type's posterior p, as (photos, K); p itself rounds to 1 too soon."""
        density = self._log_densities(features)
        others = [logsumexp(np.delete(density, k, axis=1), axis=1) for k in range(len(self.means))]
        return density - np.column_stack(others)
