"""Holding out people and garments."""

from typing import Literal

import numpy as np

from models.arrays import Bools, Ints
from models.recommender.catalogue import Catalogue, Split, indicator

Unit = Literal["style", "colourway"]

HELD_OUT = 0.2
LEAST_HELD_OUT = 2
"""Bodies of each type, so that the largest type does not decide the result (ViBE, section 4)."""


def random_split(catalogue: Catalogue, unit: Unit, seed: int, run: int) -> Split:
    """The paper's split. By `style`, a style's colourways stay together, since they share their wearers."""
    random = np.random.default_rng([seed, run])
    bodies = _training_bodies(catalogue.types, random)
    return Split(bodies, _garment_folds(catalogue, unit, round(1 / HELD_OUT), random) != 0)


def validation_splits(catalogue: Catalogue, folds: int, seed: int) -> list[Split]:
    """Splits that hold out each style once, each time with other people."""
    random = np.random.default_rng([seed, folds, len(catalogue.garments)])
    fold = _garment_folds(catalogue, "style", folds, random)
    return [Split(_training_bodies(catalogue.types, random), fold != at) for at in range(folds)]


def stratified_folds(strata: Ints, folds: int, random: np.random.Generator) -> Ints:
    """A fold for each item, dealt so that every fold has its share of every stratum."""
    order = np.lexsort((random.random(len(strata)), strata))
    return (np.argsort(order) + random.integers(folds)) % folds


def _training_bodies(types: Ints, random: np.random.Generator) -> Bools:
    training = types >= 0
    for kind in np.unique(types[training]):
        members = random.permutation(np.flatnonzero(types == kind))
        held_out = min(max(LEAST_HELD_OUT, round(HELD_OUT * len(members))), len(members) - 1)
        training[members[:held_out]] = False
    return training


def _garment_folds(catalogue: Catalogue, unit: Unit, folds: int, random: np.random.Generator) -> Ints:
    """Stratified by which types wear a garment, so that a fold holds its share of each type's positives."""
    units = catalogue.garments.style if unit == "style" else np.arange(len(catalogue.garments))
    worn_by = indicator(units) @ catalogue.labels.suits.T > 0
    return stratified_folds(worn_by @ 2 ** np.arange(worn_by.shape[1]), folds, random)[units]
