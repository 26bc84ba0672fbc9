"""Undoes a mild colour correction of a whole picture, so that a corrected copy matches its original."""

import cv2
import numpy as np

from models.images.decode import Pixels
from models.images.duplicates.align import clear_of_captions, least_squares
from models.images.duplicates.signature import BACKDROP_SHARE

MOST_TONE_CHANGE = 85.0  # levels of 255, at any one tone
SATURATION_RANGE = (0.4, 2.0)
MOST_CAST = 0.11  # of red or blue against the mean: a change of white balance
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_LEVELS = np.arange(256, dtype=np.float32)[:, None]
_POWERS = (_LEVELS / 255) ** np.arange(4, dtype=np.float32)


def shared_backdrop(a: Pixels, b: Pixels) -> int | None:
    """The grey level of a plain backdrop that both have, if there is one.

    A colour correction would have changed it, so any change of colour is then the garment's own.
    """
    grey = cv2.cvtColor(a, cv2.COLOR_RGB2GRAY)
    level = int(cv2.calcHist([grey], [0], None, [256], [0, 256]).argmax())
    unchanged = cv2.inRange(cv2.absdiff(a, b), (0, 0, 0), (2, 2, 2)) & cv2.inRange(grey, level - 2, level + 2)
    return level if cv2.countNonZero(unchanged) > BACKDROP_SHARE * grey.size else None


def match_colours(a: Pixels, b: Pixels) -> tuple[Pixels, Pixels]:
    """Return both pictures, with the less clipped one corrected to the colours of the other."""
    unclipped = [cv2.countNonZero(cv2.inRange(image, (6, 6, 6), (249, 249, 249))) for image in (a, b)]
    return (_corrected(a, b), b) if unclipped[0] >= unclipped[1] else (a, _corrected(b, a))


def _corrected(a: Pixels, b: Pixels) -> Pixels:
    """Apply to `a` the tone curve, saturation and white balance, within limits, that best match `b`."""
    source, target = (image[1::4, 1::3].transpose(2, 0, 1).astype(np.float32, order="C") for image in (a, b))
    clear = clear_of_captions(*source.shape[1:])
    source, target = (planes.reshape(3, -1) / np.float32(255) for planes in (source, target))
    terms = np.zeros((7, *source.shape), np.float32)
    terms[0], terms[1], terms[2], terms[3] = 1, source, source * source, source * source * source
    terms[4] = source - LUMA @ source
    terms[5, 0], terms[6, 2] = source[0], source[2]
    terms, change = terms.reshape(7, -1), (target - source).ravel()
    unclipped = np.abs(target - 0.5) < 0.48
    fit = least_squares(terms, (unclipped * clear).ravel(), change)
    fit = least_squares(terms, unclipped.ravel() / (1 + np.square((change - fit @ terms) * 50)), change)

    *_, saturation, red, blue = fit.tolist()
    mean = (red + blue) / 3
    cast = np.clip([red, 0, blue], mean - MOST_CAST, mean + MOST_CAST).astype(np.float32)
    change = _POWERS @ fit[:4, None] * 255 + cast * _LEVELS
    curves = _LEVELS + change.clip(-MOST_TONE_CHANGE, MOST_TONE_CHANGE)
    saturation = min(max(1 + saturation, SATURATION_RANGE[0]), SATURATION_RANGE[1]) - 1
    vividness = cv2.transform(a.astype(np.float32), saturation * (np.eye(3) - LUMA))
    return cv2.add(cv2.LUT(a, curves[None]), vividness, dtype=cv2.CV_8U)
