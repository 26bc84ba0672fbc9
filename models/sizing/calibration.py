"""Calibrating the confidence of a size on customers who were held out.

The ordinal model takes a garment's known sizes for all that it has, and everybody's stated weight for true.
So it is too sure, most of all where it is surest. With p its own chance and x = reliability p,

    confidence = x / (1 + (x / ceiling)^4)^(1/4)

which is about x while that is small, and levels off at the ceiling. `dressform_confidence` is it in SQL.
"""

import numpy as np
from scipy.optimize import minimize

from models.arrays import Bools, Floats

UNCALIBRATED = (1.0, 2.0)
"""A reliability and a ceiling that change no chance by more than 0.015."""


def fit_calibration(chance: Floats, is_right: Bools) -> tuple[float, float]:
    """The reliability and the ceiling with the least squared error (the Brier score)."""

    def brier(values: Floats) -> float:
        scaled = values[0] * chance
        return float(np.mean((scaled / (1 + (scaled / values[1]) ** 4) ** 0.25 - is_right) ** 2))

    reliability, ceiling = minimize(brier, (0.9, 0.9), bounds=[(0.3, 1.2), (0.3, UNCALIBRATED[1])]).x
    return float(reliability), float(ceiling)
