"""Finds the person in a silhouette: a two-tone picture, light on dark or dark on light."""

import cv2
import numpy as np

from models.images.decode import Pixels
from models.images.landmarks import LIKE_SIZE, Pose

MIN_HEIGHT = 48  # pixels: in a smaller figure, one pixel is several centimetres


def read_silhouette(pixels: Pixels) -> Pose:
    """The largest figure, as a pose with a mask and no landmarks."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    light = grey > (int(grey.min()) + int(grey.max())) / 2
    border = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    figure = light != (border.mean() > 0.5)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(figure.astype(np.uint8))
    areas, heights = stats[1:, cv2.CC_STAT_AREA], stats[1:, cv2.CC_STAT_HEIGHT]
    if not len(areas) or heights[areas.argmax()] < MIN_HEIGHT:
        return Pose("no_person")
    rivals = (heights > LIKE_SIZE * heights[areas.argmax()]) & (areas > areas.max() / 3)
    return Pose("several_people" if rivals.sum() > 1 else "ok", mask=labels == 1 + areas.argmax())
