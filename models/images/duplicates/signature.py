"""A photo's signature, by which its copies are found: a thumbnail, and descriptors of a few windows on it.

Windows are anchored on the photo's largest blobs, so they cover the same content after a crop or a resize.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from models.images.decode import Photo, PhotoError, decode
from models.images.duplicates.borders import SHORTEST_SIDE, inside_borders

Floats = NDArray[np.float32]

SIDE = 96  # pixels: the thumbnail's longer side, enough to tell scenes and colours apart
STUDIO_ZOOM = 3  # a studio shot keeps more, since its neighbour may differ by no more than a neckline
BACKDROP_SHARE = 0.25  # of the picture in one exact tone, which makes it a studio shot
THUMBNAIL_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 93)
WINDOWS = 12  # the whole frame, and eleven blobs
FREQUENCIES = 7  # cosine terms along each side of a window
DIMENSIONS = FREQUENCIES**2 + 7  # brightness without its mean, and four terms of each colour axis
SCALES = 8  # Gaussian blurs in the scale space
FINEST_SIGMA, SIGMA_STEP = 1.7, 1.3  # the first blur in pixels, and the ratio of each blur to the one before
FAINTEST_BLOB = 0.3  # levels of 255
WINDOW_SIGMAS = 4.5  # a window's half-width, in units of its blob's sigma
COLOUR_WEIGHT = 0.6  # of colour against brightness: ranks a copy above other colourways
COARSE_STEP = 58.0  # the mean JPEG quantisation step at quality 50, above which the loss shows
FINER = 0.02  # quality falls as the JPEG step to this power: slightly, as a finely saved copy is no better

_PIXELS = np.arange(SIDE, dtype=np.float32)
_ANGLES = np.arange(FREQUENCIES, dtype=np.float32)[:, None] * np.float32(np.pi / 2)
_DOWN, _ACROSS = np.divmod(np.arange(1, FREQUENCIES**2), FREQUENCIES)
_WHITENING = np.hypot(_DOWN, _ACROSS).astype(np.float32) ** 0.8  # photos' spectra fall with frequency
MIRROR = np.where(np.r_[_ACROSS, [0, 0, 1, 1] * 2] % 2, -1, 1).astype(np.float32)
"""Multiplies a descriptor to give that of the mirrored window."""


def sign_photos(rows: list[dict[str, Any]], max_megapixels: float) -> list[dict[str, Any]]:
    """For each row's `photo`, its signature, or else the `problem` with it."""
    signed: list[dict[str, Any]] = []
    for row in rows:
        try:
            signed.append(sign(partial(decode, row["photo"], max_megapixels=max_megapixels)))
        except PhotoError as error:
            signed.append({"problem": str(error)})
    return signed


