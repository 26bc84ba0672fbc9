"""Who wears which size at one shop: an ordinal regression of the size's rank on her girths."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from models.arrays import Bools, Floats, Ints

STEP = 2
"""Ranks from one size to the next."""
CM_PER_RANK = 2.5
"""The trade's usual grading, of 5 cm a size. Weights and cuts start from it."""
NOISE_RANKS = 0.5
STRAY_RANKS = 6
"""A wear this far from the usual grading is on another scale, such as a label's own 1, 2 and 3."""
SLIP = 1e-4
"""The chance of a size that has nothing to do with her, which bounds the pull of a typing slip."""
WEIGHT_PRIOR, CUT_PRIOR = 0.5, 0.3
"""Against the evidence of one person, for weights in ranks per 10 cm and cuts in ranks."""


@dataclass(frozen=True)
class Scale:
    weights: Floats
    """Of each girth; they sum to 1, so that a body's index is a mean girth in cm."""
    ranks_per_cm: float
    boundaries: Floats
    """The ranks halfway between sizes."""
    shifts: Floats
    """At each boundary, `ranks_per_cm` times the index at which sizes change, less the rank."""
    low: float
    high: float
    """The least and greatest rank worn."""

    def index_at(self, ranks: Floats) -> Floats:
        return (ranks + np.interp(ranks, self.boundaries, self.shifts)) / self.ranks_per_cm


def on_scale(girths: Floats, ranks: Floats) -> Bools:
    """The wears of whole sizes on the shop's usual scale."""
    surplus = ranks - girths.mean(1) / CM_PER_RANK
    usual = np.abs(surplus - np.quantile(surplus, 0.5, method="lower")) < STRAY_RANKS
    phases, counts = np.unique(ranks[usual] % STEP, return_counts=True)
    return usual & (ranks % STEP == phases[counts.argmax()])


def fit_scale(girths: Floats, ranks: Floats, people: Ints) -> Scale:
    """One row for each wear. A person counts by the root of her wears, which are far from independent."""
    counts = np.bincount(people)[people] ** -0.5
    counts *= len(np.unique(people)) / counts.sum()
    centre = counts @ girths / counts.sum()
    offsets = (girths - centre) / 10
    boundaries = np.arange(ranks.min() - STEP / 2, ranks.max() + STEP, STEP)
    below = np.searchsorted(boundaries, ranks) - 1
    usual = np.full(girths.shape[1], 10 / CM_PER_RANK / girths.shape[1])

    def loss(values: Floats) -> tuple[float, Floats]:
        weights, moves, middle = values[: len(usual)], values[len(usual) : -1], values[-1]
        latent, cuts = offsets @ weights + middle, boundaries + moves
        upper, lower = (expit((cuts[side] - latent) / NOISE_RANKS) for side in (below + 1, below))
        chance = np.maximum(upper - lower, 0) + SLIP
        on_upper, on_lower = (counts * p * (1 - p) / NOISE_RANKS / chance for p in (upper, lower))
        on_latent = on_upper - on_lower
        on_cuts = np.bincount(below, on_lower, len(cuts)) - np.bincount(below + 1, on_upper, len(cuts))
        priors = WEIGHT_PRIOR * np.square(weights - usual).sum() + CUT_PRIOR * np.square(moves).sum()
        gradient = [
            offsets.T @ on_latent + 2 * WEIGHT_PRIOR * (weights - usual),
            on_cuts + 2 * CUT_PRIOR * moves,
            [on_latent.sum()],
        ]
        return priors - counts @ np.log(chance), np.concatenate(gradient)

    start = np.r_[usual, np.zeros(len(boundaries)), counts @ ranks / counts.sum()]
    # Every girth keeps some weight, so that a larger one never means a smaller size.
    bounds = [(0.01, None)] * len(usual) + [(None, None)] * (len(boundaries) + 1)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights, cuts = found[: len(usual)] / 10, np.sort(boundaries + found[len(usual) : -1])
    shifts = cuts - found[-1] + weights @ centre - boundaries
    return Scale(weights / weights.sum(), weights.sum(), boundaries, shifts, ranks.min(), ranks.max())
