"""Divides a person into superpixels of even colour, and locates each on her body."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array

from models.arrays import Floats
from models.images.decode import Pixels
from models.images.landmarks import ANKLES, ELBOWS, EYES, HIPS, KNEES, NOSE, SHOULDERS, WRISTS

AREA = 9000  # pixels that the person is scaled to cover
STEP = 7  # pixels between the superpixels' starting centres, which gives about 200 superpixels
COLOUR_PER_STEP = 14.0  # CIELAB units that count as much as one step's distance
LEVELS = (-1.0, -0.3, 0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
"""Heights on the body: the eyes, the chin, shoulders 0, the waist, hips 1, knees 2 and ankles 3."""


@dataclass(frozen=True)
class Superpixels:
    numbers: NDArray[np.int64]  # (height, width): each pixel's superpixel, or -1 outside the person
    area: Floats  # (superpixels,): its share of the person
    colour: Floats  # (superpixels, 3), CIELAB
    place: Floats  # (superpixels, 2), in lengths of her trunk
    level: Floats  # (superpixels,): height on the body, as in LEVELS
    on_arm: Floats  # (superpixels,): from 0 to 1
    on_hand: Floats  # (superpixels,): from 0 to 1
    skin: Floats  # (superpixels,): how like her face's colour it is, from 0 to 1

    def on_grid(self, grid: tuple[int, int]) -> Floats:
        """(superpixels, rows * columns): the share of each superpixel in each cell of the picture's grid."""
        down, across = (
            cv2.resize(np.eye(cells, dtype=np.float32), (cells, length))[index]
            for cells, length, index in zip(
                grid, self.numbers.shape, np.nonzero(self.numbers >= 0), strict=True
            )
        )
        return _means(
            self.numbers[self.numbers >= 0], (down[:, :, None] * across[:, None]).reshape(len(down), -1)
        )


def find_superpixels(pixels: Pixels, person: NDArray[np.bool_], landmarks: Floats) -> Superpixels:
    """Superpixels, by k-means on colour and position. `landmarks` are (33, 2), in pixels."""
    scale = np.sqrt(AREA / person.sum())
    size = np.maximum(np.rint(scale * np.array(person.shape[::-1])), 1).astype(int)
    inside = cv2.resize(person.astype(np.float32), size, interpolation=cv2.INTER_AREA) > 0.5
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    y, x = np.nonzero(inside)
    points = np.column_stack([lab[inside] / COLOUR_PER_STEP, x / STEP, y / STEP]).astype(np.float32)
    numbers = np.unique(y // STEP * size[0] + x // STEP, return_inverse=True)[1]
    for _ in range(3):
        nearest = _nearest(points, _means(numbers, points))
        numbers = (np.bincount(nearest) > 0).cumsum()[nearest] - 1  # a centre may have lost all its pixels
    centres = _means(numbers, points)
    picture = np.full(inside.shape, -1)
    picture[inside] = numbers

    joints = landmarks * scale
    trunk = np.linalg.norm(joints[HIPS].mean(0) - joints[SHOULDERS].mean(0))
    colour, place = centres[:, :3] * COLOUR_PER_STEP, centres[:, 3:] * STEP / trunk
    face = _face_colour(lab, joints)
    area = np.bincount(numbers) / len(numbers)
    return Superpixels(
        picture, area, colour, place, *_on_body(place, joints / trunk), _likeness(colour, face)
    )


def _nearest(points: Floats, centres: Floats) -> NDArray[np.int64]:
    """Each point's nearest centre, which has the least |c|^2 - 2 p.c. Small blocks stay in the cache."""
    terms = np.vstack([-2 * centres.T, np.square(centres).sum(1)])
    blocks = np.array_split(np.pad(points, [(0, 0), (0, 1)], constant_values=1), len(points) // 512 + 1)
    return np.concatenate([(block @ terms).argmin(1) for block in blocks])


def _on_body(place: Floats, joints: Floats) -> tuple[Floats, Floats, Floats]:
    """Each place's level, and how surely it is on an arm and on a hand."""
    heights = np.maximum.accumulate(
        [joints[pair, 1].mean() for pair in (EYES, SHOULDERS, HIPS, KNEES, ANKLES)]
    )
    level = np.interp(place[:, 1], [*heights, heights[-1] + 0.7], [-1, 0, 1, 2, 3, 4])
    shoulders, elbows, wrists = joints[SHOULDERS], joints[ELBOWS], joints[WRISTS]
    hands = wrists + 0.3 * (wrists - elbows)
    to_arm = _distance(place, np.r_[shoulders, elbows], np.r_[elbows, wrists])
    to_hand = _distance(place, hands, hands + 0.2 * (wrists - elbows))
    return level, np.exp(-((to_arm / 0.16) ** 2)), np.exp(-((to_hand / 0.12) ** 2))


def _distance(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """The distance from each point to the nearest line segment from `starts` to `ends`."""
    bones, offsets = ends - starts, points[:, None] - starts
    along = ((offsets * bones).sum(2) / ((bones * bones).sum(1) + 1e-9)).clip(0, 1)
    return np.linalg.norm(offsets - along[..., None] * bones, axis=2).min(1)


def _face_colour(lab: Floats, joints: Floats) -> Floats:
    """The skin's CIELAB colour, sampled between nose and mouth, so that no skin tone is assumed."""
    x, y = (joints[NOSE] + 0.25 * (joints[NOSE] - joints[EYES].mean(0))).astype(int)
    rows, columns = (np.arange(c - 2, c + 3).clip(0, n - 1) for c, n in zip((y, x), lab.shape, strict=False))
    return np.median(lab[np.ix_(rows, columns)], axis=(0, 1))


def _likeness(colour: Floats, face: Floats) -> Floats:
    # Light and shade move skin's lightness far more than its hue.
    return np.exp(-np.square((colour - face) / [30, 8, 10]).sum(1))


def _means(numbers: NDArray[np.int64], values: Floats) -> Floats:
    shares = (1 / np.bincount(numbers)).astype(np.float32)[numbers]
    return csc_array((shares, numbers, np.arange(len(numbers) + 1))) @ values
