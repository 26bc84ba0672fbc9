"""Type aliases for NumPy arrays, and a seeded sample of indices."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def sample_indices(mask: Bools, limit: int, seed: int = 0) -> Ints:
    """Up to `limit` of the indices at which `mask` is true, in a random order that `seed` fixes."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(mask))[:limit]
