"""The linear Gaussian model of a shopper's girths, as the rows of the table `shopper_model`.

Everything that is known of her is an observation of the logs of her girths, in cm:

    ln observed = intercept + per_height ln height + [per_bust, per_waist, per_hips] . ln girths + N(0, sd^2)

An observation with no quantity, such as the prior or a stated shape, has 0 on the left. The macro
`dressform_shopper` solves the observations that apply to her by weighted least squares.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Floats
from models.body.women import GIRTHS, given_height

Row = dict[str, Any]

TAPED_SD = 1e-5  # a measured girth is taken as exact
WEIGHT_SD = 0.02  # scales, clothes and memory
# The bra's rule is bust = band + cup, in inches. These allow one band size, or more with no cup, for wearing
# the wrong size and for the other rules that makers use.
BRA_SD, BAND_SD = 0.045, 0.06
# A usual size is off by a shared 4.5%, which is about one size, and by another 3.3% in each girth.
USUAL_SIZE_SD, USUAL_SIZE_CORRELATION = 0.056, 0.65
ESTIMATE_CORRELATION = 0.75  # a photo errs mostly in her overall build, since clothes widen every girth

# Each stated shape's words, then how far it lies from women of her size in bust over hips and in waist over
# both, in standard deviations. These are assumed. Women name their shapes loosely, so SHAPE_SD is large:
# an offset of 2 moves the estimate by 0.6 of a standard deviation.
SHAPES = {
    "hourglass": (("hour glass", "x"), 0, -2),
    "top hourglass": ((), 2, -2),
    "bottom hourglass": ((), -2, -2),
    "pear": (("triangle", "spoon", "a"), -2, -0.5),
    "inverted triangle": (("full bust", "strawberry", "cone", "v"), 2, 0),
    "apple": (("round", "oval", "circle", "diamond", "o"), 1, 2),
    "rectangle": (("straight", "straight narrow", "athletic", "banana", "column", "h"), 0, 1),
}
SHAPE_SD = 1.5  # standard deviations
BUST_OVER_HIPS, WAIST_OVER_BOTH, OVERALL_SIZE = np.array([[1, 0, -1], [-0.5, 1, -0.5], [1 / 3] * 3])


def observations() -> list[Row]:
    mean, covariance = given_height()
    bust, waist, hips, weight = np.eye(4)
    each_girth = list(zip(GIRTHS, np.eye(3), strict=True))

    def regression(target: Floats, *predictors: Floats) -> tuple[Floats, Floats, float]:
        """Regress one combination of the four logs on others, given height.

        Returns the coefficients on [1, ln height] and on the three log girths, and the residual's sd.
        """
        known = np.reshape(predictors, (-1, 4))
        slopes = np.linalg.solve(known @ covariance @ known.T, known @ covariance @ target) @ known
        residual = target - slopes
        return residual @ mean, slopes[:3], float(np.sqrt(residual @ covariance @ residual))

    # The prior is factored as p(bust) p(waist | bust) p(hips | bust, waist).
    rows = []
    for count, (name, girth) in enumerate(each_girth):
        constant, slopes, sd = regression(np.append(girth, 0), *(bust, waist, hips)[:count])
        rows.append(_row("prior", name, None, slopes - girth, sd, constant))
    constant, slopes, sd = regression(weight, bust, waist, hips)
    rows.append(_row("weight", "weight", "weight", slopes, float(np.hypot(sd, WEIGHT_SD)), constant))
    rows.append(_row("bra", "bust", "bra_bust", bust[:3], BRA_SD))
    rows.append(_row("bra_band", "bust", "band_bust", bust[:3], BAND_SD))
    for name, girth in each_girth:
        rows.append(_row(name, name, f"taped_{name}", girth, TAPED_SD))
        usual = _row("usual_size", name, f"usual_{name}", girth, USUAL_SIZE_SD)
        rows.append(usual | {"correlation": USUAL_SIZE_CORRELATION})
        estimate = _row("estimate", name, f"estimated_{name}", girth, None)
        rows.append(estimate | {"correlation": ESTIMATE_CORRELATION})
    contrasts = {"bust over hips": BUST_OVER_HIPS, "waist over both": WAIST_OVER_BOTH}
    for shape, (synonyms, *offsets) in SHAPES.items():
        for (name, contrast), offset in zip(contrasts.items(), offsets, strict=True):
            constant, slopes, sd = regression(np.append(contrast, 0), np.append(OVERALL_SIZE, 0))
            row = _row(
                shape, name, None, slopes - contrast, SHAPE_SD * sd, constant + np.array([offset * sd, 0])
            )
            rows.append(row | {"words": [shape, *synonyms]})
    return rows


def _row(
    fact: str,
    about: str,
    observed: str | None,
    slopes: Floats,
    sd: float | None,
    constant: ArrayLike = (0, 0),
) -> Row:
    terms = ("intercept", "per_height", "per_bust", "per_waist", "per_hips")
    coefficients = dict(zip(terms, np.append(constant, slopes).tolist(), strict=True))
    return {"fact": fact, "about": about, "observed": observed, "sd": sd, "correlation": 0.0} | coefficients
