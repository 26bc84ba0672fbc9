"""Stratified, grouped cross-validation folds."""

import numpy as np

from models.arrays import Ints


def assign_folds(groups: Ints, strata: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold. The rows of a group share a fold, and each stratum's groups are spread evenly."""
    _, first, group_of_row = np.unique(groups, return_index=True, return_inverse=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), strata[first]))
    return (np.argsort(order) % folds)[group_of_row]
