"""Whether each of many garments comes in each of many bodies' size, without comparing every pair."""

from dataclasses import dataclass

import numpy as np

from models.arrays import Floats, Ints

UNKNOWN = 1
"""The tier of a garment whose size for her is not known. It is 0 if it fits, and 2 if it does not."""


@dataclass(frozen=True)
class Boundaries:
    """The edges at which garments change tier as a body grows, sorted by garment. The tier starts UNKNOWN."""

    garment: Ints
    heights: Floats
    """(2, boundaries): the band of heights that each holds for, from the first up to the second."""
    edges: Floats
    """(4, boundaries): of bust, waist, hips and build. A body is beyond it if she exceeds any of them."""
    weights: Floats
    """(4, boundaries): of bust, waist, hips and height in the build."""
    step: Ints
    """The change of tier for a body that is beyond it."""

    def tiers(self, bodies: Floats, garments: int) -> Ints:
        """(bodies, garments), for `bodies` (bodies, 4) of bust, waist, hips and height.

        Most boundaries lie wholly below or above a block of similar bodies, and are settled just once.
        """
        least, most = bodies.min(0), bodies.max(0)
        spread = np.abs(self.weights[3]) * (most[3] - least[3])
        is_below = (least[:3, None] > self.edges[:3]).any(0) | (least @ self.weights - spread > self.edges[3])
        is_above = (most[:3, None] <= self.edges[:3]).all(0) & (most @ self.weights + spread <= self.edges[3])
        is_above |= (most[3] < self.heights[0]) | (least[3] >= self.heights[1])
        is_below &= (self.heights[0] <= least[3]) & (most[3] < self.heights[1])
        shared = UNKNOWN + np.bincount(self.garment[is_below], self.step[is_below], garments)
        tiers = np.repeat(shared.astype(np.int8)[:, None], len(bodies), 1)

        near = np.flatnonzero(~is_below & ~is_above)
        edges, heights = self.edges[:, near, None], self.heights[:, near, None]
        is_beyond = (bodies.T[:3, None] > edges[:3]).any(0) | (edges[3] < self.weights[:, near].T @ bodies.T)
        is_beyond &= (heights[0] <= bodies[:, 3]) & (bodies[:, 3] < heights[1])
        changed, starts = np.unique(self.garment[near], return_index=True)
        if len(near):
            tiers[changed] += np.add.reduceat(
                is_beyond * self.step[near, None].astype(np.int8), starts, dtype=np.int8
            )
        return tiers.T
