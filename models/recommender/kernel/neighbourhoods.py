"""The body side of `dressform`: soft memberships of the body types and of finer clusters of shape."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from models.arrays import Floats, Ints
from models.recommender.body_types import centres, k_means, type_scale
from models.recommender.network import Layer

NEIGHBOURHOODS = 12
"""Enough to tell apart the shapes within a type, while each still has a few wearers."""
RADIUS_CM = 8.0
"""A neighbourhood's radius: a size and a half in girth, or as much in either proportion."""

_SHAPE_AXES = np.array([[0, 1 / 3, 1 / 3, 1 / 3], [0, 1, -1, 0], [0, 0, -1, 1]]) / RADIUS_CM
"""From measurements to mean girth, bust - waist and hips - waist. Height plays no part."""


@dataclass(frozen=True)
class Neighbourhoods:
    type_space: Floats
    """(features, features): scales a body as k-means did when it found the types."""
    type_centres: Floats
    projection: Floats
    points: Floats
    """(neighbourhoods, 3): each one's mean girth, bust - waist and hips - waist, in units of the radius."""

    @classmethod
    def of(cls, bodies: Floats, types: Ints, seed: int) -> "Neighbourhoods":
        """types: from 0, with no number missing."""
        type_space = np.diag(1 / type_scale(bodies))
        projection = np.pad(_SHAPE_AXES, [(0, 0), (0, bodies.shape[1] - _SHAPE_AXES.shape[1])])
        shapes = bodies @ projection.T
        points = centres(shapes, k_means(shapes, NEIGHBOURHOODS, 1, seed))
        return cls(type_space, centres(bodies @ type_space, types), projection, points)

    def nearness(self, bodies: Floats) -> Floats:
        """(neighbourhoods, bodies): exp(-squared distance from the centre, in radii)."""
        return np.exp(-cdist(self.points, bodies @ self.projection.T, "sqeuclidean"))

    def layer(self, temperature: float) -> Layer:
        """A softmax over squared distances to the types, and one over those to the neighbourhoods.

        -|x - c|^2 is 2 c.x - |c|^2 and a term that a softmax ignores, so it is linear in the body.
        """
        parts = [
            (self.type_centres, self.type_space, temperature),
            (self.points, self.projection, 1.0),
        ]
        return Layer(
            np.concatenate([2 * points @ space / scale for points, space, scale in parts]),
            np.concatenate([-np.square(points).sum(1) / scale for points, _, scale in parts]),
            np.repeat([0, 1], [len(self.type_centres), len(self.points)]),
            ("softmax", "softmax"),
        )
