"""Cross-validation of the style map and its baselines.

The photos are split into `folds + 1` folds. The last is the validation set, which chooses the kind of
feature. Each other fold is tested once, by models that saw none of its photos or labels.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.style.densities import Densities
from models.style.outfits import Outfits
from models.style.precision import chance, precisions
from models.style.settings import StyleSettings
from models.style.shapes import encode
from models.style.splits import assign_folds
from models.style.style_map import fit_style_map

SPLITS = ("paper", "celebrity")
METHODS = ("style_map", "plain_features", "acmr")
MIN_GROUPS = 3  # people or photos of a shape type: one each to test, to validate and to train on
UNSEEN_TYPE_SCORE = -1e30  # the score of a type that a fold never saw


@dataclass(frozen=True)
class Result:
    """One method's average precision in one category."""

    category: str
    method: str
    shape_types: Ints  # (K,)
    by_type: Floats  # (directions, K), NaN for a type that was never tested
    jackknife: Floats  # (folds, directions): the mean over types, with each fold left out in turn


def split_folds(outfits: Outfits, split: str, settings: StyleSettings) -> Ints:
    """Each photo's fold. The `paper` split divides each person's photos; `celebrity` divides the people."""
    strata = outfits.people if split == "paper" else outfits.shape_types
    return assign_folds(_split_groups(outfits, split), strata, settings.folds + 1, settings.seed)


def _split_groups(outfits: Outfits, split: str) -> Ints:
    return outfits.duplicate_groups if split == "paper" else outfits.people


def _categories(outfits: Outfits, split: str, settings: StyleSettings) -> Iterator[tuple[str, Outfits, Ints]]:
    """Each category's photos of the types that have enough to be tested, with the photos' folds."""
    photo_folds = split_folds(outfits, split, settings)
    for category, rows in outfits.by_category(_split_groups(outfits, split), MIN_GROUPS):
        yield category, outfits.take(rows), photo_folds[rows]


def choose_features(outfits: Outfits, split: str, settings: StyleSettings) -> tuple[str, dict[str, Floats]]:
    """The kind of feature with the best validation mAP (handcrafted in a tie), and each kind's mAP."""
    if settings.features != "auto":
        return settings.features, {}
    found: dict[str, list[Floats]] = {}
    for _, photos, photo_folds in _categories(outfits, split, settings):
        validating, types = photo_folds == settings.folds, np.unique(photos.shape_types)
        if not _can_test(photos, ~validating, validating):
            continue
        for kind, features in photos.features.items():
            style_map, _ = fit_style_map(features[~validating], photos.shape_types[~validating], settings)
            scores = _pad_unseen_types(
                style_map.log_odds(features[validating]), style_map.densities.shape_types, types
            )
            found.setdefault(kind, []).append(precisions(scores, types, photos.shape_types[validating]))
    validation = {kind: np.nanmean(np.hstack(values), axis=1) for kind, values in found.items()}
    return max(validation, key=lambda kind: validation[kind].mean(), default="handcrafted"), validation


def evaluate(outfits: Outfits, split: str, kind: str, settings: StyleSettings) -> Iterator[Result]:
    """Rank each category's test photos, pooled over the folds, by every method and by chance."""
    for category, photos, photo_folds in _categories(outfits, split, settings):
        scores, tested = held_out_scores(photos, photo_folds, kind, settings)
        types, truth = np.unique(photos.shape_types), photos.shape_types
        subsets = [tested, *(tested & (photo_folds != fold) for fold in range(settings.folds))]
        if len(np.unique(truth[tested])) < 2 or not np.any(subsets, axis=1).all():
            continue
        found = {
            method: [precisions(scores[method][rows], types, truth[rows]) for rows in subsets]
            for method in METHODS
        }
        found["chance"] = [chance(types, truth[rows]) for rows in subsets]
        for method, (whole, *jackknife) in found.items():
            yield Result(category, method, types, whole, np.nanmean(jackknife, axis=2))


def held_out_scores(
    photos: Outfits, photo_folds: Ints, kind: str, settings: StyleSettings
) -> tuple[dict[str, Floats], Bools]:
    """Each method's (photos, K) scores for held-out photos, and a mask of the photos that were scored."""
    from models.style.acmr import Fold, acmr_scores  # torch, which fitting the map alone does not need

    types, labels = np.unique(photos.shape_types, return_inverse=True)
    features = photos.features[kind]
    scores: dict[str, Floats] = {method: np.zeros((len(photo_folds), len(types))) for method in METHODS}
    folds: list[tuple[Fold, Bools]] = []
    for fold in range(settings.folds):
        train, test = (photo_folds != fold) & (photo_folds != settings.folds), photo_folds == fold
        if not _can_test(photos, train, test):
            continue
        known = photos.shape_types[train]
        style_map, _ = fit_style_map(features[train], known, settings)
        points, learned = style_map.projection(features), style_map.densities.shape_types
        plain = Densities.fit(points[train], known)
        scores["style_map"][test] = _pad_unseen_types(style_map.log_odds(features[test]), learned, types)
        scores["plain_features"][test] = _pad_unseen_types(plain.log_odds(points[test]), learned, types)
        bodies = encode(photos.bodies, np.flatnonzero(train))[train]
        garments = points.astype(np.float32)
        folds.append((Fold(garments[train], bodies, labels[train], garments[test]), test))
    tested = np.zeros(len(photo_folds), bool)
    if folds:
        answers = acmr_scores([fold for fold, _ in folds], settings.seed)
        for (seen, test), answer in zip(folds, answers, strict=True):
            scores["acmr"][test] = _pad_unseen_types(answer, types[np.unique(seen.labels)], types)
            tested |= test
    return scores, tested


def _can_test(photos: Outfits, train: Bools, test: Bools) -> bool:
    return bool(test.any()) and len(np.unique(photos.shape_types[train])) > 1


def _pad_unseen_types(scores: Floats, learned: Ints, types: Ints) -> Floats:
    """Scores (photos, learned types) as (photos, all types), with the other types ranked last."""
    wide = np.full((len(scores), len(types)), UNSEEN_TYPE_SCORE)
    wide[:, np.searchsorted(types, learned)] = scores
    return wide
