"""Finds the borders and caption bars at the edges of a picture."""

import cv2
import numpy as np
from numpy.typing import NDArray

from models.images.decode import Pixels

TOLERANCE = 14  # levels of 255: how far JPEG noise moves the colour of a border
SHORTEST_SIDE = 16  # pixels


def inside_borders(pixels: Pixels) -> tuple[slice, slice]:
    """The rows and columns inside any borders and caption bars. A plain backdrop is no border."""
    height, width, _ = pixels.shape

    def inside(top: int = 0, bottom: int = 0, left: int = 0, right: int = 0) -> tuple[slice, slice]:
        return np.s_[top : height - bottom, left : width - right]

    if min(height, width) < SHORTEST_SIDE:
        return inside()
    turned = cv2.transpose(pixels)
    sides = (pixels, pixels[::-1], turned, turned[::-1])
    bars = [_bar(lines) for lines in sides]
    if not any(bars):
        return inside()
    inner = pixels[inside(*bars)]
    rim = np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])[None]
    # A backdrop goes on round the subject; a border does not.
    borders = (bar and bar * (_share(rim, side[0, 0]) < 0.4) for bar, side in zip(bars, sides, strict=True))
    return inside(*borders)


def _bar(lines: Pixels) -> int:
    """How many of the first lines are a bar: one colour, perhaps with text, up to a straight edge."""
    if _share(lines[:1], lines[0, 0]) < 0.9:
        return 0
    share = _matching(lines[: len(lines) // 3], lines[0, 0]).mean(axis=1) / 255
    is_edge = (share[:-2] > 0.45 + share[2:]) & (share[2:] < 0.4)
    ends = np.flatnonzero(is_edge & (np.cumsum(share[:-2] - 0.55) > 0))
    return int(ends[-1]) + 2 if len(ends) else 0


def _share(line: Pixels, colour: NDArray[np.uint8]) -> float:
    return cv2.countNonZero(_matching(line, colour)) / line.shape[1]


def _matching(lines: Pixels, colour: NDArray[np.uint8]) -> NDArray[np.uint8]:
    levels = colour.tolist()
    return cv2.inRange(lines, tuple(c - TOLERANCE for c in levels), tuple(c + TOLERANCE for c in levels))
