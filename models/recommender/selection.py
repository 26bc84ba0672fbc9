"""Which method is served, and whether it may replace the one that is."""

from dataclasses import dataclass

import numpy as np

from models.device import torch_device
from models.recommender.catalogue import Catalogue
from models.recommender.evaluation.metrics import half_interval, mean_of_known
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import validation_splits
from models.recommender.methods import CONTROLS, Methods, Trained
from models.recommender.network import Model, ServedModel
from models.recommender.settings import TrainingSettings
from models.recommender.vibe.embedding import Embedding
from models.ridge import Ridge

CONFIDENCE = 0.9
"""Two-sided, so a model that is no better than the controls passes at most one time in twenty."""
CARRY_PENALTY = 0.1
"""Of the ridge regression that extends a kept model to new garments."""


@dataclass(frozen=True)
class Selection:
    dressform: Model
    vibe: Embedding
    """Both refitted on everything."""
    best: str
    validation: dict[str, float]
    """Per-body AUC on held-out people and styles, for the two methods and the two controls."""
    passed: bool

    @property
    def models(self) -> dict[str, Model]:
        return {"dressform": self.dressform, "vibe": self.vibe}

    @property
    def control_auc(self) -> float:
        return max(self.validation[name] for name in CONTROLS)


def select_method(methods: Methods) -> Selection:
    """Validate both methods, and see whether the better one beats both controls by more than chance."""
    catalogue, settings = methods.catalogue, methods.settings
    folds = validation_splits(catalogue, settings.validation_folds, settings.seed)
    tests = [HeldOut.of(catalogue, fold) for fold in folds]
    *kernels, dressform = methods.dressform([*folds, catalogue.whole])
    *embeddings, vibe = methods.vibe([*folds, catalogue.whole])
    validated: list[Trained] = [
        ("dressform", kernels),
        ("vibe", embeddings),
        *methods.controls(folds, kernels),
    ]
    aucs = {
        name: np.array([test.auc(model) for test, model in zip(tests, models, strict=True)])
        for name, models in validated
    }
    means = {name: mean_of_known(values) for name, values in aucs.items()}
    best = "vibe" if means["vibe"] > means["dressform"] else "dressform"
    gains = [aucs[best] - aucs[control] for control in CONTROLS]
    passed = all(
        mean_of_known(gain) >= settings.min_gain and mean_of_known(gain) > half_interval(gain, CONFIDENCE)
        for gain in gains
    )
    return Selection(dressform, vibe, best, means, passed)


def train_recommender(
    catalogue: Catalogue, settings: TrainingSettings, device: str, earlier: ServedModel | None
) -> tuple[Selection, Model | None]:
    """Train and validate. If no method passes, also return the earlier model, extended to new garments."""
    methods = Methods.of(catalogue, settings, torch_device(device))
    selection = select_method(methods)
    if selection.passed or earlier is None:
        return selection, None
    features, mean = methods.features.wear, earlier.vectors.mean(0)
    weights = Ridge(features[earlier.garments]).weights(earlier.vectors - mean, CARRY_PENALTY)
    garments = features @ weights + mean
    garments[earlier.garments] = earlier.vectors
    return selection, Model(earlier.network(catalogue.bodies), garments, earlier.network)
