"""Whether two thumbnails show the same photo.

They do if, after alignment, a colour correction of the whole picture or a caption explains every difference.
"""

from collections.abc import Iterator
from enum import IntFlag, auto
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from models.images.decode import Pixels
from models.images.duplicates.align import CAPTION_ZONE, alignments, overlap, warp
from models.images.duplicates.colour import match_colours, shared_backdrop
from models.images.duplicates.signature import Floats
from models.images.duplicates.thumbnail import Thumbnail

LEAST_OVERLAP = 0.27  # of each picture's area
MOST_STRETCH = 0.03  # between width and height, unless the whole frame was squashed
EDGE = 24  # levels of local contrast
SAME_COLOURS = 6.0  # levels of 255, in the mean: with more, a colour correction is tried straight away
CORRECTION_SLACK = 0.3  # of a correction, which may be off by that much


class Tolerance(NamedTuple):
    levels: float  # of 255, where the picture is smooth
    on_edges: float  # more for each level of local contrast, since resampling moves edges
    pixels: int  # that may differ by more, not counting lone ones


SCENE = Tolerance(11, 0.3, 12)
STUDIO = Tolerance(6, 0.1, 4)
"""Stricter, as two garments on one backdrop may differ only by a seam. A noisy pair moves towards SCENE."""
CLEAN_SHARE = 0.8  # of pixels with the very same chroma, which shows that neither was compressed hard
CLEAN_CHROMA, NOISY_CHROMA = 4, 8  # levels of 255 by which chroma may differ then, and otherwise
NOISE_MARGIN = 4.5  # times a pair's mean difference


class Verdict(IntFlag):
    """Zero for different photos. For copies, it also says how they differ."""

    COPY = auto()
    MIRRORED = auto()
    CORRECTED = auto()
    FIRST_CAPTIONED = auto()
    SECOND_CAPTIONED = auto()


def compare_pairs(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The `verdict` on each row's `first` and `second`, two stored thumbnails."""
    read = lru_cache(maxsize=4)(Thumbnail)
    return [{"verdict": int(compare(read(row["first"]), read(row["second"])))} for row in rows]


def compare(first: Thumbnail, second: Thumbnail) -> Verdict:
    for transform in alignments(first, second):
        region = overlap(transform, first.shape, second.shape)
        if not _is_crop_or_resize(transform, region, first.shape, second.shape):
            continue
        a, b = first.pixels[region], warp(second.pixels, transform, first.shape)[region]
        backdrop = shared_backdrop(a, b)
        verdict = _compare_aligned(a, b, backdrop)
        if verdict and backdrop is not None:
            a, b = _aligned_at_full_size(first, second, transform, region)
            verdict = _compare_ignoring_captions(a, b, cv2.absdiff(a, b), backdrop, strict=True)
        if verdict:
            return verdict | Verdict.MIRRORED if transform[0, 0] < 0 else verdict
    return Verdict(0)


def _aligned_at_full_size(
    first: Thumbnail, second: Thumbnail, transform: Floats, region: tuple[slice, slice]
) -> tuple[Pixels, Pixels]:
    zoom = min(first.zoom, second.zoom)
    enlarge = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]])
    a = first.zoomed(zoom)
    enlarged = enlarge[:2] @ np.r_[transform, [[0, 0, 1]]] @ np.linalg.inv(enlarge)
    b = warp(second.zoomed(zoom), enlarged, a.shape[:2])
    rows, columns = (slice(zoom * span.start, zoom * span.stop) for span in region)
    return a[rows, columns], b[rows, columns]


def _is_crop_or_resize(
    transform: Floats, region: tuple[slice, slice], first: tuple[int, int], second: tuple[int, int]
) -> bool:
    scale_x, scale_y = map(abs, transform.diagonal().tolist())
    height, width = (span.stop - span.start for span in region)
    share = height * width * min(1 / (first[0] * first[1]), scale_x * scale_y / (second[0] * second[1]))
    # A copy must contain the first picture's centre, or a collage would join its photos into one group.
    central = all(s.start < 0.45 * size < 0.55 * size < s.stop for s, size in zip(region, first, strict=True))
    return central and share > (LEAST_OVERLAP if abs(scale_x / scale_y - 1) < MOST_STRETCH else 0.8)


def _compare_aligned(a: Pixels, b: Pixels, backdrop: int | None) -> Verdict:
    error = cv2.absdiff(a, b)
    is_close = max(cv2.mean(_middle(error))) < SAME_COLOURS
    found = _compare_ignoring_captions(a, b, error, backdrop) if is_close else Verdict(0)
    if found or backdrop is not None:
        return found
    c, d = match_colours(a, b)
    correction = cv2.absdiff(a, c) | cv2.absdiff(b, d)
    error = cv2.addWeighted(cv2.absdiff(c, d), 1, correction, -CORRECTION_SLACK, 0)
    found = _compare_ignoring_captions(c, d, error, None)
    return found and found | Verdict.CORRECTED


