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
"""Maps a slice of the garments to their (garments, landmarks) similarities."""

# The weight of each similarity. Validation AUC moves by under 0.005 when any is halved or doubled.
WEAR_WEIGHTS = {"text": 1.0, "names": 0.6, "colour": 0.15, "cut": 0.1, "photos": 0.6}
JUDGED_WEIGHTS = {"words": 1.0, "names": 0.2, "colour": 0.2, "cut": 0.15, "photos": 0.6}
OTHER_RANGE_SHARE = 0.25
"""The share of similarity kept when two garments differ in range of sizes or colours, as brands do."""
FOUR_CHARACTERS = {"analyzer": "char", "ngram_range": (4, 4), "lowercase": False}
"""Character n-grams capture a brand's way of writing, and tolerate misspellings."""
JITTER = 1e-3
"""Keeps the landmarks' kernel matrix positive definite in single precision, when two are the same."""


def wear_features(catalogue: Catalogue, limit: int, without: Collection[str] = ()) -> Floats:
    """(garments, landmarks): for predicting who wears or buys one. Such styles are the first landmarks."""
    garments = catalogue.garments
    if not garments.described and not catalogue.wears.nnz:
        return np.zeros((len(garments), 0), np.float32)
    bought = np.flatnonzero(np.isin(garments.style, catalogue.purchases.style))
    landmarks = _one_of_each_product(garments, np.r_[catalogue.wears.indices, bought], limit)
    alike = _similarity(garments, landmarks, {k: w for k, w in WEAR_WEIGHTS.items() if k not in without})
    listed = _tfidf(garments.listed, landmarks, analyzer=str.split)
    colourways = np.log(np.bincount(garments.product))[garments.product, None]
    as_many_colours = _gaussian(colourways, landmarks)

    def kernel(rows: slice) -> Floats:
        values = alike(rows)
        if "listed_sizes" not in without:
            values *= OTHER_RANGE_SHARE + (1 - OTHER_RANGE_SHARE) * listed(rows) ** 2
        if "colour" not in without:
            values *= OTHER_RANGE_SHARE + (1 - OTHER_RANGE_SHARE) * as_many_colours(rows)
        return values

    return _features(kernel, len(garments), landmarks)


def judged_features(catalogue: Catalogue, limit: int) -> Floats:
    """(garments, landmarks): for predicting judgements, which depend on appearance and not on brand."""
    garments = catalogue.garments
    landmarks = sample_indices(np.isin(np.arange(len(garments)), catalogue.pairs[:, 1:]), limit)
    if not len(landmarks):
        return np.zeros((len(garments), 0), np.float32)
    return _features(_similarity(garments, landmarks, JUDGED_WEIGHTS), len(garments), landmarks)


def _one_of_each_product(garments: Garments, preferred: Ints, limit: int) -> Ints:
    shuffled = sample_indices(np.ones(len(garments), bool), len(garments))
    order = shuffled[np.argsort(~np.isin(shuffled, preferred), kind="stable")]
    return order[np.sort(np.unique(garments.product[order], return_index=True)[1])][:limit]


def _similarity(garments: Garments, landmarks: Ints, weights: dict[str, float]) -> Kernel:
    makers: dict[str, Callable[[], Kernel]] = {
        "text": lambda: _tfidf(garments.text, landmarks, **FOUR_CHARACTERS),
        "words": lambda: _tfidf(garments.text, landmarks, ngram_range=(1, 2), token_pattern=r"\w+"),
        "names": lambda: _tfidf(garments.name, landmarks, analyzer=_name_terms),
        "colour": lambda: _tfidf(garments.colour, landmarks, analyzer=_colour_terms),
        "cut": lambda: _gaussian(_standardised(garments.cut), landmarks),
        "photos": lambda: _dot(garments.photo_directions, landmarks),
    }
    parts = [(weight, makers[name]()) for name, weight in weights.items()]
    return lambda rows: np.sum([weight * part(rows) for weight, part in parts], axis=0, dtype=np.float32)


def _features(kernel: Kernel, count: int, landmarks: Ints) -> Floats:
    """K L^-T, where K is (garments, landmarks) and L is the Cholesky factor of the landmarks' own rows."""
    blocks = [slice(at, at + BLOCK) for at in range(0, count, BLOCK)]
    values = np.empty((count, len(landmarks)), np.float32)
    for rows in blocks:
        values[rows] = kernel(rows)
    values /= max(values[landmarks].diagonal().mean(), JITTER)
    root = cholesky(values[landmarks].astype(float) + JITTER * np.eye(len(landmarks)), lower=True)
    for rows in blocks:
        values[rows] = solve_triangular(root.astype(np.float32), values[rows].T, lower=True).T
    return values


def _tfidf(texts: Sequence[str], landmarks: Ints, **options: Any) -> Kernel:
    vectorizer = TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **options)
    known = [texts[at] for at in landmarks]
    if not any(map(vectorizer.build_analyzer(), known)):
        return lambda rows: np.zeros((len(texts[rows]), len(landmarks)), np.float32)
    terms = vectorizer.fit_transform(known).T.tocsr()
    return lambda rows: (vectorizer.transform(texts[rows]) @ terms).toarray()


def _dot(vectors: Floats, landmarks: Ints) -> Kernel:
    return lambda rows: vectors[rows] @ vectors[landmarks].T


def _gaussian(points: Floats, landmarks: Ints) -> Kernel:
    return lambda rows: np.exp(-0.5 * cdist(points[rows], points[landmarks], "sqeuclidean"), dtype=np.float32)


def _standardised(values: Floats) -> Floats:
    """Scaled so that a typical distance is 1, with NaN at the mean, and outliers clipped."""
    known = np.ma.masked_invalid(values)
    scores = ((known - known.mean(0)) / known.std(0)).filled(0)
    return scores.clip(-3, 3) / np.sqrt(values.shape[1])


def _name_terms(name: str) -> list[str]:
    """Words and pairs of words. How a name starts and ends often identifies its brand."""
    words = re.findall(r"\w+", name.lower())
    return words + [" ".join(pair) for pair in zip(["^", *words], [*words, "$"], strict=True)]


def _colour_terms(colour: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", colour).lower())
