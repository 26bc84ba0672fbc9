"""Which method is served, and whether it may replace the one that is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from models.arrays import Floats
from models.device import torch_device
from models.recommender.catalogue import Catalogue
from models.recommender.customers.models import CustomerMethods, swaps
from models.recommender.customers.rankers import Ranker
from models.recommender.evaluation.metrics import half_interval, mean_of_known, swap_half_interval
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import validation_splits
from models.recommender.kernel.model import train_on_judgements
from models.recommender.methods import CONTROLS, Methods, Trained
from models.recommender.network import Model, ServedModel
from models.recommender.settings import TrainingSettings
from models.ridge import Ridge

CONFIDENCE = 0.9
"""Two-sided, so a model that is no better than the controls passes at most one time in twenty."""
CARRY_PENALTY = 0.1
"""Of the ridge regression that extends a kept model to new garments."""
LEAST_NOISE = 0.01
"""Of AUC or swap accuracy. Folds that happen to agree do not make a measure more exact than this."""
AUC, SWAP = "AUC", "swap accuracy"
"""The measure on held-out wearers and styles, and the one on held-out customers."""


@dataclass(frozen=True)
class Validation:
    """One method's result on one measure."""

    value: float
    control: float
    """The better control's value."""
    noise: float
    """The gain over the controls that chance could give; NaN if too little was held out to say."""

    @property
    def gain(self) -> float:
        return self.value - self.control

    def passes(self, min_gain: float) -> bool:
        return self.gain >= min_gain and self.gain > self.noise


@dataclass
class Selection:
    min_gain: float
    models: dict[str, Model] = field(default_factory=dict)
    """By method, each fitted on all the data."""
    validation: dict[str, dict[str, Validation]] = field(default_factory=dict)
    """By measure, and then by method."""
    embedding: str = "vibe"
    losses: Floats = field(default_factory=lambda: np.zeros((0, 2)))
    """The triplet embedding whose training is checked, and its (epochs, terms) losses."""

    @property
    def best(self) -> str:
        """The method with the greatest mean gain, in which a noisier measure counts for less.

        A lead within the noise is a tie, which `dressform` wins, so the method does not change by chance.
        """
        measures = list(self.validation.values())
        noise = np.fmax([np.mean([own.noise for own in found.values()]) for found in measures], LEAST_NOISE)

        def gain(method: str) -> float:
            gains = np.nan_to_num([found[method].gain for found in measures])
            return float(np.average(gains + noise * (method == "dressform"), weights=1 / noise))

        return max(self.models, key=gain)

    @property
    def results(self) -> dict[str, Validation]:
        """The best method's, by measure."""
        return {measure: found[self.best] for measure, found in self.validation.items()}

    @property
    def passed(self) -> bool:
        return any(result.passes(self.min_gain) for result in self.results.values())


def train_recommender(
    catalogue: Catalogue, settings: TrainingSettings, device: str, earlier: ServedModel | None
) -> tuple[Selection, Model | None]:
    """Train and validate. If no method passes, also return the earlier model, extended to new garments."""
    methods = Methods.of(catalogue, settings, torch_device(device))
    selection = select_method(methods)
    if selection.passed or earlier is None:
        return selection, None
    features, mean = methods.features.wear, earlier.vectors.mean(0)
    garments = np.tile(mean, (len(features), 1))
    if features.size:
        garments += features @ Ridge(features[earlier.garments]).weights(
            earlier.vectors - mean, CARRY_PENALTY
        )
    garments[earlier.garments] = earlier.vectors
    return selection, Model(earlier.network(catalogue.bodies), garments, earlier.network)


def select_method(methods: Methods) -> Selection:
    """Train and validate each method on the wears and on the purchases, where there are enough of them."""
    selection = Selection(methods.settings.min_gain)
    if not methods.catalogue.missing_wears():
        _learn_from_wears(methods, selection)
    if methods.catalogue.purchases.enough:
        _learn_from_purchases(methods, selection)
    return selection


def _learn_from_wears(methods: Methods, selection: Selection) -> None:
    catalogue, settings = methods.catalogue, methods.settings
    folds = validation_splits(catalogue, settings.validation_folds, settings.seed)
    tests, splits = [HeldOut.of(catalogue, fold) for fold in folds], [*folds, catalogue.whole]
    kernels, embeddings = methods.dressform(splits), methods.vibe(splits)
    candidates: dict[str, Sequence[Model]] = {
        "dressform": kernels,
        "vibe": embeddings,
        "vibe_same_inputs": methods.vibe_same_inputs(splits),
    }
    trained: list[Trained] = [*candidates.items(), *methods.controls(folds, kernels[:-1])]
    aucs = {name: np.array(list(map(HeldOut.auc, tests, models))) for name, models in trained}
    control = max(mean_of_known(aucs[name]) for name in CONTROLS)
    selection.validation[AUC], selection.losses = {}, embeddings[-1].losses
    for name, models in candidates.items():
        # A method must beat each control by more than chance, so the higher of the two bars counts.
        bars = [mean_of_known(aucs[c]) + half_interval(aucs[name] - aucs[c], CONFIDENCE) for c in CONTROLS]
        selection.validation[AUC][name] = Validation(
            mean_of_known(aucs[name]), control, np.max(bars) - control
        )
        selection.models[name] = models[-1]


def _learn_from_purchases(methods: Methods, selection: Selection) -> None:
    """The networks learn from the training customers. The served vectors then summarise every customer."""
    catalogue, from_wears = methods.catalogue, dict(selection.models)
    training, held_out = catalogue.purchases.split_by_customer(methods.settings.seed)
    customers = CustomerMethods(methods, training)
    triplet, everybody = customers.triplet(), customers.buyers_in(catalogue.purchases)
    rankers: dict[str, Ranker] = {"dressform": customers.softmax(), "vibe_same_inputs": triplet}
    if from_wears:
        rankers["vibe"] = triplet
    else:
        selection.embedding, selection.losses = "vibe_same_inputs", triplet.losses[:, None]
        if len(catalogue.pairs):
            from_wears["dressform"] = train_on_judgements(catalogue, methods.features, methods.settings)
    selection.validation[SWAP] = {}
    for name, ranker in rankers.items():
        prior = from_wears.get(name)
        weight = customers.wear_weight(ranker, prior, held_out)
        found = swaps(
            customers.model(ranker, customers.buyers, prior, weight), catalogue.garments.style, held_out
        )
        # Each control scores the body alone or the garment alone, so its swap accuracy is exactly a half.
        selection.validation[SWAP][name] = Validation(
            mean_of_known(found), 0.5, swap_half_interval(found, CONFIDENCE)
        )
        selection.models[name] = customers.model(ranker, everybody, prior, weight)
