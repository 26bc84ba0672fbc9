"""Learning from judged pairs: a Gaussian process on which of two garments suits a body more."""

from itertools import product

import numpy as np
from scipy.linalg import solve

from models.arrays import Floats, Ints, sample_indices

MAX_PAIRS = 3000
"""The cost is cubic in the pairs, and this many take a few seconds."""
# A few hundred pairs cannot choose between these (an accuracy's standard error is 0.03), so all are averaged.
PERSONAL_SHARES = (0.0, 1 / 3, 2 / 3)
"""How much of a preference depends on the body, and is not shared by all."""
PENALTIES = (1.0, 4.0, 16.0)
GIRTH_LENGTH_SCALE = 1.25
"""Bodies this far apart in mean girth, in neighbourhood radii, are still judged alike."""


def learn_preferences(features: Floats, pairs: Ints, memberships: Floats, centres: Floats) -> Floats:
    """(garments, neighbourhoods): how judges would rate each garment there, with a deviation of about 1.

    features: (garments, features). memberships: (bodies, neighbourhoods). centres: (neighbourhoods, 3).
    """
    body, better, worse = pairs[sample_indices(np.ones(len(pairs), bool), MAX_PAIRS)].T
    differences = features[better] - features[worse]
    garment_kernel = differences @ differences.T
    near = np.exp(-0.5 * np.square((centres[:, :1] - centres[:, 0]) / GIRTH_LENGTH_SCALE))
    total = np.zeros((len(features), len(centres)))
    if not differences.any():
        return total
    for share, penalty in product(PERSONAL_SHARES, PENALTIES):
        sharing = memberships[body] @ (1 - share + share * near)
        kernel = garment_kernel * (sharing @ memberships[body].T) + penalty * np.eye(len(body))
        duals = solve(kernel, np.ones(len(body)), assume_a="pos")
        ratings = features @ (differences.T @ (duals[:, None] * sharing)).astype(features.dtype)
        total += _standardised(ratings)
    return _standardised(total)


def _standardised(ratings: Floats) -> Floats:
    centred = ratings - ratings.mean(0)
    return centred / max(centred.std(), 1e-9)
