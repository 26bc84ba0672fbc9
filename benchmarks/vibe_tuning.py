"""The random search that chose the hyperparameters of `vibe_same_inputs`.

It scores validation folds that lie inside the training part of one split of the ViBE release, so that
split's test people and styles play no part.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from assets.recommender.inputs import Inputs
from benchmarks.harness import print_rows
from benchmarks.release import release_home
from models.recommender.catalogue import Catalogue
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import random_split, validation_splits
from models.recommender.kernel.features import wear_features
from models.recommender.settings import TrainingSettings
from models.recommender.vibe.embedding import train_vibe
from models.recommender.vibe.same_inputs import components

TRIALS, FOLDS = 48, 5
SPACE: dict[str, list[float]] = {
    "components": [32, 64, 128, 256],
    "input_length": [1, 3, 10],
    "epochs": [30, 60, 120],
    "learning_rate": [0.003, 0.01, 0.03],
    "weight_decay": [0.0001, 0.001, 0.01],
    "positive_margin": [0, 0.3, 0.6],
    "negative_margin": [1, 1.4, 2],
}


def validation_aucs(catalogue: Catalogue, trials: list[dict[str, float]]) -> list[float]:
    outer, defaults = random_split(catalogue, "style", 0, 0), TrainingSettings()
    types = np.where(outer.bodies, catalogue.types, -1)
    inner = replace(catalogue, types=types, wears=catalogue.wears_in(outer))
    folds = validation_splits(inner, FOLDS, 0)
    tests, features = [HeldOut.of(inner, fold) for fold in folds], wear_features(inner, defaults.landmarks)
    reduced = {count: components(features, int(count)) for count in SPACE["components"]}
    found = []
    for trial in trials:
        settings = defaults.model_copy(update={k: v for k, v in trial.items() if hasattr(defaults, k)})
        inputs = {"kernel": trial["input_length"] * reduced[trial["components"]]}
        models = train_vibe(inner, folds, settings, torch.device("cpu"), inputs=inputs)
        found.append(float(np.mean(list(map(HeldOut.auc, tests, models)))))
    return found


def main() -> None:
    random = np.random.default_rng(0)
    trials = [
        {name: values[random.integers(len(values))] for name, values in SPACE.items()} for _ in range(TRIALS)
    ]
    with TemporaryDirectory() as folder:
        home = release_home(Path(folder), "*body_types,*verdicts")
        inputs = Inputs.stored(home.results)
    aucs = np.array([validation_aucs(inputs.category(name).catalogue, trials) for name in ("dress", "top")]).T
    print_rows(
        [*SPACE, "dress", "top"],
        (
            [*map(str, trials[at].values()), *(f"{auc:.3f}" for auc in aucs[at])]
            for at in np.argsort(-aucs.mean(1))
        ),
    )


if __name__ == "__main__":
    main()
