"""Placing a shop's or a brand's own size codes, which are only ordered, on the standard chart."""

import numpy as np
from scipy.optimize import lsq_linear

from models.arrays import Floats

USUAL_STEP = 3.0
"""Positions from one code to the next in a short scale such as 1, 2, 3, whose sizes are like letters."""
WIDEST_SCALE = 30.0
"""Positions that a long scale is expected to cover in all."""
STEP_SD, WEARER_SD = 1.0, 2.5
"""Positions: how far a step may be from the expected one, and a woman from the middle of her size."""
MIN_STEP = 0.02
HALF_SPAN = 1.75
"""Positions that a code covers on each side, where no neighbouring size meets it."""
SAME_SIZE = 1.0
"""Positions. A rare code this near to a common one is taken for a variant of it."""


def place_codes(mean_position: Floats, people: Floats) -> Floats:
    """The position of each code of one scale, given from small to large.

    mean_position: that of the code's wearers. people: how many they are, which is 0 for an unworn code.
    It minimises sum(people (position - mean)^2) / WEARER_SD^2 + sum((step - expected)^2) / STEP_SD^2 over
    rising positions. So many customers set the steps, and one model who wears two codes cannot merge them.
    """
    count = len(people)
    cumulative = np.tri(count)  # the unknowns are the first position, and then each step
    weight = np.sqrt(people) / WEARER_SD
    rows = np.vstack([weight[:, None] * cumulative, np.eye(count)[1:] / STEP_SD])
    steps = np.full(count - 1, min(USUAL_STEP, WIDEST_SCALE / count))
    targets = np.r_[weight * np.nan_to_num(mean_position), steps / STEP_SD]
    least = np.r_[-np.inf, np.full(count - 1, MIN_STEP)]
    return cumulative @ lsq_linear(rows, targets, (least, np.inf), method="bvls").x
