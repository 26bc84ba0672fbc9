"""Garment features whose dot products are a kernel's values (the Nystrom method).

Each garment is compared with at most a fixed number of landmarks, so the cost is linear in garments.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

from models.arrays import Floats, Ints, sample_indices
from models.recommender.catalogue import Catalogue
from models.recommender.garments import BLOCK, Garments

Kernel = Callable[[slice], Floats]
"""From a run of garments to their similarity to each landmark."""

# How much each likeness counts. Validation AUC moves by under 0.005 when any is halved or doubled.
WEAR_WEIGHTS = {"text": 1.0, "names": 0.6, "colour": 0.15, "cut": 0.1, "photos": 0.6}
LOOK_WEIGHTS = {"words": 1.0, "names": 0.2, "colour": 0.2, "cut": 0.15, "photos": 0.6}
OTHER_RANGE = 0.25
"""The likeness left between garments in other ranges of sizes, or of colours, as different labels' are."""
JITTER = 1e-3
"""Keeps the landmarks' kernel matrix positive definite in single precision, when two are the same."""


def wear_features(catalogue: Catalogue, landmarks: int, without: Collection[str] = ()) -> Floats:
    """(garments, landmarks): for predicting who wears a garment."""
    garments = catalogue.garments
    chosen = _one_of_each_style(garments, np.unique(catalogue.wears.indices), landmarks)
    alike = _likeness(garments, chosen, {k: w for k, w in WEAR_WEIGHTS.items() if k not in without})
    listed = _tfidf(garments.listed, chosen, analyzer=str.split)
    colourways = np.log(np.bincount(garments.style))[garments.style, None]
    as_many_colours = _gaussian(colourways, chosen)

    def kernel(rows: slice) -> Floats:
        values = alike(rows)
        if "listed_sizes" not in without:
            values *= OTHER_RANGE + (1 - OTHER_RANGE) * listed(rows) ** 2
        if "colour" not in without:
            values *= OTHER_RANGE + (1 - OTHER_RANGE) * as_many_colours(rows)
        return values

    return _features(kernel, len(garments), chosen)


def look_features(catalogue: Catalogue, landmarks: int) -> Floats:
    """(garments, landmarks): for predicting judgements, which go by looks and know nothing of labels."""
    garments = catalogue.garments
    chosen = sample_indices(np.isin(np.arange(len(garments)), catalogue.pairs[:, 1:]), landmarks)
    if not len(chosen):
        return np.zeros((len(garments), 0), np.float32)
    return _features(_likeness(garments, chosen, LOOK_WEIGHTS), len(garments), chosen)


def _one_of_each_style(garments: Garments, preferred: Ints, limit: int) -> Ints:
    shuffled = sample_indices(np.ones(len(garments), bool), len(garments))
    order = shuffled[np.argsort(~np.isin(shuffled, preferred), kind="stable")]
    return order[np.sort(np.unique(garments.style[order], return_index=True)[1])][:limit]


def _likeness(garments: Garments, chosen: Ints, weights: dict[str, float]) -> Kernel:
    makers: dict[str, Callable[[], Kernel]] = {
        # Runs of characters keep a label's house style, and forgive spellings.
        "text": lambda: _tfidf(garments.text, chosen, analyzer="char", ngram_range=(4, 4), lowercase=False),
        "words": lambda: _tfidf(garments.text, chosen, ngram_range=(1, 2), token_pattern=r"\w+"),
        "names": lambda: _tfidf(garments.name, chosen, analyzer=_name_terms),
        "colour": lambda: _tfidf(garments.colour, chosen, analyzer=_colour_terms),
        "cut": lambda: _gaussian(_standardised(garments.cut), chosen),
        "photos": lambda: _dot(garments.photo_directions, chosen),
    }
    parts = [(weight, makers[name]()) for name, weight in weights.items()]
    return lambda rows: np.sum([weight * part(rows) for weight, part in parts], axis=0, dtype=np.float32)


def _features(kernel: Kernel, count: int, chosen: Ints) -> Floats:
    blocks = [slice(at, at + BLOCK) for at in range(0, count, BLOCK)]
    values = np.empty((count, len(chosen)), np.float32)
    for rows in blocks:
        values[rows] = kernel(rows)
    values /= max(values[chosen].diagonal().mean(), JITTER)
    root = cholesky(values[chosen].astype(float) + JITTER * np.eye(len(chosen)), lower=True)
    for rows in blocks:
        values[rows] = solve_triangular(root.astype(np.float32), values[rows].T, lower=True).T
    return values


def _tfidf(texts: Sequence[str], chosen: Ints, **options: Any) -> Kernel:
    vectorizer = TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **options)
    known = [texts[at] for at in chosen]
    if not any(map(vectorizer.build_analyzer(), known)):
        return lambda rows: np.zeros((len(texts[rows]), len(chosen)), np.float32)
    landmarks = vectorizer.fit_transform(known).T.tocsr()
    return lambda rows: (vectorizer.transform(texts[rows]) @ landmarks).toarray()


def _dot(vectors: Floats, chosen: Ints) -> Kernel:
    return lambda rows: vectors[rows] @ vectors[chosen].T


def _gaussian(points: Floats, chosen: Ints) -> Kernel:
    return lambda rows: np.exp(-0.5 * cdist(points[rows], points[chosen], "sqeuclidean"), dtype=np.float32)


def _standardised(values: Floats) -> Floats:
    """Scaled so that a typical distance is 1, with the unknown at the mean and slips of the pen capped."""
    known = np.ma.masked_invalid(values)
    scores = ((known - known.mean(0)) / known.std(0)).filled(0)
    return scores.clip(-3, 3) / np.sqrt(values.shape[1])


def _name_terms(name: str) -> list[str]:
    """Words and pairs of words. How a name starts and ends tells of its label."""
    words = re.findall(r"\w+", name.lower())
    return words + [" ".join(pair) for pair in zip(["^", *words], [*words, "$"], strict=True)]


def _colour_terms(colour: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", colour).lower())
