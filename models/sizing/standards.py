"""The standard size charts.

Every size system is laid on one axis. A `position` on it is a UK dress size, as a real number, so one size is
2 wide. Each position has a standard body, and each label covers a span of positions.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Floats

SIZE_STEP = 2.0
"""Positions from one numbered size to the next."""

# Position, then the bust, waist and hips in cm of the body in the middle of that size. These lie between
# the charts of British, American and German retailers, which differ from each other by about a size.
_CHART = np.array(
    [
        (-10, 55.0, 40.0, 62.0),
        (4, 79.0, 61.0, 86.5),
        (6, 82.0, 64.0, 89.5),
        (8, 85.0, 67.0, 93.0),
        (10, 88.5, 70.5, 96.5),
        (12, 92.5, 74.5, 100.5),
        (14, 97.0, 79.0, 105.0),
        (16, 102.0, 84.0, 110.0),
        (18, 107.5, 90.0, 115.5),
        (20, 113.5, 96.0, 121.5),
        (22, 119.5, 102.5, 127.5),
        (24, 126.0, 109.0, 134.0),
        (64, 246.0, 239.0, 254.0),
    ]
)

OFFSETS = {"us": -4, "uk": 0, "au": 0, "eu": 26, "fr": 28, "it": 32, "jp": 1}
"""A size's number in each system, minus its position: UK 10 is US 6, EU 36, FR 38, IT 42 and JP 11."""
POSITIONS_SOLD = (0, 40)
"""No system has numbers beyond these positions, which are US 000 and US 36."""

# The positions at which one letter size ends and the next begins, from XXXS to XXXXXXL. M is 10.7 to 14.7.
_LETTER_EDGES = (-0.5, 2.0, 4.5, 7.2, 10.7, 14.7, 17.7, 20.7, 23.7, 26.7, 29.7, 32.7, 35.7)
_LETTER_M = 4  # the index of M's lower edge
_JAPANESE_LETTERS = -4.0  # a Japanese M is a 9, which is a western S
_PLUS_0X = (15.0, 18.0)  # 0X is about a US 12W; 1X is 14W to 16W, and each further X is two sizes more
JEANS_INCHES = (22, 44)
# A jeans size is nominal. The usual conversion is 24 for US 00, 27 for US 4, 32 for US 14 and 40 for US 22.
_JEANS = ((22, 24, 25, 32, 44), (0, 2.5, 4.2, 17, 30))

Span = tuple[float, float]
ONE_SIZE_SPAN = (6.0, 15.0)
"""What a garment in one size is taken to fit when it has no chart: UK 6 to 14."""


def standard_girths(positions: ArrayLike) -> Floats:
    """(..., 3): the bust, waist and hips in cm of the standard body at each position."""
    return np.stack([np.interp(np.asarray(positions), _CHART[:, 0], girth) for girth in _CHART[:, 1:].T], -1)


def girth_positions(girths: Floats) -> Floats:
    """(..., 3): the position at which the standard body has each of these girths. NaN stays NaN."""
    return np.stack([np.interp(girths[..., at], _CHART[:, at + 1], _CHART[:, 0]) for at in range(3)], -1)


def number_span(numbers: Sequence[float], system: str) -> Span | None:
    """The span of a numbered label such as 8 or 8-10, or None if the system has no such number.

    The system `waist` is that of jeans, whose numbers are inches.
    """
    low, high = min(numbers), max(numbers)
    if system == "waist":
        ends = np.interp([low - 0.5, high + 0.5], *_JEANS).tolist()
        return (ends[0], ends[1]) if JEANS_INCHES[0] <= low <= high <= JEANS_INCHES[1] else None
    low, high = low - OFFSETS[system], high - OFFSETS[system]
    is_sold = POSITIONS_SOLD[0] <= low <= high <= POSITIONS_SOLD[1]
    return (low - SIZE_STEP / 2, high + SIZE_STEP / 2) if is_sold else None


def letter_span(steps: Sequence[int], system: str | None) -> Span | None:
    """The span of a letter label, given as steps from M: S is (-1,), and M/L is (0, 1)."""
    low, high = _LETTER_M + min(steps), _LETTER_M + max(steps) + 1
    if low < 0 or high >= len(_LETTER_EDGES):
        return None
    shift = _JAPANESE_LETTERS if system == "jp" else 0
    return _LETTER_EDGES[low] + shift, _LETTER_EDGES[high] + shift


def plus_span(xs: Sequence[int]) -> Span:
    """The span of a plus size, given as its number of Xs: 2X is (2,)."""
    width = 2 * SIZE_STEP
    return (_PLUS_0X[1] + width * (min(xs) - 1) if min(xs) else _PLUS_0X[0]), _PLUS_0X[1] + width * max(xs)
