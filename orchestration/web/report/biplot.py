"""Bodies and garments on one plane, for any model whose score is a dot product."""

from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

_MIN_POINTS = 3  # With fewer bodies or garments, the centred scores have no second axis.


def biplots(vectors: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One plot for each category and method, from rows sorted by those, with points within ±1.

    The axes are the first two singular vectors of the scores, less each body's and each garment's mean.
    So a garment lies towards the bodies that it suits more than it suits others.
    """
    plots = []
    for (category, method), group in groupby(vectors, itemgetter("category", "method")):
        rows = list(group)
        sides = {kind: [row for row in rows if row["kind"] == kind] for kind in ("bodies", "garments")}
        if min(map(len, sides.values())) < _MIN_POINTS:
            continue
        bodies, garments = (np.array([row["embedding"] for row in side]) for side in sides.values())
        scores = np.nan_to_num((bodies - bodies.mean(0)) @ (garments - garments.mean(0)).T)
        left, strengths, right = np.linalg.svd(scores, full_matrices=False)
        if not strengths[0]:
            continue
        # A singular vector's sign is arbitrary, so the first body fixes it.
        axes = np.sqrt(strengths[:2]) * np.where(left[0, :2] < 0, 1, -1)
        plot = {
            "category": category,
            "method": method,
            "explained": (strengths[:2] ** 2).sum() / (strengths**2).sum(),
        }
        for kind, points in (("bodies", left[:, :2] * axes), ("garments", right[:2].T * axes)):
            places = (points / np.abs(points).max()).tolist()
            plot[kind] = [row | {"x": x, "y": y} for row, (x, y) in zip(sides[kind], places, strict=True)]
        plots.append(plot)
    return plots
