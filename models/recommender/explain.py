"""Explanations (ViBE, section 3.5): the attributes and the regions of a picture that suit a body."""

import numpy as np
from scipy.ndimage import zoom
from sklearn.linear_model import Ridge

from models.arrays import Floats, Ints

EXTREMES = 400
"""The paper's nearest and furthest garments. A small catalogue gives its top and bottom 40%."""
EXTREME_SHARE = 0.4
ATTRIBUTE_PENALTY = 5.0
"""In garments: an attribute that is on this many has its weight halved."""
PHOTO_PENALTY = 0.1
"""As a share of the photos' total variance."""


def attribute_vectors(holders: Ints, attributes: Ints, garments: Floats) -> Floats:
    """(attributes, dimensions). Dotted with a body, the weights of a regression of her scores on attributes.

    Garment `holders[i]` has `attributes[i]`. Scores are linear in the garment vectors, so one regression of
    those vectors serves every body.
    """
    holds = np.zeros((len(garments), attributes.max() + 1), np.float32)
    holds[holders, attributes] = 1
    fit = Ridge(ATTRIBUTE_PENALTY, solver="cholesky").fit(holds, garments)
    return fit.coef_.reshape(garments.shape[1], -1).T


def extremes(count: int) -> tuple[Ints, Ints]:
    """The positions in a ranking of the most and the least suitable garments."""
    positions = np.arange(min(EXTREMES, max(1, int(EXTREME_SHARE * count))))
    return positions, count - 1 - positions


def photo_classifier(suitable: Floats, unsuitable: Floats) -> Floats:
    """The weights of a linear classifier on pooled photo features, positive towards what suits."""
    features = np.r_[suitable, unsuitable]
    sides = np.repeat([1.0, -1.0], [len(suitable), len(unsuitable)])
    return Ridge(max(PHOTO_PENALTY * features.var(0).sum(), 1e-9)).fit(features, sides).coef_


def heat_maps(feature_maps: Floats, weights: Floats, side: int) -> Floats:
    """(pictures, side, side), from 0 to 1: where each picture raises the classifier's score most.

    The features are the mean of the (pictures, channels, rows, columns) maps, so this map is exact.
    """
    cells = np.einsum("pcyx,c->pyx", feature_maps, weights)
    cells = np.maximum(cells - np.median(cells, axis=(1, 2), keepdims=True), 0)
    scale = side / cells.shape[1]
    heat = zoom(cells, (1, scale, scale), order=1, mode="nearest", grid_mode=True)
    return heat / np.maximum(heat.max((1, 2), keepdims=True), 1e-12)


def averaged_silhouette(pictures: Floats, heat: Floats) -> Floats:
    """The pictures' mean, with each pixel drawn most from those in which it is hot."""
    weights = (heat + 0.05)[..., None]  # where none is hot, all count alike
    return (pictures * weights).sum(0) / weights.sum(0)
