"""Body types: k-means on standardised measurements and shape (ViBE, section 3.2)."""

from collections import Counter

import numpy as np
from sklearn.cluster import KMeans

from models.arrays import Floats, Ints
from models.numbering import kept_numbers
from models.recommender.catalogue import indicator
from models.recommender.network import MEASURES
from models.recommender.settings import MIN_WEARERS, BodyTypeSettings

BODIES_PER_TYPE = 3
"""The least mean size of a type, so that two bodies can be held out and one is left for training."""
SHAPE_SCALE = 2.0
"""The betas are divided by this. They come from photos and are noisy, so they count half."""
LEAST_SPREAD_CM = 1.0
"""A smaller standard deviation is only rounding, which standardising must not magnify."""
CLUSTERED_SAMPLE = 10_000
"""The centres are found among at most this many points, which place them to within a millimetre or two."""
RESTART_BUDGET = 10_000
"""Bodies times restarts. A few dozen bodies have many near-equal groupings, and need many restarts."""
SHORTER_CM, TALLER_CM = 158, 170
"""About the shortest and the tallest fifth of adult women lie beyond these."""

_BUILDS = {"slender": 0, "medium": 86, "curvy": 95, "full": 105}
"""The least mean of bust, waist and hips, in cm."""


def type_scale(bodies: Floats) -> Floats:
    """(features,): what each body feature is divided by before distances are taken."""
    spread = np.maximum(bodies[:, :MEASURES].std(0), LEAST_SPREAD_CM)
    return np.r_[spread, np.full(bodies.shape[1] - MEASURES, SHAPE_SCALE)]


def find_types(bodies: Floats, earlier: Ints, settings: BodyTypeSettings) -> tuple[Ints, Ints, list[str]]:
    """Each body's type from 0, then each type's number and name. earlier: each body's last number, or 0."""
    types = cluster_bodies(bodies, settings)
    return types, kept_numbers(types, earlier), name_types(centres(bodies, types))


def residual_betas(measurements: Floats, betas: Floats) -> tuple[Floats, Floats]:
    """Regress betas on [height, bust, waist, hips, 1]. Returns the (5, betas) weights, and the residuals."""
    inputs = np.c_[measurements, np.ones(len(betas))]
    weights = np.linalg.lstsq(inputs, betas, rcond=None)[0]
    return weights, betas - inputs @ weights


def cluster_bodies(bodies: Floats, settings: BodyTypeSettings) -> Ints:
    """Each body's type, from 0, with the largest type first."""
    if len(bodies) < MIN_WEARERS:
        return np.zeros(len(bodies), int)
    count = min(settings.types, max(2, len(bodies) // BODIES_PER_TYPE))
    types = k_means(bodies / type_scale(bodies), count, max(4, RESTART_BUDGET // len(bodies)), settings.seed)
    return np.argsort(np.argsort(-np.bincount(types), kind="stable"))[types]


def k_means(points: Floats, count: int, restarts: int, seed: int) -> Ints:
    """Each point's cluster. There are never more clusters than distinct points."""
    sample = points[:: -(-len(points) // CLUSTERED_SAMPLE)]
    count = min(count, len(np.unique(sample, axis=0)))
    found = KMeans(count, n_init=min(restarts, 200), random_state=seed).fit(sample).predict(points)
    return np.unique(found, return_inverse=True)[1]


def centres(points: Floats, groups: Ints) -> Floats:
    """(groups, dimensions): the mean of each group's points."""
    return indicator(groups) @ points / np.bincount(groups)[:, None]


def name_types(means: Floats) -> list[str]:
    """A distinct name for each mean body: its build, its proportions and its height."""
    names, seen = [], Counter[str]()
    for height, bust, waist, hips in means[:, :MEASURES]:
        build = [name for name, least in _BUILDS.items() if (bust + waist + hips) / 3 >= least][-1]
        stature = "shorter" if height < SHORTER_CM else "taller" if height > TALLER_CM else "mid-height"
        name = ", ".join(filter(None, [build, _proportions(bust, waist, hips), stature]))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names


def _proportions(bust: float, waist: float, hips: float) -> str | None:
    if hips - bust > 12:
        return "fuller hips"
    if bust - hips > 5:
        return "fuller bust"
    if min(bust, hips) - waist > 24:
        return "defined waist"
    return "straight waist" if max(bust, hips) - waist < 18 else None