def sign(decoded_at: Callable[[int], Photo]) -> dict[str, Any]:
    """A photo's size, quality, descriptors and thumbnail.

    `descriptors` are (WINDOWS, DIMENSIONS) signed bytes, each row of length 127 or 0.
    `thumbnail` is one byte, its zoom, and then a JPEG of that many times the usual size.
    """
    photo = decoded_at(SIDE)
    inside = inside_borders(photo.pixels)
    thumbnail = photo.pixels[inside]
    planes = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2YCrCb).transpose(2, 0, 1).astype(np.float32, order="C")
    share = thumbnail.size / photo.pixels.size
    zoom = min(STUDIO_ZOOM, max(1, max(photo.width, photo.height) // SIDE)) if _is_studio(planes[0]) else 1
    if zoom > 1:
        height, width, _ = photo.pixels.shape
        detailed = cv2.resize(decoded_at(zoom * SIDE).pixels, (zoom * width, zoom * height))
        thumbnail = detailed[tuple(slice(zoom * span.start, zoom * span.stop) for span in inside)]
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(thumbnail, cv2.COLOR_RGB2BGR), THUMBNAIL_JPEG)
    planes -= 128
    return {
        "width": photo.width,
        "height": photo.height,
        "quality": _quality(photo, share),
        "descriptors": _describe(planes, _windows(planes[0])).tobytes().ljust(WINDOWS * DIMENSIONS, b"\0"),
        "thumbnail": bytes([zoom]) + jpeg.tobytes(),
    }


def _is_studio(grey: Floats) -> bool:
    return bool(cv2.calcHist([grey], [0], None, [256], [0, 256]).max() > BACKDROP_SHARE * grey.size)


def _quality(photo: Photo, share_inside_borders: float) -> float:
    """Ranks copies: the pixel count, marked down for borders and for JPEG compression."""
    compression = min(1.0, COARSE_STEP / photo.jpeg_step) * photo.jpeg_step**-FINER
    return photo.width * photo.height * share_inside_borders**1.5 * compression


def _windows(grey: Floats) -> Floats:
    """(windows, 4) as x, y, half-width, half-height: the frame, then the strongest blobs (DoG extrema)."""
    height, width = grey.shape
    frame = [[(width - 1) / 2, (height - 1) / 2, width / 2, height / 2]]
    if min(height, width) < SHORTEST_SIDE:
        return np.array(frame, np.float32)
    blurred = _blurs(height)[0] @ grey @ _blurs(width)[1]
    response = np.abs(blurred[1:] - blurred[:-1])
    _, rows, columns = response.shape
    around = cv2.dilate(response.reshape(-1, columns), None).reshape(response.shape)
    highest = np.maximum(np.maximum(around[:-2], around[2:]), np.maximum(around[1:-1], FAINTEST_BLOB))
    highest[:, :: rows - 1] = highest[:, :, :: columns - 1] = np.inf
    peaks = np.flatnonzero(response[1:-1] >= highest) + rows * columns

    steps, flat = np.array([[rows * columns], [columns], [1]]), response.ravel()
    at, before, after = flat[peaks], flat[peaks - steps], flat[peaks + steps]
    subpixel_offset = (before - after) / (2 * (before + after) - 4 * at - 1e-6)
    scale, y, x = np.unravel_index(peaks, response.shape) + subpixel_offset
    x, y, radius = 2 * x + 0.5, 2 * y + 0.5, WINDOW_SIGMAS * FINEST_SIGMA * SIGMA_STEP**scale
    # A window that reaches the frame is the first to be spoilt by a crop.
    room = np.minimum(np.minimum(x, width - x), np.minimum(y, height - y)) / radius
    best = np.argsort(-at * np.minimum(room, 1.2) ** 2, kind="stable")[: WINDOWS - 1]
    return np.concatenate([frame, np.array([x, y, radius, radius]).T[best]], dtype=np.float32)


@cache
def _blurs(length: int) -> tuple[Floats, Floats]:
    """(SCALES, length / 2, length) and its transpose: Gaussian blurs of a line, at every second pixel."""
    sigmas = FINEST_SIGMA * SIGMA_STEP ** np.arange(SCALES)[:, None, None]
    offsets = np.arange(length) - (2 * np.arange(length // 2)[:, None] + 0.5)
    weights = np.exp(-np.minimum((offsets / sigmas) ** 2 / 2, 30))  # subnormal floats would be slow
    weights = (weights / weights.sum(axis=2, keepdims=True)).astype(np.float32)
    return weights, np.ascontiguousarray(weights.mT)


def _describe(planes: Floats, windows: Floats) -> NDArray[np.int8]:
    """(windows, DIMENSIONS): each window's low cosine terms, normalised against brightness and contrast."""
    _, height, width = planes.shape
    waves = cosines(windows[:, :2], windows[:, 2:], np.array([[width], [height]], np.float32))
    across, down = waves[:, 0, :, :width], waves[:, 1, :, :height]
    rows = (down.reshape(-1, height) @ planes).reshape(3, len(windows), FREQUENCIES, width)
    terms = rows @ np.ascontiguousarray(across.mT)  # (planes, windows, down, across)
    brightness = terms[0].reshape(len(windows), -1)[:, 1:] * _WHITENING
    colour = terms[1:, :, :2, :2].transpose(1, 2, 3, 0).reshape(len(windows), -1) * COLOUR_WEIGHT
    vectors = np.concatenate([brightness, colour], axis=1)
    lengths = np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return np.rint(vectors * (127 / (lengths + 1e-3))).astype(np.int8)


def cosines(centres: Floats, radii: Floats, lengths: Floats | int) -> Floats:
    """(..., FREQUENCIES, SIDE): tapered cosines over spans of a line. All but the first sum to zero."""
    position = (_PIXELS - centres[..., None]) / radii[..., None]
    taper = np.maximum(1 - np.square(np.square(position)), 1e-6) * (lengths > _PIXELS)
    taper /= taper.sum(axis=-1, keepdims=True)
    waves = np.cos(_ANGLES * (position[..., None, :] + 1))
    waves[..., 1:, :] -= (waves @ taper[..., None])[..., 1:, :]
    waves *= taper[..., None, :]
    return waves
