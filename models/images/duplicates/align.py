"""Aligns one thumbnail with another, by scale, shift and mirroring."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from models.images.duplicates.signature import Floats
from models.images.duplicates.thumbnail import OFFSETS, RADII, Thumbnail

SAME_FRAME = 0.85  # the cosine of two central squares above which the frames are tried uncropped
LEAST_COSINE = 0.8  # between two squares, for their match to be refined into an alignment
SYMMETRIC = 0.06  # if the mirror image's cosine is within this of the best, both are tried
MOST_ZOOM = 2.2
RIM = 2  # pixels ignored at each edge, where a trimmed border leaves traces
CAPTION_ZONE = 0.3  # of the height, at the top and at the bottom
STEPS = 7
CONVERGED = 0.25  # pixels: refinement stops after a step this small


def alignments(a: Thumbnail, b: Thumbnail) -> Iterator[Floats]:
    """Affine maps (2, 3) from `a`'s pixels to `b`'s under which the two look alike, likeliest first."""
    if abs(a.shape[0] - b.shape[0]) + abs(a.shape[1] - b.shape[1]) <= 1:
        cosines = b.middle @ a.middle[0]
        for sign in _orientations(cosines, SAME_FRAME):
            yield _transform(a.centre, b.centre, sign * b.shape[1] / a.shape[1], b.shape[0] / a.shape[0])
    found = False
    for guess in _guesses(a, b):
        if (transform := _refine(a, b, guess)) is not None:
            found = True
            yield transform
    if not found:  # perhaps `a` is the crop
        for guess in _guesses(b, a):
            if (transform := _refine(a, b, cv2.invertAffineTransform(guess))) is not None:
                yield transform


def warp(image: NDArray[Any], transform: Floats, shape: tuple[int, ...]) -> NDArray[Any]:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, transform, shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def overlap(transform: Floats, a: tuple[int, int], b: tuple[int, int]) -> tuple[slice, slice]:
    """The rows and columns of an image of shape `a` that fall inside one of shape `b`."""

    def span(scale: float, shift: float, own: int, other: int) -> slice:
        low, high = sorted(((RIM - shift) / scale, (other - 1 - RIM - shift) / scale))
        return slice(max(RIM, int(low + 0.9)), max(RIM, min(own - RIM, int(high + 1.1))))

    (scale_x, _, shift_x), (_, scale_y, shift_y) = transform.tolist()
    return span(scale_y, shift_y, a[0], b[0]), span(scale_x, shift_x, a[1], b[1])


def least_squares(terms: Floats, weights: Floats, target: Floats) -> Floats:
    """Weighted least squares: the k coefficients of `terms` (k, n) that best predict `target` (n,)."""
    weighted = terms * weights
    normal = weighted @ np.ascontiguousarray(terms.T)
    normal.flat[:: len(terms) + 1] += 1e-3
    return cv2.solve(normal, weighted @ target[:, None])[1][:, 0]


def clear_of_captions(rows: int, columns: int) -> Floats:
    """(rows * columns,): initial weights for a robust fit, low where a caption may be."""
    weights = np.full((rows, columns), 0.02, np.float32)
    weights[int(CAPTION_ZONE * rows) : rows - int(CAPTION_ZONE * rows)] = 1
    return weights.ravel()


def _orientations(cosines: Floats, least: float) -> list[int]:
    """1 for the plain picture and -1 for the mirrored, where each is worth trying; the likelier first."""
    ranked = sorted(zip(cosines.tolist(), (1, -1), strict=True), reverse=True)
    return [sign for cosine, sign in ranked if cosine > max(least, ranked[0][0] - SYMMETRIC)]


def _transform(here: NDArray[Any], there: NDArray[Any], across: float, down: float) -> Floats:
    shift_x, shift_y = there[0] - across * here[0], there[1] - down * here[1]
    return np.array([[across, 0, shift_x], [0, down, shift_y]], np.float32)


def _guesses(a: Thumbnail, b: Thumbnail) -> Iterator[Floats]:
    """Rough transforms from `a` to `b`, found by searching `a` for the central square of `b`."""
    cosines = a.cosines_to(b.middle)
    for sign in _orientations(cosines.max(axis=1), LEAST_COSINE):
        radius, place = divmod(int(cosines[int(sign < 0)].argmax()), len(OFFSETS) ** 2)
        zoom = b.radius / RADII[radius]
        offset = OFFSETS[list(divmod(place, len(OFFSETS)))][::-1]
        yield _transform(a.centre + offset, b.centre, sign * zoom, zoom)


def _refine(a: Thumbnail, b: Thumbnail, transform: Floats) -> Floats | None:
    """Robust Gauss-Newton on scale and shift, with a tone curve, over every second row and column."""
    height, width = a.shape
    curve = None
    for _ in range(STEPS):
        if not all(1 / MOST_ZOOM < abs(zoom) < MOST_ZOOM for zoom in transform.diagonal().tolist()):
            return None
        rows, columns = (slice((s.start + 1) // 2, s.stop // 2) for s in overlap(transform, a.shape, b.shape))
        every_second_pixel = transform * np.array([2, 2, 1], np.float32)
        placed = warp(b.smooth, every_second_pixel, a.jacobian.shape[1:])[rows, columns]
        if placed.size <= height * width / 24:
            return None
        terms, target = a.jacobian[:, rows, columns].reshape(7, -1), placed.ravel()
        if curve is None:
            weights = clear_of_captions(*placed.shape)
        else:
            residual = np.square(target - curve @ terms[:3])
            typical = np.partition(residual, len(residual) * 3 // 4)[len(residual) * 3 // 4] + 2
            weights = 1 / (1 + residual / (4 * typical))
        solution = least_squares(terms, weights, target)
        is_first, curve = curve is None, solution[:3]
        if curve[0] < 30:  # b is flat here, or a negative
            return None
        # The warped `b` is still offset from `a` by this scale and shift, so compose with the inverse.
        grow_x, move_x, grow_y, move_y = (solution[3:] / curve[0]).tolist()
        inverse = np.array([[1 - grow_x, 0, -move_x], [0, 1 - grow_y, -move_y], [0, 0, 1]], np.float32)
        transform = transform @ inverse
        moved = max(map(abs, (move_x, move_x + grow_x * width, move_y, move_y + grow_y * height)))
        if moved < CONVERGED and not is_first:
            return transform
    return transform if moved < 2 * CONVERGED else None
