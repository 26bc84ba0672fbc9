"""Describing a garment by its buyers: sums over its purchases, from which any one can be left out.

A network reads these sums and predicts the purchase that was left out. So it learns, from all garments
together, how far to trust the few buyers of each one, and it has no parameter for any single garment.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from models.arrays import Floats, Ints
from models.recommender.catalogue import indicator
from models.recommender.customers.purchases import FITS, Purchases

ROUNDING = 0.5
"""In cm, or in cups. Variation under this is rounding, which whitening must not magnify."""
PRIOR_COUNTS = (2.0, 12.0)
"""Each sum is divided by its count plus each of these: a lightly and a heavily shrunk mean."""
OUTLIER_SD = 5.0
"""Standardised values are clipped here, so that one mistyped weight does not describe a garment."""


@dataclass(frozen=True)
class Whitening:
    """z = (traits - mean) @ matrix has zero mean and nearly unit covariance among the customers."""

    mean: Floats
    matrix: Floats

    @classmethod
    def of(cls, bodies: Floats) -> "Whitening":
        variances, axes = np.linalg.eigh(np.cov(bodies.T))
        return cls(bodies.mean(0), axes / np.sqrt(variances.clip(0) + ROUNDING**2) @ axes.T)

    def __call__(self, bodies: Floats) -> Floats:
        return ((bodies - self.mean) @ self.matrix).clip(-OUTLIER_SD, OUTLIER_SD)


class GroupSums:
    """Weighted sums of the purchases' values in each group. The last column is the sum of the weights."""

    def __init__(
        self, values: Floats, weights: Floats, groups: Ints, count: int, device: torch.device
    ) -> None:
        """values: (purchases, facts). groups: (purchases,), each under `count`."""
        terms = np.c_[values, np.ones(len(values), np.float32)] * weights[:, None].astype(np.float32)
        self.terms, self.totals = (
            torch.as_tensor(rows, dtype=torch.float32, device=device)
            for rows in (terms, indicator(groups, count) @ terms)
        )
        self.groups = torch.as_tensor(groups.astype(np.int64), device=device)

    def without(self, purchases: Tensor) -> Tensor:
        """(purchases, facts + 1): the sums of each purchase's group, less that purchase itself."""
        return self.totals[self.groups[purchases]] - self.terms[purchases]


def shrunk_means(sums: Tensor) -> Tensor:
    """A network's inputs: the means shrunk towards zero by each of `PRIOR_COUNTS`, and the log count."""
    totals, counts = sums[:, :-1], sums[:, -1:].clamp(min=0)
    return torch.cat([*(totals / (counts + prior) for prior in PRIOR_COUNTS), counts.log1p() / 2 - 1], 1)


def purchase_facts(purchases: Purchases, bodies: Floats) -> Floats:
    """(purchases, facts): her whitened traits, `bodies`, then standardised facts that tell garments apart.

    A size is described by the mean girth of all who take it, so that no label is parsed. Its square shows how
    wide a range of sizes a garment sells in.
    """
    girth = purchases.bodies[:, 1:].mean(1)
    sizes = purchases.size + 1
    size_girth = (np.bincount(sizes, girth) / np.bincount(sizes).clip(1))[sizes]
    size_girth[purchases.size < 0] = np.nan
    said = np.where(purchases.fit[:, None] < 0, np.nan, purchases.fit[:, None] == np.arange(len(FITS)))
    facts = [
        size_girth,
        size_girth - girth,
        np.square(size_girth - girth.mean()),
        said,
        purchases.rating,
        purchases.returned,
        purchases.day,
        np.log(np.bincount(purchases.customer)[purchases.customer]),
        purchases.context,
    ]
    return np.column_stack([bodies, *map(_standardised, np.column_stack(facts).T)]).astype(np.float32)


def _standardised(values: Floats) -> Floats:
    """Zero mean and unit variance. What is unknown, and a fact that never varies, become zero."""
    known = values[~np.isnan(values)]
    if not len(known) or known.std() < 1e-9:
        return np.zeros(len(values), np.float32)
    return np.nan_to_num((values - known.mean()) / known.std()).clip(-OUTLIER_SD, OUTLIER_SD)
