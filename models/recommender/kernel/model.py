"""`dressform`: kernel ridge regression from a garment to the bodies that wear it.

For each body type it predicts the propagated label, and for each neighbourhood of shapes the rate at
which its people wore the garment and how judges rate it. A body's score weighs these by her
memberships. Hyperparameters are chosen by cross-validation over the training people and styles.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from models.arrays import Bools, Floats, Ints, sample_indices
from models.recommender.body_types import centres
from models.recommender.catalogue import Catalogue, Split, indicator
from models.recommender.evaluation.metrics import auc_by_body, mean_of_known
from models.recommender.evaluation.splits import stratified_folds
from models.recommender.kernel.neighbourhoods import Neighbourhoods
from models.recommender.kernel.preferences import learn_preferences
from models.recommender.network import BodyRange, Model, Network
from models.recommender.settings import TrainingSettings
from models.ridge import Ridge

PENALTIES = (0.5, 2.0)
TEMPERATURES = (0.3, 1.0)
"""Temperatures of the softmax over body types, in squared standard deviations."""
LOCAL_SHARES = (0.2, 0.4)
"""The neighbourhoods' share of a score. It is never zero, so that bodies of one type rank differently."""
JUDGEMENT_WEIGHTS = (0.4, 0.3, 0.2, 0.1)
JUDGEMENT_COST = 0.005
"""How much validation AUC on wears the judgements may cost: a sixth of the deviation between runs."""

INNER_FOLDS = 5
VALIDATION_BODIES, VALIDATION_STYLES = 64, 2000
"""Enough to choose between a few settings, however large the catalogue."""
NEIGHBOURHOOD_SAMPLE = 2000
"""Customers, which are enough to place a dozen neighbourhoods."""
MIN_MEMBERSHIP = 0.3
"""A neighbourhood learns from a source only if the source's wearers' memberships of it sum to this."""
LABEL_SD = 0.45
"""The standard deviation of a typical label, which wear rates are scaled to."""
PREDICTION_SD = 0.2
"""The standard deviation of a typical prediction, which judges' ratings are scaled to."""
RESIDUAL_SHARE = 0.5
"""The share of a worn style's regression residual that is added back to its prediction."""


@dataclass(frozen=True)
class Hyperparameters:
    penalty: float
    temperature: float
    local_share: float
    judgement_weight: float = 0.0


@dataclass(frozen=True)
class Features:
    """(garments, landmarks) kernel features: for predicting wears, and for predicting judgements."""

    wear: Floats
    judged: Floats


def train_kernel(
    catalogue: Catalogue, features: Features, split: Split, settings: TrainingSettings, propagate: bool = True
) -> Model:
    training = _Training(catalogue, features, split, settings.seed)
    setting = training.choose(LOCAL_SHARES if propagate else (1.0,), settings.judgement_weight)
    network = Network(training.body_range, (training.groups.layer(setting.temperature),))
    return Model(network(catalogue.bodies), training.garment_vectors(setting), network)


def train_on_judgements(catalogue: Catalogue, features: Features, settings: TrainingSettings) -> Model:
    """The judges' ratings alone, over neighbourhoods of the customers, for a category with too few wears."""
    bodies = catalogue.purchases.bodies[sample_indices(catalogue.purchases.liked, NEIGHBOURHOOD_SAMPLE)]
    groups = Neighbourhoods.of(bodies, np.zeros(len(bodies), int), settings.seed)
    network = Network(BodyRange.of(bodies), (groups.layer(1),))
    memberships = network(catalogue.bodies)
    ratings = learn_preferences(features.judged, catalogue.pairs, memberships[:, 1:], groups.points)
    weight = JUDGEMENT_WEIGHTS[0] if settings.judgement_weight is None else settings.judgement_weight
    return Model(memberships, np.pad(weight * PREDICTION_SD * ratings, [(0, 0), (1, 0)]), network)


