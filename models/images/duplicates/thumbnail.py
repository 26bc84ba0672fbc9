"""Decodes a stored thumbnail, and computes on demand what alignment and comparison need of it."""

from functools import cache, cached_property

import cv2
import numpy as np

from models.images.decode import Pixels
from models.images.duplicates.signature import Floats, cosines

RADII = 11 * 1.08 ** np.arange(17, dtype=np.float32)  # pixels: the half-widths of the squares searched
OFFSETS = np.arange(-21, 22, 3, dtype=np.float32)  # pixels from the middle: their centres
TERMS = 5  # cosine terms along each side of a square
MIDDLE = (0.32, 0.42)  # of the height and width: the most that the central square reaches, clear of captions
MIRROR = np.tile((-1) ** np.arange(TERMS), TERMS).astype(np.float32)
WHITENING = np.hypot(*np.indices((TERMS, TERMS), np.float32)).ravel() ** np.float32(0.8)


class Thumbnail:
    def __init__(self, stored: bytes) -> None:
        self.zoom = stored[0]
        self._sharp = cv2.imdecode(np.frombuffer(stored, np.uint8, offset=1), cv2.IMREAD_COLOR_RGB)
        self.shape = self._sharp.shape[0] // self.zoom, self._sharp.shape[1] // self.zoom
        self.pixels = self.zoomed(1)
        self.centre = np.array([self.shape[1] - 1, self.shape[0] - 1]) / 2
        self.radius = min(MIDDLE[0] * self.shape[0], MIDDLE[1] * self.shape[1])
        self.grey: Floats = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)

    def zoomed(self, zoom: int) -> Pixels:
        """The picture at `zoom` times `shape`, slightly blurred because aliasing differs between copies."""
        size = zoom * self.shape[1], zoom * self.shape[0]
        return cv2.GaussianBlur(cv2.resize(self._sharp, size, interpolation=cv2.INTER_AREA), (3, 3), 0)

    @cached_property
    def smooth(self) -> Floats:
        return cv2.GaussianBlur(self.grey, (3, 3), 0)

    @cached_property
    def middle(self) -> Floats:
        """(2, TERMS * TERMS), of unit length: the central square, and its mirror image."""
        down, across = (_middle(length, self.radius) for length in self.shape)
        terms = (down @ self.grey @ across.T).ravel() * WHITENING
        terms /= np.sqrt(terms @ terms) + 1e-3
        return np.array([terms, terms * MIRROR])

    @cached_property
    def squares(self) -> tuple[Floats, Floats]:
        """The squares near the middle: (TERMS^2, radii * offsets^2), and their whitened lengths."""
        down, across = _squares(self.shape[0])[0], _squares(self.shape[1])[1]
        rows = (down @ self.grey).reshape(len(RADII), TERMS * len(OFFSETS), -1)
        terms = (rows @ across).reshape(len(RADII), TERMS, len(OFFSETS), TERMS, len(OFFSETS))
        terms = terms.transpose(1, 3, 0, 2, 4).reshape(TERMS**2, -1)
        return terms, np.sqrt(WHITENING**2 @ np.square(terms)) + np.float32(1e-3)

    def cosines_to(self, middle: Floats) -> Floats:
        """(2, radii * offsets^2): the cosine of each square to another picture's `middle`."""
        terms, lengths = self.squares
        return (middle * WHITENING) @ terms / lengths

    @cached_property
    def jacobian(self) -> Floats:
        """(7, rows, columns), at every second pixel: a tone curve's terms, then the effects of a move."""
        tone = self.smooth[::2, ::2] / 128 - 1
        dx, dy = (cv2.Sobel(self.smooth, -1, *order, scale=1 / 1024)[::2, ::2] for order in ((1, 0), (0, 1)))
        y, x = 2 * np.indices(tone.shape, np.float32)
        return np.array([tone, tone * tone, np.ones_like(tone), dx * x, dx, dy * y, dy])


@cache
def _middle(length: int, radius: float) -> Floats:
    waves = cosines(np.array([(length - 1) / 2], np.float32), np.array([radius], np.float32), length)
    return waves[0, :TERMS, :length]


@cache
def _squares(length: int) -> tuple[Floats, Floats]:
    """(radii * TERMS * offsets, length) down a picture, and (radii, length, TERMS * offsets) across."""
    waves = cosines(OFFSETS + np.float32((length - 1) / 2), RADII[:, None], length)[..., :TERMS, :length]
    rows = waves.swapaxes(1, 2).reshape(len(RADII), -1, length)
    return rows.reshape(-1, length), np.ascontiguousarray(rows.mT)
