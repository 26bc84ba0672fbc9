"""What a wear or a purchase says about a size's edges: the likelihood of an ordinal regression.

Her `margin` at an edge is the least room, in cm, that any of her girths or her build has there. The chance
that she needs no more than a size is logistic(LOGISTIC_PER_SD * margin at its upper edge / sd).
warehouse/macros/08_size_ranges.sql computes the same chance.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import torch
from torch import Tensor

from models.arrays import Bools, Floats, Ints

LOGISTIC_PER_SD = math.pi / math.sqrt(3)
SLIP = 0.002
"""The chance of a size that has nothing to do with her, which bounds the pull of a gift or a typing slip."""


@dataclass(frozen=True)
class Rows:
    """Sizes, with the first four fields as in `Ranges`. Categories, kinds, brands and styles count from 0."""

    base: Floats
    deviation: Floats
    position: Floats
    decides: Bools
    category: Ints
    kind: Ints
    """The kind of label: numbers, letters, jeans' waists, or one scale of own codes."""
    brand: Ints
    style: Ints
    features: Floats
    """(rows, features): words of the description that may change the size, such as stretch."""
    runs_small: Floats
    """The share of the style's reviews that call it small, minus the share that call it large."""


@dataclass(frozen=True)
class Taken:
    """Wears and purchases. Each says that her size lies between two edges of one of the `Rows`."""

    row: Ints
    edge: Ints
    """(taken, 2): the row's edges (0 lower, 1 upper, -1 none) that bound her from below and from above."""
    is_fit: Bools
    """Whether this was her size, with no word that it was small or large."""
    is_purchase: Bools
    person: Ints
    body: Floats
    """(taken, 4): her bust, waist, hips and height in cm."""
    variance: Floats
    """Of the mean of her girths, in cm^2."""
    is_measured: Bools
    """False if her girths were only guessed from the sizes that she took."""

    @property
    def is_misfit(self) -> Bools:
        """Whether she found this size too small or too large."""
        return (self.edge == [1, 0]).sum(1) > 0


def margins(edges: Tensor, weights: Tensor, decides: Tensor, body: Tensor, edge: Tensor) -> Tensor:
    """(taken, 2): her margins at the edges that bound her. Each argument has a row for each of `Taken`."""
    measures = torch.column_stack([body[:, :3].where(decides, -1000), (weights * body).sum(1)])
    return (edges - measures[:, None]).min(2).values.gather(1, edge.clamp(min=0))


def margins_of(edges: Floats, weights: Floats, rows: Rows, taken: Taken) -> Floats:
    """`margins`, from the edges (rows, 2, 4) and the weights of the build (rows, 4) of every size."""
    parts = (edges[taken.row], weights[taken.row], rows.decides[taken.row], taken.body, taken.edge)
    return margins(*map(torch.tensor, parts)).numpy()


def log_chance(room: Tensor, is_bounded: Tensor, sd: Tensor) -> Tensor:
    """The log of the chance that her size lies between two edges, at which she has the margins `room`."""
    within = (room.T * LOGISTIC_PER_SD / sd).sigmoid()
    chance = within[1].where(is_bounded[:, 1], 1) - within[0].where(is_bounded[:, 0], 0)
    return (chance.clamp(min=0) + SLIP).log()


def minimise(loss: Callable[[], Tensor], unknowns: Iterable[Tensor]) -> None:
    """Change the unknowns in place by L-BFGS. The loss is in nats, so a change of 0.001 is nothing."""
    tensors = [value.requires_grad_() for value in unknowns]
    optimizer = torch.optim.LBFGS(
        tensors, max_iter=60, history_size=20, tolerance_change=1e-3, line_search_fn="strong_wolfe"
    )

    def evaluate() -> Tensor:
        optimizer.zero_grad()
        value = loss()
        value.backward()
        return value

    optimizer.step(evaluate)
