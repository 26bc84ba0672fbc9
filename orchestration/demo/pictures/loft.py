"""Tubes lofted through horizontal slices of a body.

A slice is held as its support function: how far it reaches in each horizontal direction. That is its
convex hull, which is how cloth lies, and adding a number to it adds that much ease all round.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from models.arrays import Floats
from models.body.render import Indices

STEP_CM = 1.25
ANGLES = np.linspace(0, 2 * np.pi, 80, endpoint=False)
"""The angle of each vertex around a ring, in radians from the body's front towards its left."""
_BEARINGS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_DIRECTIONS = np.stack([np.sin(_BEARINGS), np.cos(_BEARINGS)])
_SECANTS = (1 / np.maximum(np.cos(ANGLES - _BEARINGS[:, None]), 1e-3)).astype(np.float32)


@dataclass(frozen=True)
class Tube:
    vertices: Floats
    faces: Indices
    flat: Floats  # (vertices, 2): texture coordinates in cm, as distance from the centre line and height


def levels(top: float, bottom: float) -> Floats:
    """Heights (rings, 1) in cm, from the top down, about `STEP_CM` apart."""
    return np.linspace(top, bottom, round((top - bottom) / STEP_CM) + 1)[:, None]


def slices(segments: Floats, heights: Floats) -> Floats:
    """Slice edges (edges, 2, 3) at each height: (heights, directions). Beyond them, the end slice repeats."""
    start, end = segments[:, 0], segments[:, 1]
    planes = np.clip(heights[:, 0], segments[..., 1].min() + 0.2, segments[..., 1].max() - 0.2)
    plane, edge = np.nonzero((start[:, 1] > planes[:, None]) != (end[:, 1] > planes[:, None]))
    start, along = start[edge], (end - start)[edge]
    cuts = start + along * ((planes[plane] - start[:, 1]) / along[:, 1])[:, None]
    return np.maximum.reduceat(cuts[:, ::2] @ _DIRECTIONS, np.searchsorted(plane, np.arange(len(planes))))


def hang(reach: Floats, heights: Floats, taper: float) -> Floats:
    """Drape cloth over slices: going down, it narrows by at most `taper` cm for each cm of drop."""
    return np.maximum.accumulate(reach - taper * heights) + taper * heights


def loft(reach: Floats, heights: Floats, folds: Floats | float = 0) -> Tube:
    """A tube through the slices. `folds` (heights, angles) moves each vertex outwards, in cm."""
    centres = 2 * reach @ _DIRECTIONS.T / len(_BEARINGS)
    around = np.maximum(reach - centres @ _DIRECTIONS, 0.01).astype(np.float32)
    radii = (around[:, :, None] * _SECANTS).min(1)
    radii = cv2.GaussianBlur(
        np.pad(radii, ((0, 0), (2, 2)), "wrap"), (5, 3), 0, borderType=cv2.BORDER_REPLICATE
    )
    radii, y = radii[:, 2:-2], np.broadcast_to(heights, (len(heights), len(ANGLES)))
    centres = cv2.blur(centres, (1, 3), borderType=cv2.BORDER_REPLICATE)
    x, z = (centres[:, [axis]] + (radii + folds) * f(ANGLES) for axis, f in enumerate((np.sin, np.cos)))
    flat = np.stack([radii * np.sin(ANGLES), y], -1)
    return Tube(np.stack([x, y, z], -1).reshape(-1, 3), _grid(len(heights)), flat.reshape(-1, 2))


@cache
def _grid(rings: int) -> Indices:
    above = np.arange((rings - 1) * len(ANGLES)).reshape(rings - 1, -1)
    beside = np.roll(above, -1, 1)
    corners = [above, above + len(ANGLES), beside, beside, above + len(ANGLES), beside + len(ANGLES)]
    return np.stack(corners, -1).reshape(-1, 3)
