"""Scores each category for one person's outfit, and segments the garment of any category."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from torch import Tensor

from models.images.decode import Pixels
from models.images.landmarks import Pose
from models.images.outfit.parsing import Parse
from models.images.outfit.phrases import CATEGORIES, outfit_odds
from models.images.outfit.siglip import Siglip
from models.images.outfit.superpixels import find_superpixels

PERSON_GRID = (12, 12)  # SigLIP's patches: a third faster than its own 14 x 14. Fewer lose accuracy
MARGINS = (0.05, 0.02)  # round the person, as shares of her width and height
EVEN_ODDS = {"dress": -4, "outerwear": 3, "pants": 1, "skirt": -2, "top": -1.5}
"""The raw score at which a category is as likely worn as not. It corrects SigLIP's bias to some words."""
ONE_PIECE = 5.0  # raw score that a top loses if her chest and thighs are in one colour
ODDS_SCALE = 2.5  # units of raw score to one of log odds
SWIMWEAR_ODDS = 0.0  # log odds; street outfits stay under -2
LOWEST_LEVEL = {"dress": 1.5, "outerwear": 0.8, "pants": 1.7, "skirt": 1.5, "top": 0.6}
"""How far down the body a photo must reach to show each category, as in `superpixels.LEVELS`."""


def person_box(pose: Pose) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(pose.mask.astype(np.uint8))
    across, down = int(width * MARGINS[0]), int(height * MARGINS[1])
    return np.s_[max(0, top - down) : top + height + down, max(0, left - across) : left + width + across]


class Outfit:
    def __init__(self, pixels: Pixels, pose: Pose, siglip: Siglip, tokens: Tensor) -> None:
        """`tokens` are SigLIP's, of the `person_box`."""
        self.pixels, self.person, self.siglip, self.tokens = pixels, pose.mask, siglip, tokens
        self.box = rows, columns = person_box(pose)
        self._superpixels = find_superpixels(
            pixels[self.box], pose.mask[self.box], pose.pixels - [columns.start, rows.start]
        )
        regions = np.pad(self._superpixels.on_grid(PERSON_GRID), [(1, 0), (0, 0)], constant_values=1)
        embeddings = siglip.embed(tokens, regions)  # the whole person, and then each superpixel
        self._parse = Parse.of(self._superpixels, embeddings[1:])
        whole, by_area = outfit_odds(embeddings[0]), self._parse.odds()
        by_area["top"] -= ONE_PIECE * self._parse.one_piece(self._superpixels)
        self.is_swimwear = whole["swimwear"] > SWIMWEAR_ODDS
        self.scores = {
            name: float(expit((whole[name] + by_area[name] - EVEN_ODDS[name]) / ODDS_SCALE))
            for name in CATEGORIES
        }

    def garment(self, category: str) -> NDArray[np.bool_]:
        """The photo's pixels that show the category, if it is worn at all."""
        chosen = np.append(self._parse.garment(category) > 1, False)[self._superpixels.numbers]
        mask = np.zeros_like(self.person)
        mask[self.box] = cv2.resize(chosen.astype(np.float32), mask[self.box].shape[::-1]) > 0.5
        return mask

    def reaches(self, category: str) -> bool:
        return bool(self._superpixels.level.max() >= LOWEST_LEVEL[category])

    def most_prominent(self) -> str:
        """The category with the most pixels, each weighted by how surely it is worn."""
        return max(
            CATEGORIES, key=lambda name: self.reaches(name) * self.scores[name] * self.garment(name).sum()
        )
