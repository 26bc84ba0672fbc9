"""The 15 body features of the paper's section 5.

A body is a row of 13 numbers, then its bra band and a code for its cup. NaN is unknown.
"""

import numpy as np

from models.arrays import Floats

NUMERIC_FEATURES = 13
GIRTHS = slice(1, 4)  # bust, waist and hips


def body_features(stated: Floats) -> Floats:
    """(bodies, 15) from (bodies, 7): height, bust, waist and hips in cm, weight in kg, band and cup."""
    height, bust, waist, hips, weight, band, cup = stated.T
    metres = height / 100
    mass_index = weight / metres**2  # BMI
    shape_index = waist / 100 / (mass_index ** (2 / 3) * metres**0.5)  # A Body Shape Index (ABSI)
    ratios = bust / hips, waist / hips, bust / waist
    differences = bust - hips, waist - hips, bust - waist
    return np.column_stack([stated[:, :5], *ratios, *differences, mass_index, shape_index, band, cup])
