"""Signs that ViBE's training went wrong."""

import numpy as np
from scipy.spatial.distance import pdist

from models.arrays import Floats, sample_indices

SETTLED = 0.05
"""The most that the loss may move over the last tenth of the epochs, as a share of its first value."""
COLLAPSED = 0.05
"""A mean distance between garments, on a sphere of radius 1, under which they are all one point."""
SAMPLE = 1000


def has_converged(losses: Floats) -> bool:
    """losses: (epochs, terms). They must have fallen, and have stopped falling."""
    total = losses.sum(1)
    late = total[-max(2, len(total) // 10) :]
    return bool(total[-1] < total[0] and np.ptp(late) <= SETTLED * total[0])


def mean_distance(points: Floats) -> float:
    return float(pdist(points[sample_indices(np.ones(len(points), bool), SAMPLE)]).mean())
