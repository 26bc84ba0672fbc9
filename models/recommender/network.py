"""The served form of a model: a small network for bodies, and a stored vector for each garment.

warehouse/macros/11_body_vector.sql evaluates the same network, and a test holds the two equal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.linalg import block_diag
from scipy.special import softmax

from models.arrays import Bools, Floats, Ints

MEASURES = 4
"""A body's features start with this many measurements: height, bust, waist and hips, in cm."""
INPUTS = 16
"""A network receives the measurements clipped to its `BodyRange`, ten betas, her own height, and her cup."""
TRAITS = [14, 1, 2, 3, 15]
"""The inputs that a part learned from customers reads. They are of every height, while models are tall."""
OWN_HEIGHT_CM = (140.0, 195.0)
"""Her own height is clipped to this, which holds nearly all adult women."""

USUAL_HEIGHTS = (0.05, 0.95)
"""Height is clipped to these quantiles, or every short shopper would be matched to the shortest model."""
FAR_CM = np.array([20.0, 10.0, 10.0, 10.0, 10.0, 10.0])
"""A body this far outside the range gets a warning: two sizes in girth, and twice that in height."""
GRID_CM = 2.5
"""Bounds are moved outwards to the middle of a cell this wide, so that none is one person's measurement."""

Activation = Literal["linear", "relu", "softmax", "unit"]


@dataclass(frozen=True)
class Layer:
    weights: Floats
    """(units, inputs). Any further inputs are ignored."""
    bias: Floats
    blocks: Ints
    """(units,): each unit's block, from 0."""
    activations: tuple[Activation, ...]
    """One for each block. A softmax is taken, or `unit` scales to length one, within the block."""

    @classmethod
    def of(cls, weights: Floats, bias: Floats, activation: Activation) -> "Layer":
        """A layer of one block."""
        return cls(weights, bias, np.zeros(len(bias), int), (activation,))

    def __call__(self, inputs: Floats) -> Floats:
        values = inputs[:, : self.weights.shape[1]] @ self.weights.T + self.bias
        for block, activation in enumerate(self.activations):
            units = self.blocks == block
            if activation == "relu":
                values[:, units] = np.maximum(values[:, units], 0)
            elif activation == "softmax":
                values[:, units] = softmax(values[:, units], axis=1)
            elif activation == "unit":
                values[:, units] /= np.maximum(np.linalg.norm(values[:, units], axis=1, keepdims=True), 1e-12)
        return values


def side_by_side(left: Sequence[Layer], right: Sequence[Layer]) -> tuple[Layer, ...]:
    """The layers of one network that gives the outputs of `left`, followed by those of `right`."""
    layers = []
    for depth in range(max(len(left), len(right))):
        one, other = (side[depth] if depth < len(side) else _identity(side[-1]) for side in (left, right))
        if depth:
            weights = block_diag(one.weights, other.weights)
        else:  # both read the same inputs
            weights = np.vstack(
                [np.pad(w, [(0, 0), (0, INPUTS - w.shape[1])]) for w in (one.weights, other.weights)]
            )
        blocks = np.r_[one.blocks, other.blocks + len(one.activations)]
        layers.append(
            Layer(weights, np.r_[one.bias, other.bias], blocks, one.activations + other.activations)
        )
    return tuple(layers)


def _identity(before: Layer) -> Layer:
    return Layer.of(np.eye(len(before.bias)), np.zeros(len(before.bias)), "linear")


@dataclass(frozen=True)
class BodyRange:
    """Usual heights in training, and the range of bust, waist, hips, bust - waist and hips - waist."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, bodies: Floats) -> "BodyRange":
        low, high = _extents(bodies).min(0), _extents(bodies).max(0)
        low[0], high[0] = np.quantile(bodies[:, 0], USUAL_HEIGHTS)
        below, above = np.ceil(low / GRID_CM - 0.5) - 0.5, np.floor(high / GRID_CM + 0.5) + 0.5
        return cls(GRID_CM * below, GRID_CM * above)

    def with_girths_of(self, other: "BodyRange") -> "BodyRange":
        """These heights, and the girths of both ranges."""
        low, high = np.minimum(self.low, other.low), np.maximum(self.high, other.high)
        return BodyRange(np.r_[self.low[0], low[1:]], np.r_[self.high[0], high[1:]])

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


def cup_excess(bodies: Floats, cups: Floats | float) -> Floats:
    """By how many cups hers is larger than is usual at her bust: a C at 92 cm, and one more each 10 cm.

    It tells a full bust from a broad back, which her girths do not. It is 0 if her cup is NaN.
    """
    return np.nan_to_num(cups - 3 - (bodies[:, 1] - 92) / 10)


@dataclass(frozen=True)
class Network:
    body_range: BodyRange
    layers: tuple[Layer, ...]

    def __call__(self, bodies: Floats, cups: Floats | float = np.nan) -> Floats:
        """(bodies, dimensions), from (bodies, 14) features or (bodies, 4) measurements, and any cups."""
        values: Floats = np.zeros((len(bodies), INPUTS))
        values[:, : bodies.shape[1]] = self.body_range.clip(bodies)
        values[:, -2], values[:, -1] = bodies[:, 0].clip(*OWN_HEIGHT_CM), cup_excess(bodies, cups)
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
