"""The body side of `dressform`: how far she belongs to each type, and to each neighbourhood of shapes."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from models.arrays import Floats, Ints
from models.recommender.body_types import k_means, type_scale
from models.recommender.catalogue import indicator
from models.recommender.network import Layer

NEIGHBOURHOODS = 12
"""Enough to tell apart the shapes within a type, while each still has a few wearers."""
REACH_CM = 8.0
"""A neighbourhood's radius: a size and a half in girth, or as much in either proportion."""

_PLACES = np.array([[0, 1 / 3, 1 / 3, 1 / 3], [0, 1, -1, 0], [0, 0, -1, 1]]) / REACH_CM
"""From measurements to mean girth, bust - waist and hips - waist. Height plays no part."""


@dataclass(frozen=True)
class Neighbourhoods:
    type_space: Floats
    """(numbers, numbers): from a body to where k-means saw it."""
    type_centres: Floats
    place_space: Floats
    places: Floats
    """(neighbourhoods, 3)"""

    @classmethod
    def of(cls, bodies: Floats, types: Ints, seed: int) -> "Neighbourhoods":
        """types: from 0, with no number missing."""
        type_space = np.diag(1 / type_scale(bodies))
        place_space = np.pad(_PLACES, [(0, 0), (0, bodies.shape[1] - _PLACES.shape[1])])
        points = bodies @ place_space.T
        places = centres(points, k_means(points, NEIGHBOURHOODS, 1, seed))
        return cls(type_space, centres(bodies @ type_space, types), place_space, places)

    def nearness(self, bodies: Floats) -> Floats:
        """(neighbourhoods, bodies): 1 at the centre, and falling off like a Gaussian."""
        return np.exp(-cdist(self.places, bodies @ self.place_space.T, "sqeuclidean"))

    def layer(self, softness: float) -> Layer:
        """A softmax over squared distances to the types, and one over those to the neighbourhoods.

        -|x - c|^2 is 2 c.x - |c|^2 and a term that a softmax ignores, so it is linear in the body.
        """
        parts = [(self.type_centres, self.type_space, softness), (self.places, self.place_space, 1.0)]
        return Layer(
            np.concatenate([2 * points @ space / scale for points, space, scale in parts]),
            np.concatenate([-np.square(points).sum(1) / scale for points, _, scale in parts]),
            "softmax",
            np.repeat([0, 1], [len(self.type_centres), len(self.places)]),
        )


def centres(points: Floats, groups: Ints) -> Floats:
    return indicator(groups) @ points / np.bincount(groups)[:, None]
