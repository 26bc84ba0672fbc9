"""Body types: k-means on standardised measurements and shape (ViBE, section 3.2)."""

from collections import Counter

import numpy as np
from sklearn.cluster import KMeans

from models.arrays import Floats, Ints
from models.recommender.catalogue import MIN_WEARERS
from models.recommender.network import MEASURES
from models.recommender.settings import BodyTypeSettings

BODIES_PER_TYPE = 3
"""Fewer types are made than would average this, so that two can be held out and one learned from."""
SHAPE_SCALE = 2.0
"""What photos add to the measurements is noisy, so it counts half, in standard deviations of the betas."""
LEAST_SPREAD_CM = 1.0
"""A smaller spread is the tape's rounding, and is not stretched to count like a real one."""
RESTART_BUDGET = 10_000
"""Bodies times restarts. A few dozen bodies have many near-equal groupings, and need many restarts."""

_BUILDS = {"slender": 0, "medium": 86, "curvy": 95, "full": 105}
"""The least mean of bust, waist and hips, in cm."""


def type_scale(bodies: Floats) -> Floats:
    """What each of a body's numbers is divided by before distances are taken."""
    spread = np.maximum(bodies[:, :MEASURES].std(0), LEAST_SPREAD_CM)
    return np.r_[spread, np.full(bodies.shape[1] - MEASURES, SHAPE_SCALE)]


def cluster_bodies(bodies: Floats, settings: BodyTypeSettings) -> Ints:
    """Each body's type, from 0, with the largest type first."""
    if len(bodies) < MIN_WEARERS:
        return np.zeros(len(bodies), int)
    count = min(settings.types, max(2, len(bodies) // BODIES_PER_TYPE))
    types = k_means(bodies / type_scale(bodies), count, max(4, RESTART_BUDGET // len(bodies)), settings.seed)
    return np.argsort(np.argsort(-np.bincount(types), kind="stable"))[types]


def k_means(points: Floats, count: int, restarts: int, seed: int) -> Ints:
    """Each point's cluster. There are never more clusters than distinct points."""
    count = min(count, len(np.unique(points, axis=0)))
    found = KMeans(count, n_init=min(restarts, 200), random_state=seed).fit_predict(points)
    return np.unique(found, return_inverse=True)[1]


def name_types(centres: Floats, bodies: Floats) -> list[str]:
    """A distinct name for each centre: its build, its proportions, and its height among these bodies."""
    heights = (centres[:, 0] - bodies[:, 0].mean()) / type_scale(bodies)[0]
    names, seen = [], Counter[str]()
    for (_, bust, waist, hips), height in zip(centres[:, :MEASURES], heights, strict=True):
        build = [name for name, least in _BUILDS.items() if (bust + waist + hips) / 3 >= least][-1]
        stature = "shorter" if height < -0.5 else "taller" if height > 0.5 else "mid-height"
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
