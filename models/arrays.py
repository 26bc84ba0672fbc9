"""Names for the arrays that the recommenders pass around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


def sample_indices(chosen: Bools, limit: int, seed: int = 0) -> Ints:
    """The indices of what is chosen, shuffled, and cut to `limit`."""
    return np.random.default_rng(seed).permutation(np.flatnonzero(chosen))[:limit]