class _Training:
    """The regression for one split. Each row is a style as listed, since its colourways share wearers."""

    def __init__(self, catalogue: Catalogue, features: Features, split: Split, seed: int) -> None:
        self.catalogue, self.features, self.seed = catalogue, features, seed
        self.pairs = catalogue.pairs_in(split)
        wears = catalogue.wears_in(split)[split.bodies]
        self.bodies = catalogue.bodies[split.bodies]
        self.types = np.unique(catalogue.types[split.bodies], return_inverse=True)[1]
        self.body_range = BodyRange.of(self.bodies)
        self.groups = Neighbourhoods.of(self.bodies, self.types, seed)
        self.is_type = self.groups.layer(1).blocks == 0

        styles = indicator(
            np.where(wears.sum(0) > 0, catalogue.garments.product, -1), len(catalogue.garments)
        )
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
            known[own] = informs = (presence >= MIN_MEMBERSHIP) & (spread > 1e-6)
            scale = np.where(self.is_type, 1, LABEL_SD / np.maximum(spread, 1e-6))
            targets[own] = (targets[own] - targets[own].mean(0)) * scale * informs
        return targets, known

    @cached_property
    def regressions(self) -> list[tuple[Bools, Bools, Ridge]]:
        """A mask of outputs, a mask of styles and a ridge, for outputs known for the same styles."""
        features = self.style_mean @ self.features.wear
        patterns = {column.tobytes(): column for column in self.known.T if column.any()}
        return [
            ((self.known == rows[:, None]).all(0), rows, Ridge(features if rows.all() else features[rows]))
            for rows in patterns.values()
        ]

    @cached_property
    def ratings(self) -> Floats:
        """(garments, types + neighbourhoods): judges' predicted ratings; zero for the types."""
        ratings = np.zeros((len(self.catalogue.garments), len(self.is_type)))
        if len(self.pairs):
            memberships = self.groups.layer(1)(self.body_range.clip(self.catalogue.bodies))[:, ~self.is_type]
            found = learn_preferences(self.features.judged, self.pairs, memberships, self.groups.points)
            ratings[:, ~self.is_type] = PREDICTION_SD * found
        return ratings

    def garment_vectors(self, setting: Hyperparameters) -> Floats:
        predictions = np.zeros((len(self.catalogue.garments), len(self.is_type)))
        for outputs, rows, ridge in self.regressions:
            weights = ridge.weights(self.targets[rows][:, outputs], setting.penalty)
            predictions[:, outputs] = self.features.wear @ weights
        residuals = np.zeros_like(predictions)
        residuals[self.style_numbers] = self.known * (self.targets - self.style_mean @ predictions)
        predictions += RESIDUAL_SHARE * residuals[self.catalogue.garments.product]
        vectors = self._mixed(predictions, self.ratings, setting)
        vectors[:, self.is_type] += (indicator(self.types) @ self.wears > 0).mean(1)
        return vectors

    def _mixed(self, predictions: Floats, ratings: Floats, setting: Hyperparameters) -> Floats:
        from_wears = predictions * np.where(self.is_type, 1 - setting.local_share, setting.local_share)
        return (1 - setting.judgement_weight) * from_wears + setting.judgement_weight * ratings

    def choose(self, local_shares: tuple[float, ...], judgement_weight: float | None) -> Hyperparameters:
        """The hyperparameters with the best per-body AUC on held-out people and held-out styles."""
        if judgement_weight == 1 and len(self.pairs):
            return Hyperparameters(PENALTIES[0], TEMPERATURES[0], local_shares[0], 1)  # wears play no part
        folds = stratified_folds(self.types, INNER_FOLDS, np.random.default_rng(self.seed))
        folds[np.bincount(self.types)[self.types] == 1] = -1
        people = sample_indices(folds >= 0, VALIDATION_BODIES, self.seed)
        styles = np.sort(sample_indices(np.ones(len(self.sources), bool), VALIDATION_STYLES, self.seed))
        targets = np.stack([self._targets(folds != fold)[0] for fold in range(INNER_FOLDS)], 1)
        left_out = {penalty: self._left_out(targets, penalty, styles) for penalty in PENALTIES}
        vectors = {value: self._left_out_bodies(folds, value)[people] for value in TEMPERATURES}
        suits, known = (rows[styles].T[self.types[people]] for rows in (self.targets > 0, self.known))
        ratings = (self.style_mean[styles] @ self.ratings)[:, None]

        def auc(setting: Hyperparameters) -> float:
            garments = self._mixed(left_out[setting.penalty], ratings, setting)
            scores = np.einsum("bk,sbk->bs", vectors[setting.temperature], garments[:, folds[people]])
            return float(np.nan_to_num(mean_of_known(auc_by_body(scores, suits, known))))

        best = max(
            (Hyperparameters(*values) for values in product(PENALTIES, TEMPERATURES, local_shares)), key=auc
        )
        if not len(self.pairs):
            return best
        if judgement_weight is not None:
            return replace(best, judgement_weight=judgement_weight)
        least = auc(best) - JUDGEMENT_COST
        weighted = (replace(best, judgement_weight=weight) for weight in JUDGEMENT_WEIGHTS)
        return next((setting for setting in weighted if auc(setting) >= least), best)

    def _left_out(self, targets: Floats, penalty: float, styles: Ints) -> Floats:
        """targets: (styles, folds, outputs). Returns each of `styles` as predicted from the others."""
        predictions = np.zeros((len(styles), *targets.shape[1:]))
        for outputs, rows, ridge in self.regressions:
            own = targets[rows][:, :, outputs]
            positions = (np.cumsum(rows) - 1)[styles[rows[styles]]]
            found = ridge.left_out(own.reshape(len(own), -1), penalty, positions).reshape(-1, *own.shape[1:])
            predictions[np.ix_(rows[styles], np.ones(INNER_FOLDS, bool), outputs)] = found
        return predictions

    def _left_out_bodies(self, folds: Ints, temperature: float) -> Floats:
        """Each body's vector, when the types' centres are found without her fold."""
        vectors = np.zeros((len(self.bodies), len(self.is_type)))
        for fold in range(INNER_FOLDS):
            kept = folds != fold
            moved = centres(self.bodies[kept] @ self.groups.type_space, self.types[kept])
            vectors[~kept] = replace(self.groups, type_centres=moved).layer(temperature)(self.bodies[~kept])
        return vectors
