"""`dressform`: kernel ridge regression from a garment to the bodies that wear it.

For each body type it predicts the propagated label, and for each neighbourhood of shapes the rate at
which its people wore the garment and how judges rate it. A body mixes those by where she lies.
Every setting is chosen inside the training data, on people and styles that are left out.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from models.arrays import Bools, Floats, Ints, sample_indices
from models.recommender.catalogue import Catalogue, Split, indicator
from models.recommender.evaluation.metrics import auc_by_body, mean_of_known
from models.recommender.evaluation.splits import stratified_folds
from models.recommender.kernel.neighbourhoods import Neighbourhoods, centres
from models.recommender.kernel.preferences import learn_preferences
from models.recommender.network import BodyRange, Model, Network
from models.recommender.settings import TrainingSettings
from models.ridge import Ridge

PENALTIES = (0.5, 2.0)
SOFTNESS = (0.3, 1.0)
"""Of the softmax over types, in squared standard deviations."""
LOCAL_SHARES = (0.2, 0.4)
"""How much of a score comes from the neighbourhoods. It is never none, so that no two bodies rank alike."""
JUDGEMENT_WEIGHTS = (0.4, 0.3, 0.2, 0.1)
JUDGEMENT_COST = 0.005
"""The validation AUC on wears that judgements may cost: a sixth of the spread between runs."""

INNER_FOLDS = 5
VALIDATION_BODIES, VALIDATION_STYLES = 64, 2000
"""Enough to choose between a few settings, however large the catalogue."""
LEAST_PRESENCE = 0.3
"""A neighbourhood learns from a source if that many of its models are near."""
LABEL_SPREAD = 0.45
"""The standard deviation of a typical label, which wear rates are scaled to."""
PREDICTION_SPREAD = 0.2
"""That of a typical prediction, which judges' ratings are scaled to."""
OWN_LABEL_SHARE = 0.5
"""How much of what the regression leaves unexplained in a worn style is kept as true of that style."""


@dataclass(frozen=True)
class Hyperparameters:
    penalty: float
    softness: float
    local_share: float
    judgement_weight: float = 0.0


@dataclass(frozen=True)
class Features:
    wear: Floats
    look: Floats


def train_kernel(
    catalogue: Catalogue, features: Features, split: Split, settings: TrainingSettings, propagate: bool = True
) -> Model:
    training = _Training(catalogue, features, split, settings.seed)
    choice = training.choose(LOCAL_SHARES if propagate else (1.0,), settings.judgement_weight)
    network = Network(training.span, (training.groups.layer(choice.softness),))
    return Model(network(catalogue.bodies), training.garment_vectors(choice), network)


