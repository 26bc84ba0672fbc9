"""Labels each superpixel of a person with a garment category.

A conditional random field combines SigLIP's label for the superpixel, its place on the body, and the labels
of nearby superpixels of its colour. The labels are the five categories, followed by "anything else".
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax

from models.arrays import Floats
from models.images.outfit.phrases import CATEGORIES, REST_OF_PERSON, log_shares, logsumexp
from models.images.outfit.superpixels import LEVELS, Superpixels

BY_LEVEL = np.array(
    [  # eyes, chin, shoulders, waist, hips, thighs, knees, calves, ankles
        [-8, -4, 0, 0, 0, 0, -1, -2, -4],  # dress
        [-8, -3, 0, 0, 0, -1, -2, -4, -8],  # outerwear
        [-8, -8, -8, -5, -0.5, 0, 0, 0, -1],  # pants
        [-8, -8, -8, -3, 0, 0, -1, -2, -4],  # skirt
        [-8, -3, 0, 0, -2, -6, -8, -8, -8],  # top
        [0, 0, -1, -2, -2, -2, -1, -1, 0],  # anything else
    ]
)
"""The log prior of each label down the body."""
ON_ARM = np.array([0, 0, -5, -5, 0, -1])  # the same on an arm, which may hang at any level
ARM_TRUST = 0.7  # the weight of ON_ARM, below 1 because an arm may also be behind the trunk
UNARY_WEIGHT = 0.5  # scales the logits of SigLIP and of the prior, which are both overconfident
BARE, ON_HAND, ANYTHING_ELSE = 3.0, 3.0, 0.5  # logits added to "anything else": on skin, on a hand, always
SOUGHT = {"dress": 1.8, "outerwear": 0.8, "pants": 0.8, "skirt": 0.8, "top": 0.8}
"""Logits that the category searched for gains. SigLIP takes a dress's halves for a top and a skirt."""
RIVAL = 3.0  # logits that its rivals lose
RIVALS = {"dress": ("skirt", "top"), "skirt": ("dress",), "top": ("dress",)}
NEIGHBOUR_SCALES = np.array([25, 7, 7, 0.75, 0.75])  # CIELAB, then trunk lengths: how far agreement reaches
NEIGHBOUR_WEIGHT = 6.0
ITERATIONS = 4
CHEST, THIGHS = (0.0, 0.7), (0.9, 1.6)  # ranges of `LEVELS`
COLOUR_SCALES = np.array([20, 8, 8])  # CIELAB: how much one cloth varies with its folds and the light
GARMENT_SHARE = 0.4  # of the surest superpixel's probability, for a superpixel to count as the garment


@dataclass(frozen=True)
class Parse:
    area: Floats  # (superpixels,)
    unary: Floats  # (superpixels, labels): logits before neighbours are considered
    neighbours: Floats  # (superpixels, superpixels); each row sums to 1

    @classmethod
    def of(cls, superpixels: Superpixels, embeddings: Floats) -> "Parse":
        prior = np.stack([np.interp(superpixels.level, LEVELS, row) for row in BY_LEVEL], axis=1)
        prior += (ARM_TRUST * superpixels.on_arm * (superpixels.level > 0))[:, None] * (ON_ARM - prior)
        unary = UNARY_WEIGHT * (log_shares(embeddings, REST_OF_PERSON) + prior)
        unary[:, -1] += BARE * superpixels.skin + ON_HAND * superpixels.on_hand + ANYTHING_ELSE
        points = np.column_stack([superpixels.colour, superpixels.place]) / NEIGHBOUR_SCALES
        closeness = np.exp(-cdist(points, points, "sqeuclidean")) * superpixels.area
        return cls(superpixels.area, unary, closeness / closeness.sum(axis=1, keepdims=True))

    def garment(self, category: str) -> Floats:
        """(superpixels,): above 1 for the superpixels of the category's garment, given that she wears one."""
        rivals = RIVALS.get(category, ())
        bias = [SOUGHT[name] * (name == category) - RIVAL * (name in rivals) for name in CATEGORIES]
        probability = self._labels(self.unary + np.array([*bias, 0]))[:, CATEGORIES.index(category)]
        return probability / (GARMENT_SHARE * probability.max())

    def odds(self) -> dict[str, float]:
        """The log of each category's area, against the area of those that are worn in its place."""
        dress, outerwear, pants, skirt, top, _ = np.log(self.area @ self._labels(self.unary))
        return {
            "dress": dress - logsumexp([top, skirt, pants]),
            "outerwear": outerwear - logsumexp([top, dress, skirt]),
            "pants": pants - logsumexp([dress, skirt]),
            "skirt": skirt - logsumexp([dress, pants, outerwear]),
            "top": top - dress,
        }

    def one_piece(self, superpixels: Superpixels) -> float:
        """From 0 to 1: how alike her clothes' colours are above and below the waist, as in a dress."""
        cloth = self.area * (1 - superpixels.on_arm) * (1 - self._labels(self.unary)[:, -1])
        level, colour = superpixels.level, superpixels.colour / COLOUR_SCALES
        above, below = (cloth * ((level > top) & (level < bottom)) + 1e-9 for top, bottom in (CHEST, THIGHS))
        kernel = np.exp(-cdist(colour, colour, "sqeuclidean") / 2)
        return float(above @ kernel @ below / np.sqrt((above @ kernel @ above) * (below @ kernel @ below)))

    def _labels(self, unary: Floats) -> Floats:
        """(superpixels, labels): probabilities, by mean-field inference."""
        labels = softmax(unary, axis=1)
        for _ in range(ITERATIONS):
            labels = softmax(unary + NEIGHBOUR_WEIGHT * self.neighbours @ labels, axis=1)
        return labels
