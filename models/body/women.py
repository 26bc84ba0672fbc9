"""The distribution of adult women's height, weight, bust, waist and hips.

Height and body mass index are those of the 2,039 women aged 18 to 64 in NHANES 2017-2018, without its
sampling weights. Given height and weight, the logs of the girths are Gaussian:

    ln girths = ln AT_REFERENCE + SLOPES @ ln([height, weight] / REFERENCE) + noise

The waist's regression comes from the same women, and the hips' from 150 women of NHANES 2017-2020. NHANES
does not measure the bust, so its regression and the noise come from the 1,985 women of ANSUR II.
"""

import numpy as np

from models.arrays import Floats

GIRTHS = ("bust", "waist", "hips")
MEDIAN_HEIGHT_CM, LOG_HEIGHT_SD = 160.4, 0.044
LOG_BMI_MEAN, LOG_BMI_SD = 3.37, 0.26  # it is independent of height: their correlation is 0.01
# Even its log is skewed. The log of its excess over this floor is Gaussian, from percentile 1 to 99.
BMI_FLOOR, LOG_EXCESS_MEAN, LOG_EXCESS_SD = 10.0, 2.92, 0.39

WAIST_PER_NAVEL = 0.915  # surveys measure near the navel, and shops at the narrowest: 7.6 cm less on average
REFERENCE = np.array([163.0, 70.0])  # cm and kg
AT_REFERENCE = np.array([97.3, 90.6 * WAIST_PER_NAVEL, 104.0])  # cm
SLOPES = np.array([[-0.57, 0.52], [-0.82, 0.66], [-0.42, 0.52]])
NOISE_SD = np.array([0.044, 0.055, 0.028])
NOISE_CORRELATION = np.array([[1, 0.37, -0.22], [0.37, 1, 0.02], [-0.22, 0.02, 1]])
NOISE = NOISE_CORRELATION * np.outer(NOISE_SD, NOISE_SD)


def given_height() -> tuple[Floats, Floats]:
    """The Gaussian of ln [bust, waist, hips, weight] given height, in cm and kg.

    Returns the mean's coefficients (4, 2) on [1, ln height], and the covariance (4, 4).
    """
    weight = np.array([LOG_BMI_MEAN - 2 * np.log(100), 2])
    intercept = np.log(AT_REFERENCE) - SLOPES @ np.log(REFERENCE)
    girths = np.column_stack([intercept, SLOPES[:, 0]]) + np.outer(SLOPES[:, 1], weight)
    per_weight = np.append(SLOPES[:, 1], 1)
    covariance = LOG_BMI_SD**2 * np.outer(per_weight, per_weight) + np.pad(NOISE, (0, 1))
    return np.vstack([girths, weight]), covariance


def draw_women(count: int, random: np.random.Generator) -> dict[str, Floats]:
    """The height, weight and girths of random women, each (count,), in cm and kg."""
    height = MEDIAN_HEIGHT_CM * random.lognormal(0, LOG_HEIGHT_SD, count)
    weight = (BMI_FLOOR + random.lognormal(LOG_EXCESS_MEAN, LOG_EXCESS_SD, count)) * (height / 100) ** 2
    noise = random.multivariate_normal(np.zeros(len(GIRTHS)), NOISE, count, method="cholesky")
    girths = AT_REFERENCE * np.exp(np.log(np.column_stack([height, weight]) / REFERENCE) @ SLOPES.T + noise)
    return {"height": height, "weight": weight, **dict(zip(GIRTHS, girths.T, strict=True))}