class _Training:
    """Works on styles, since a style's colourways share their wearers."""

    def __init__(self, catalogue: Catalogue, features: Features, split: Split, seed: int) -> None:
        self.catalogue, self.features, self.seed = catalogue, features, seed
        self.pairs = catalogue.pairs_in(split)
        wears = catalogue.wears_in(split)[split.bodies]
        self.bodies = catalogue.bodies[split.bodies]
        self.types = np.unique(catalogue.types[split.bodies], return_inverse=True)[1]
        self.span = BodyRange.of(self.bodies)
        self.groups = Neighbourhoods.of(self.bodies, self.types, seed)
        self.is_type = self.groups.layer(1).blocks == 0

        styles = indicator(np.where(wears.sum(0) > 0, catalogue.garments.style, -1), len(catalogue.garments))
        self.style_numbers = np.flatnonzero(styles.sum(1))
        styles = styles[self.style_numbers]
        self.style_mean = sparse.csr_array(styles / styles.sum(1)[:, None], dtype=np.float32)
        self.wears = (wears @ styles.T > 0).astype(np.float32)
        self.sources = catalogue.garments.source[styles.indices[styles.indptr[:-1]]]
        self.targets, self.known = self._targets(np.ones(len(self.bodies), bool))

    def _targets(self, present: Bools) -> tuple[Floats, Bools]:
        """(styles, types + neighbourhoods): the targets, centred in each source, and where they are known."""
        members = np.vstack([indicator(self.types).toarray(), self.groups.nearness(self.bodies)]) * present
        targets = self.wears.T @ members.T
        targets[:, self.is_type] = targets[:, self.is_type] > 0
        known = np.zeros(targets.shape, bool)
        for source in np.unique(self.sources):
            own = self.sources == source
            presence = members @ (self.wears[:, own].sum(1) > 0)
            spread = targets[own].std(0)
            known[own] = informs = (presence >= LEAST_PRESENCE) & (spread > 1e-6)
            scale = np.where(self.is_type, 1, LABEL_SPREAD / np.maximum(spread, 1e-6))
            targets[own] = (targets[own] - targets[own].mean(0)) * scale * informs
        return targets, known

    @cached_property
    def regressions(self) -> list[tuple[Bools, Bools, Ridge]]:
        """One for each set of outputs that are known for the same styles: those outputs and styles."""
        features = self.style_mean @ self.features.wear
        patterns = {column.tobytes(): column for column in self.known.T if column.any()}
        return [
            ((self.known == rows[:, None]).all(0), rows, Ridge(features if rows.all() else features[rows]))
            for rows in patterns.values()
        ]

    @cached_property
    def ratings(self) -> Floats:
        """(garments, types + neighbourhoods): from judgements, and zero for the types."""
        ratings = np.zeros((len(self.catalogue.garments), len(self.is_type)))
        if len(self.pairs):
            memberships = self.groups.layer(1)(self.span.within(self.catalogue.bodies))[:, ~self.is_type]
            found = learn_preferences(self.features.look, self.pairs, memberships, self.groups.places)
            ratings[:, ~self.is_type] = PREDICTION_SPREAD * found
        return ratings

    def garment_vectors(self, choice: Hyperparameters) -> Floats:
        predictions = np.zeros((len(self.catalogue.garments), len(self.is_type)))
        for outputs, rows, ridge in self.regressions:
            weights = ridge.weights(self.targets[rows][:, outputs], choice.penalty)
            predictions[:, outputs] = self.features.wear @ weights
        unexplained = np.zeros_like(predictions)
        unexplained[self.style_numbers] = self.known * (self.targets - self.style_mean @ predictions)
        predictions += OWN_LABEL_SHARE * unexplained[self.catalogue.garments.style]
        vectors = self._mixed(predictions, self.ratings, choice)
        vectors[:, self.is_type] += (indicator(self.types) @ self.wears > 0).mean(1)
        return vectors

    def _mixed(self, predictions: Floats, ratings: Floats, choice: Hyperparameters) -> Floats:
        from_wears = predictions * np.where(self.is_type, 1 - choice.local_share, choice.local_share)
        return (1 - choice.judgement_weight) * from_wears + choice.judgement_weight * ratings

    def choose(self, local_shares: tuple[float, ...], judgement_weight: float | None) -> Hyperparameters:
        """The settings that rank best for people who are left out, among styles that are left out."""
        if judgement_weight == 1 and len(self.pairs):
            return Hyperparameters(PENALTIES[0], SOFTNESS[0], local_shares[0], 1)  # wears play no part
        folds = stratified_folds(self.types, INNER_FOLDS, np.random.default_rng(self.seed))
        folds[np.bincount(self.types)[self.types] == 1] = -1
        people = sample_indices(folds >= 0, VALIDATION_BODIES, self.seed)
        styles = np.sort(sample_indices(np.ones(len(self.sources), bool), VALIDATION_STYLES, self.seed))
        targets = np.stack([self._targets(folds != fold)[0] for fold in range(INNER_FOLDS)], 1)
        left_out = {penalty: self._left_out(targets, penalty, styles) for penalty in PENALTIES}
        vectors = {softness: self._left_out_bodies(folds, softness)[people] for softness in SOFTNESS}
        suits, known = (rows[styles].T[self.types[people]] for rows in (self.targets > 0, self.known))
        ratings = (self.style_mean[styles] @ self.ratings)[:, None]

        def auc(choice: Hyperparameters) -> float:
            garments = self._mixed(left_out[choice.penalty], ratings, choice)
            scores = np.einsum("bk,sbk->bs", vectors[choice.softness], garments[:, folds[people]])
            return float(np.nan_to_num(mean_of_known(auc_by_body(scores, suits, known))))

        best = max(
            (Hyperparameters(*values) for values in product(PENALTIES, SOFTNESS, local_shares)), key=auc
        )
        if not len(self.pairs):
            return best
        if judgement_weight is not None:
            return replace(best, judgement_weight=judgement_weight)
        least = auc(best) - JUDGEMENT_COST
        weighted = (replace(best, judgement_weight=weight) for weight in JUDGEMENT_WEIGHTS)
        return next((choice for choice in weighted if auc(choice) >= least), best)

    def _left_out(self, targets: Floats, penalty: float, styles: Ints) -> Floats:
        """targets: (styles, folds, outputs). Returns each of `styles` as predicted from the others."""
        predictions = np.zeros((len(styles), *targets.shape[1:]))
        for outputs, rows, ridge in self.regressions:
            own = targets[rows][:, :, outputs]
            places = (np.cumsum(rows) - 1)[styles[rows[styles]]]
            found = ridge.left_out(own.reshape(len(own), -1), penalty, places)
            predictions[np.ix_(rows[styles], np.ones(INNER_FOLDS, bool), outputs)] = found.reshape(
                -1, *own.shape[1:]
            )
        return predictions

    def _left_out_bodies(self, folds: Ints, softness: float) -> Floats:
        """Each body's vector, when the types' centres are found without her fold."""
        vectors = np.zeros((len(self.bodies), len(self.is_type)))
        for fold in range(INNER_FOLDS):
            kept = folds != fold
            moved = centres(self.bodies[kept] @ self.groups.type_space, self.types[kept])
            vectors[~kept] = replace(self.groups, type_centres=moved).layer(softness)(self.bodies[~kept])
        return vectors
