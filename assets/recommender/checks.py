"""The training stage's checks, and the reasons that they give."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from assets.runtime.stage import Check

if TYPE_CHECKING:
    from models.recommender.catalogue import Shortfall
    from models.recommender.selection import Selection, Validation

CHECKS = {
    "model_quality": "The new model beats both controls on held-out people.",
    "convergence": "ViBE's loss has fallen, and has settled.",
    "embedding_collapse": "ViBE's garments have not all gathered at one point.",
}
MORE_DATA = 'Add purchases or wears, or add the ViBE release as a source with role = "train".'


def training_checks(selections: dict[str, Selection], kept: list[str]) -> dict[str, Check]:
    """kept: the categories whose earlier model stays."""
    from models.recommender.vibe.health import COLLAPSED, has_converged, mean_distance

    weak = [name for name, found in selections.items() if not found.passed]
    quality = [describe_quality(name, found, name in kept) for name, found in selections.items()]
    # On purchases the loss is that of random batches, whose noise would hide whether it has settled.
    moving = [
        name
        for name, found in selections.items()
        if found.embedding == "vibe" and not has_converged(found.losses)
    ]
    spreads = {
        name: mean_distance(found.models[found.embedding].garments) for name, found in selections.items()
    }
    collapsed = [name for name, spread in spreads.items() if spread < COLLAPSED]
    unsettled = (
        f"ViBE has not settled for {', '.join(moving)}. Raise training.epochs, or lower its learning_rate."
    )
    distances = ", ".join(f"{name} {spread:.2f}" for name, spread in spreads.items())
    return {
        "model_quality": Check(not weak, " ".join(quality), weak),
        "convergence": Check(not moving, unsettled if moving else "ViBE's loss has settled.", moving),
        "embedding_collapse": Check(
            not collapsed,
            f"Mean distance between ViBE's garments: {distances}. Under {COLLAPSED} it tells none apart.",
            collapsed,
        ),
    }


def describe_untrained(missing: dict[str, Shortfall]) -> str:
    """One warning for all the categories that have no model, from what each one lacks."""
    categories = defaultdict(list)
    for name, shortfall in missing.items():
        categories[shortfall.need].append(f"{name} ({shortfall.found})")
    sentences = (
        f"A model needs {need}. These lack that: {', '.join(names)}." for need, names in categories.items()
    )
    return " ".join([*sentences, MORE_DATA])


def describe_quality(category: str, selection: Selection, earlier_stays: bool) -> str:
    """The best new method's results and, if it failed, why, and what is served."""
    sentences = []
    for measure, result in selection.results.items():
        if np.isnan(result.value):
            sentences.append(f"{category}: too few people could be held out to measure {measure}.")
            continue
        scores = f"{category}: {selection.best}'s {measure} is {result.value:.3f}"
        scores += f" against the controls' {result.control:.3f}"
        sentences.append(
            f"{scores}." if selection.passed else f"{scores}, {_failure(measure, result, selection)}"
        )
    if not selection.passed:
        sentences.append(
            "The earlier model stays." if earlier_stays else f"It is served with a warning. {MORE_DATA}"
        )
    return " ".join(sentences)


def _failure(measure: str, result: Validation, selection: Selection) -> str:
    from models.recommender.selection import AUC

    if result.gain <= 0:
        return "so no model beats them."
    if result.gain < selection.min_gain:
        return f"a gain of less than training.min_gain ({selection.min_gain:g})."
    doubt = "too little was held out to tell that gain from chance"
    if not np.isnan(result.noise):
        cause = (
            "the validation folds are so few, or differ so much,"
            if measure == AUC
            else "the held-out customers are so few"
        )
        doubt = f"{cause} that chance could give a gain of {result.noise:.3f}"
    return f"but {doubt}." + (" Raise training.validation_folds." if measure == AUC else "")
