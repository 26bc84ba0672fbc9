"""What is known of each style's buyers: from its own purchases, and from the buyers of styles like it."""

import numpy as np
import torch
from torch import Tensor

from models.arrays import Floats
from models.recommender.customers.purchases import Purchases
from models.recommender.customers.summaries import GroupSums, Whitening, purchase_facts, shrunk_means
from models.recommender.network import TRAITS
from models.ridge import Ridge

WIDTH = len(TRAITS)
PENALTIES = (0.5, 2.0, 8.0, 32.0)
"""Of the regression on descriptions. The one with the least leave-one-out error is used."""
RELIABLE_BUYERS = 10.0
"""A style with this many buyers counts half in that regression, and its liked share is shrunk by half."""
EM_STEPS, FIRST_VARIANCE = 30, 0.05
POPULARITY_SHARE = 0.2
"""The weight of log sales in a score. At 1, every body would get the same best sellers."""


class Buyers:
    """The garment side's inputs, for every style, or for a purchase's style without that purchase.

    A style's mean buyer m is shrunk towards the prediction p from its description and photo:
    m ~ N(p, V) and each whitened buyer z ~ N(m, I), so E[m] = p + (V^-1 + n I)^-1 (sum z - n p).
    The log ratio of her density among its buyers to that among all is then z . E[m], plus a constant.
    """

    def __init__(
        self, purchases: Purchases, described: Floats, whitening: Whitening, device: torch.device
    ) -> None:
        """described: (styles, features), kernel features of text and photos. It may have no columns."""
        bodies = whitening(purchases.traits)
        facts = purchase_facts(purchases, bodies)
        self.sums = GroupSums(facts, purchases.weights, purchases.style, len(described), device)
        totals = self.sums.totals.numpy(force=True).astype(float)
        counts = totals[:, -1:]
        predicted = _predicted_means(described, totals[:, :WIDTH], counts)
        variances, axes = _prior_covariance(totals[:, :WIDTH] - counts * predicted, counts)
        self.bodies, self.weights, self.predicted, self.prior_counts, self.axes = (
            torch.as_tensor(values, dtype=torch.float32, device=device)
            for values in (bodies, purchases.weights, predicted, 1 / variances, axes)
        )
        self.purchases, self.appeal = purchases, _appeal(purchases, len(described))

    def of_styles(self) -> tuple[Tensor, Tensor]:
        """Each style's expected mean buyer, (styles, 5), and a network's inputs, (styles, inputs)."""
        return self._describe(self.sums.totals, self.predicted)

    def without(self, purchases: Tensor) -> tuple[Tensor, Tensor]:
        """The same for the style of each of these purchases, as if that purchase had not been made."""
        return self._describe(self.sums.without(purchases), self.predicted[self.sums.groups[purchases]])

    def _describe(self, sums: Tensor, predicted: Tensor) -> tuple[Tensor, Tensor]:
        counts = sums[:, -1:]
        surplus = (sums[:, :WIDTH] - counts * predicted) @ self.axes
        mean = predicted + (surplus / (counts + self.prior_counts)) @ self.axes.T
        return mean, torch.cat([mean, shrunk_means(sums)], 1)


def _predicted_means(described: Floats, totals: Floats, counts: Floats) -> Floats:
    """(styles, 5): each style's mean buyer, by ridge regression on the other styles' descriptions."""
    if not described.size:
        return np.zeros_like(totals)
    bought = np.flatnonzero(counts[:, 0] > 0)
    scale = np.sqrt(counts[bought] / (counts[bought] + RELIABLE_BUYERS))
    ridge, targets = (
        Ridge((described[bought] * scale).astype(np.float32)),
        scale * totals[bought] / counts[bought],
    )
    left_out = {penalty: ridge.left_out(targets, penalty, np.arange(len(bought))) for penalty in PENALTIES}
    penalty = min(PENALTIES, key=lambda penalty: np.square(left_out[penalty] - targets).sum())
    predicted = described @ ridge.weights(targets, penalty)
    predicted[bought] = left_out[penalty] / scale
    return predicted


def _prior_covariance(surplus: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues and eigenvectors of V, by expectation maximisation. surplus: sum z - n p, by style."""
    bought = counts[:, 0] > 0
    surplus, counts = surplus[bought], counts[bought]
    variances, axes = np.full(WIDTH, FIRST_VARIANCE), np.eye(WIDTH)
    for _ in range(EM_STEPS):
        posterior = 1 / (1 / variances + counts)
        means = surplus @ axes * posterior
        variances, turn = np.linalg.eigh(means.T @ means / len(means) + np.diag(posterior.mean(0)))
        axes = axes @ turn
    return variances, axes


def _appeal(purchases: Purchases, styles: int) -> Floats:
    """(styles,): what pleases every body: the log of its liked share, and some of the log of its sales.

    Both are relative to the typical style. One with no buyers counts as typical, so that it is still shown.
    """
    sales, liked = (np.bincount(purchases.style, weights, styles) for weights in (None, purchases.liked))
    usual = (liked.sum() + 1) / (sales.sum() + 2)
    log_liked = np.log((liked + RELIABLE_BUYERS * usual) / (sales + RELIABLE_BUYERS) / usual)
    log_sales = np.log(sales + RELIABLE_BUYERS)
    return log_liked + POPULARITY_SHARE * (log_sales - log_sales[sales > 0].mean()) * (sales > 0)
