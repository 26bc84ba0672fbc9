"""The paper's style features: a garment's HSV histogram, and its bag of visual words."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import vq

from models.images.decode import Pixels

Floats = NDArray[np.float32]

HSV_BINS = (12, 3, 3)
GREY_BELOW = 24  # of 255, in chroma: the hue of a greyer pixel is noise, so it takes the first hue bin
WORDS = 128
VOCABULARY = Path(__file__).with_name("visual_words.npy")
AREA = 12_000  # pixels that the garment is scaled to cover, so that a print has one size in every photo
STRIDE = 8  # pixels between descriptors
KEYPOINT_SIZE = 3.0  # SIFT describes a square six times as wide


def hsv_histogram(pixels: Pixels, garment: NDArray[np.bool_]) -> Floats:
    hsv = cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV_FULL)
    hsv[..., 0] *= hsv[..., 1] / 255 * hsv[..., 2] >= GREY_BELOW
    counts = cv2.calcHist([hsv], [0, 1, 2], garment.astype(np.uint8), HSV_BINS, [0, 256] * 3).ravel()
    return counts / counts.sum()


def word_histogram(pixels: Pixels, garment: NDArray[np.bool_]) -> Floats:
    counts = np.bincount(vq(descriptors(pixels, garment), _vocabulary())[0], minlength=WORDS)
    return (counts / counts.sum()).astype(np.float32)


def descriptors(pixels: Pixels, garment: NDArray[np.bool_]) -> Floats:
    """(points, 128): upright RootSIFT descriptors on a grid over the garment, with the rest made grey."""
    left, top, width, height = cv2.boundingRect(garment.astype(np.uint8))
    box = np.s_[top : top + height, left : left + width]
    size = np.ceil(np.array([width, height]) * np.sqrt(AREA / garment.sum())).astype(int)
    grey = np.where(garment[box], cv2.cvtColor(pixels[box], cv2.COLOR_RGB2GRAY), 128).astype(np.uint8)
    cover = cv2.resize(garment[box].astype(np.float32), -(-size // STRIDE), interpolation=cv2.INTER_AREA)
    cells = np.argwhere(cover >= cover.max() / 2)[:, ::-1]
    points = [cv2.KeyPoint(x, y, KEYPOINT_SIZE, 0) for x, y in (cells + 0.5) * size / cover.shape[::-1]]
    _, found = cv2.SIFT.create().compute(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), points)
    return np.sqrt(found / (found.sum(axis=1, keepdims=True) + 1e-6))


@cache
def _vocabulary() -> Floats:
    return np.load(VOCABULARY).astype(np.float32)
