"""Calibrating the confidence of a size on customers who were held out.

The ordinal model takes a garment's known sizes for all that it has. Where few were bought, a wide range may
hide another size, so the model is too sure. A size's confidence is the model's chance times a reliability:

    reliability = MAX_RELIABILITY logistic(coefficients . [1, w, s, w s])

where w = ln(width of its range / 5 cm), and s = 1 / sqrt(the garment's purchases), or 0 if it lists sizes.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.arrays import Bools, Floats

MAX_RELIABILITY = 1.1
"""Above 1, so that a model which is not sure enough can be corrected too."""
RIDGE = 0.05
"""Against the summed squared error of the cases. It keeps a few hundred from giving extreme coefficients."""


def fit_reliability(
    chance: Floats, is_right: Bools, width_cm: Floats, sparsity: Floats
) -> Callable[[Floats, Floats], Floats]:
    """The reliability, as a function of width and s, that has the least squared error (the Brier score)."""

    def reliability(coefficients: Floats, width_cm: Floats, sparsity: Floats) -> Floats:
        width = np.log(width_cm.clip(1, 30) / 5)
        terms = np.column_stack([np.ones(len(width)), width, sparsity, width * sparsity])
        return MAX_RELIABILITY * expit(terms @ coefficients)

    def loss(coefficients: Floats) -> float:
        errors = chance * reliability(coefficients, width_cm, sparsity) - is_right
        return float(errors @ errors + RIDGE * coefficients[1:] @ coefficients[1:])

    found = minimize(loss, [2.0, 0, 0, 0]).x
    return lambda width_cm, sparsity: reliability(found, width_cm, sparsity)