def _compare_ignoring_captions(
    a: Pixels, b: Pixels, error: Pixels, backdrop: int | None, strict: bool = False
) -> Verdict:
    """A copy if the aligned pictures differ only by captions near the top or bottom."""
    contrast = cv2.morphologyEx(cv2.addWeighted(a, 0.5, b, 0.5, 0), cv2.MORPH_GRADIENT, None)
    tolerance = _studio_tolerance(_middle(error), _middle(contrast)) if strict else SCENE
    excess = cv2.addWeighted(error, 1, contrast, -tolerance.on_edges, 0)
    if strict:  # JPEG keeps too little chroma for this, and colour has been compared already
        different = cv2.compare(cv2.cvtColor(excess, cv2.COLOR_RGB2GRAY), tolerance.levels, cv2.CMP_GT)
    else:
        different = ~(cv2.inRange(excess, (0, 0, 0), (tolerance.levels,) * 3) & _same_hue(a, b))
    different &= cv2.compare(cv2.blur(different, (3, 3)), 255 * 2.5 / 9, cv2.CMP_GT)  # lone pixels are noise
    verdict, left = Verdict.COPY, cv2.countNonZero(different)
    if left > tolerance.pixels >= cv2.countNonZero(_middle(different)):
        for box in _bands(different):
            if captioned := _caption_side(a, b, box, backdrop):
                verdict |= captioned
                left -= cv2.countNonZero(different[box])
    return verdict if left <= tolerance.pixels else Verdict(0)


def _middle(image: Pixels) -> Pixels:
    return image[int(CAPTION_ZONE * len(image)) : len(image) - int(CAPTION_ZONE * len(image))]


def _studio_tolerance(error: Pixels, contrast: Pixels) -> Tolerance:
    """A tolerance from STUDIO to SCENE, by the mean error on edges, which measures resampling noise."""
    edges = cv2.compare(cv2.extractChannel(contrast, 1), EDGE, cv2.CMP_GT)
    noise = sum(cv2.mean(error, edges)) / (sum(cv2.mean(contrast, edges)) + 1)
    share = min(1, NOISE_MARGIN * noise / SCENE.on_edges)
    levels, on_edges, pixels = (low + share * (high - low) for low, high in zip(STUDIO, SCENE, strict=True))
    return Tolerance(levels, on_edges, int(pixels))


def _same_hue(a: Pixels, b: Pixels) -> NDArray[np.uint8]:
    """A mask of the pixels of equal chroma. This tight test tells dark or muted colourways apart."""
    change = cv2.blur(cv2.cvtColor(cv2.addWeighted(a, 1, b, -1, 128), cv2.COLOR_RGB2YCrCb), (3, 3))

    def within(levels: int) -> NDArray[np.uint8]:
        return cv2.inRange(change, (0, 128 - levels, 128 - levels), (255, 128 + levels, 128 + levels))

    is_clean = cv2.countNonZero(within(1)) > CLEAN_SHARE * a.size / 3
    return within(CLEAN_CHROMA if is_clean else NOISY_CHROMA)


def _bands(different: NDArray[np.uint8]) -> Iterator[tuple[slice, slice]]:
    """The box round each run of differing rows."""
    rows = np.flatnonzero(different.any(axis=1)).tolist()
    starts = [row for before, row in pairwise([-9, *rows]) if row - before > 2]
    ends = [row + 1 for row, after in pairwise([*rows, len(different) + 9]) if after - row > 2]
    for top, bottom in zip(starts, ends, strict=True):
        left, _, width, _ = cv2.boundingRect(different[top:bottom])
        yield np.s_[top:bottom, left : left + width]


def _caption_side(a: Pixels, b: Pixels, box: tuple[slice, slice], backdrop: int | None) -> Verdict:
    """Which picture has a caption in this box. Zero if neither has, so that the garments differ."""
    rows, columns = box
    width = columns.stop - columns.start
    if width < 2 * (rows.stop - rows.start):  # writing is wide
        return Verdict(0)
    # A longer hem or a lower neckline continues what lies above or below it. Writing does not.
    beside = [row for row in (rows.start - 2, rows.stop + 1) if 0 <= row < len(a)]
    novelty = [
        min((np.abs(np.float32(image[box]) - image[row, columns]).mean() for row in beside), default=0)
        for image in (a, b)
    ]
    in_first = novelty[0] > novelty[1]
    verdict, plain = (Verdict.FIRST_CAPTIONED, b) if in_first else (Verdict.SECOND_CAPTIONED, a)
    if width > 0.9 * a.shape[1]:
        return verdict
    if backdrop is not None:  # two garments may share it, so only writing that is clear of them is safe
        around = plain[max(0, rows.start - 2) : rows.stop + 2, max(0, columns.start - 2) : columns.stop + 2]
        is_writing = np.abs(cv2.cvtColor(around, cv2.COLOR_RGB2GRAY) - np.float32(backdrop)).max() < EDGE
    else:
        is_writing = max(novelty) > 0.5 * cv2.absdiff(a[box], b[box]).mean()
    return verdict if is_writing else Verdict(0)
