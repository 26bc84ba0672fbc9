"""The served form of a model: a small network for bodies, and a stored vector for each garment.

warehouse/macros/11_body_vector.sql evaluates the same network, and a test holds the two equal.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import softmax

from models.arrays import Bools, Floats, Ints

MEASURES = 4
"""A body's features start with this many measurements: height, bust, waist and hips, in cm."""

USUAL_HEIGHTS = (0.05, 0.95)
"""Height is clipped to these quantiles, or every short shopper would be matched to the shortest model."""
FAR_CM = np.array([20.0, 10.0, 10.0, 10.0, 10.0, 10.0])
"""A body this far outside the range gets a warning: two sizes in girth, and twice that in height."""


@dataclass(frozen=True)
class Layer:
    weights: Floats
    """(units, inputs)"""
    bias: Floats
    activation: Literal["relu", "softmax", "unit"]
    blocks: Ints
    """(units,): a softmax is taken within each block."""

    def __call__(self, inputs: Floats) -> Floats:
        sums = inputs @ self.weights.T + self.bias
        if self.activation == "relu":
            return np.maximum(sums, 0)
        if self.activation == "unit":
            return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
        for block in np.unique(self.blocks):
            sums[:, self.blocks == block] = softmax(sums[:, self.blocks == block], axis=1)
        return sums


@dataclass(frozen=True)
class BodyRange:
    """Usual heights in training, and the range of bust, waist, hips, bust - waist and hips - waist."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, bodies: Floats) -> "BodyRange":
        low, high = _extents(bodies).min(0), _extents(bodies).max(0)
        low[0], high[0] = np.quantile(bodies[:, 0], USUAL_HEIGHTS)
        return cls(low, high)

    def clip(self, bodies: Floats) -> Floats:
        """The bodies with their measurements clipped to the range, as the network receives them."""
        inside = bodies.copy()
        inside[:, :MEASURES] = bodies[:, :MEASURES].clip(self.low[:MEASURES], self.high[:MEASURES])
        return inside

    def is_far(self, bodies: Floats) -> Bools:
        beyond = np.abs(_extents(bodies) - _extents(bodies).clip(self.low, self.high))
        return (beyond > FAR_CM).sum(1) > 0


def _extents(bodies: Floats) -> Floats:
    return np.column_stack([bodies[:, :MEASURES], bodies[:, [1, 3]] - bodies[:, [2]]])


@dataclass(frozen=True)
class Network:
    body_range: BodyRange
    layers: tuple[Layer, ...]

    def __call__(self, bodies: Floats) -> Floats:
        values = self.body_range.clip(bodies)
        for layer in self.layers:
            values = layer(values)
        return values


@dataclass(frozen=True)
class Vectors:
    """A trained method's vectors for a catalogue. A body's row dotted with a garment's is the score."""

    bodies: Floats
    garments: Floats


@dataclass(frozen=True)
class Model(Vectors):
    """A method that can be served, since it embeds bodies that it never saw."""

    network: Network


@dataclass(frozen=True)
class ServedModel:
    """A published model: its network, the catalogue's indices of its garments, and their vectors."""

    network: Network
    garments: Ints
    vectors: Floats
