"""Average precision in both directions (sections 8.2 and 8.3), its chance level and its interval."""

import numpy as np
from scipy.stats import t

from models.arrays import Floats, Ints

DIRECTIONS = ("styles_for_shape", "shapes_for_style")


def precisions(scores: Floats, types: Ints, truth: Ints) -> Floats:
    """Average precision (directions, K) from scores (photos, K); NaN for a type with no photo.

    A photo has one right type, so its average precision is 1 / rank. Tied scores all take the worst rank.
    """
    found = np.full((len(DIRECTIONS), len(types)), np.nan)
    for column, shape_type in enumerate(types):
        if (worn := truth == shape_type).any():
            own = scores[worn, column]
            found[0, column] = np.mean(_at_least(own, own) / _at_least(scores[:, column], own))
            found[1, column] = np.mean(1 / (scores[worn] >= own[:, None]).sum(axis=1))
    return found


def _at_least(values: Floats, bounds: Floats) -> Ints:
    return len(values) - np.searchsorted(np.sort(values), bounds)  # how many values reach each bound


def chance(types: Ints, truth: Ints) -> Floats:
    """The exact expectation of `precisions` for a random ranking."""
    counts = (truth == types[:, None]).sum(axis=1)
    expected = [_random_precision(len(truth), counts), _random_precision(len(types), np.ones_like(counts))]
    return np.where(counts > 0, expected, np.nan)


def _random_precision(items: int, relevant: Ints) -> Floats:
    mean_reciprocal = np.sum(1 / np.arange(1, items + 1)) / max(items, 1)
    return mean_reciprocal + (relevant - 1) * (1 - mean_reciprocal) / max(items - 1, 1)


def jackknife_margin(jackknife: Floats) -> Floats:
    """Half the width of a 95% interval, from a statistic with each fold left out in turn (axis 0)."""
    folds = len(jackknife)
    return t.ppf(0.975, folds - 1) * np.sqrt((folds - 1) * jackknife.var(axis=0))
