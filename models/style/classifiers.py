"""Cross-validated accuracy of body shape classifiers on the shapes that profiles state (section 8.1)."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from models.arrays import Floats, Ints
from models.style.affinity import row_hashes
from models.style.densenet import densenet_labels
from models.style.features import GIRTHS
from models.style.labels import ROUND, is_round, ratio_labels
from models.style.shapes import encode
from models.style.splits import assign_folds

FOLDS = 5


def compare_classifiers(
    features: Floats, labels: Ints, ffit: Ints | None, seed: int, tested_folds: int = FOLDS
) -> dict[str, list[float]]:
    """Each method's accuracy in each fold, from features (n, 15) and the stated labels (n,).

    `ffit` (n,) is the label that the Female Figure Identification Technique's rules give each body, or None
    if the girths are too uncertain for them. Only the first `tested_folds` of the five folds are tested.
    Bodies with equal features may be one person in two sources, so they share a fold.
    """
    girths = features[:, GIRTHS].T
    by_rule = {} if ffit is None else {"ffit": np.where(is_round(*girths), ROUND, ffit)}
    by_rule["ratio_rules"] = ratio_labels(*girths)
    folds = assign_folds(row_hashes(features, seed), labels, FOLDS, seed)
    accuracy: dict[str, list[float]] = {}
    for fold in range(tested_folds):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        inputs = encode(features, train)
        boosting = HistGradientBoostingClassifier(
            max_iter=40, max_depth=4, min_samples_leaf=5, early_stopping=False, random_state=seed
        )
        answers = {
            "densenet": densenet_labels(inputs[train], labels[train], inputs[test], seed),
            "gradient_boosting": boosting.fit(inputs[train], labels[train]).predict(inputs[test]),
            **{method: given[test] for method, given in by_rule.items()},
            "majority": np.bincount(labels[train]).argmax(),
        }
        for method, answer in answers.items():
            accuracy.setdefault(method, []).append(float(np.mean(answer == labels[test])))
    return accuracy
