"""The Female Figure Identification Technique: a name for a body's proportions."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

CM_PER_INCH = 2.54
SHELF = 1.193  # the ratio of high hip to waist that separates a spoon from a bottom hourglass


def ffit(bust: ArrayLike, waist: ArrayLike, hips: ArrayLike, high_hip: ArrayLike) -> NDArray[np.str_]:
    """Name each body, from girths in cm. The first rule that holds wins.

    The rules leave gaps, and a body in one takes the rule that it misses by the fewest inches.
    """
    b, w, h, hh = (np.asarray(girth, float) / CM_PER_INCH for girth in (bust, waist, hips, high_hip))
    shelf = hh - SHELF * w
    # Each condition is a margin, which is positive where it holds.
    rules = {
        "hourglass": (1 - (b - h), 3.6 - (h - b), np.maximum(b - w - 9, h - w - 10)),
        "bottom hourglass": (h - b - 3.6, 10 - (h - b), h - w - 9, -shelf),
        "top hourglass": (b - h - 1, 10 - (b - h), b - w - 9),
        "spoon": (h - b - 2, h - w - 7, shelf),
        "triangle": (h - b - 3.6, 9 - (h - w)),
        "inverted triangle": (b - h - 3.6, 9 - (b - w)),
        "rectangle": (3.6 - (h - b), 3.6 - (b - h), 9 - (b - w), 10 - (h - w)),
    }
    misses = [np.maximum(-np.round(margins, 9), 0).sum(axis=0) for margins in rules.values()]
    return np.array(list(rules))[np.argmin(misses, axis=0)]
