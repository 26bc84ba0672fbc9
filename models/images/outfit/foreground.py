"""Segments a garment that was photographed with nobody wearing it."""

import cv2
import numpy as np
from numpy.typing import NDArray

from models.images.decode import Pixels

SIDE = 128  # pixels
RIM = 2  # pixels round the frame that are taken to be backdrop
LEAST_SHARE = 0.1  # of the frame: with less, the garment most likely fills it, rim and all


def foreground(pixels: Pixels) -> NDArray[np.bool_]:
    """The garment's mask, by GrabCut, with the picture's rim as the known background."""
    small = cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    labels = np.full((SIDE, SIDE), cv2.GC_BGD, np.uint8)
    labels[RIM:-RIM, RIM:-RIM] = cv2.GC_PR_FGD
    cv2.setRNGSeed(0)
    cv2.grabCut(small, labels, None, None, None, 3, cv2.GC_INIT_WITH_MASK)
    found = (labels == cv2.GC_PR_FGD).astype(np.float32)
    return cv2.resize(found if found.mean() > LEAST_SHARE else np.ones_like(found), pixels.shape[1::-1]) > 0.5
