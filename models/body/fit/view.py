"""A picture's landmarks and outline, in the fit's frame: origin at the hips, y up, roughly in metres."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.body.fit.priors import LANDMARKS
from models.images.landmarks import ANKLES, EYES, HIPS, OPPOSITE, SHOULDERS, Pose

OUTLINE_POINTS = 320  # with half as many, which ones are picked moves a girth by a centimetre
GRID = 160  # cells across the mask's signed distance map
EXTENT = 1.15  # metres that the map reaches from the hips, each way
EYES_TO_ANKLES = 1.48  # metres, for an average woman: it sets the frame's scale for a photo
STATURE = 1.68  # metres, for the same woman: it sets the scale for a silhouette
HIP_SHARE = 0.53  # the height of her hips, as a share of her stature
SMOOTHING = 0.012  # the outline is averaged over this length each way, which takes out the pixels' steps
MIN_VISIBILITY = 0.2  # a hidden landmark is still a fair guess

_DETECTED = [mark.detected for mark in LANDMARKS]
_SWAPPED = [_DETECTED.index(OPPOSITE[detected]) for detected in _DETECTED]


@dataclass(frozen=True)
class View:
    is_silhouette: bool
    runs_off_below: bool  # whether the mask touches the bottom of the picture
    landmarks: Floats
    """(landmarks, 3): x, y, and the distance towards the camera."""
    visibility: Floats
    outline: Floats
    """(points, 4): x, y, and the outward normal."""
    distances: Floats
    """(GRID, GRID), from the bottom up: how far each cell is outside the mask; negative inside."""
    origin: Floats
    """Where the frame's origin is in the picture, in picture heights."""
    unit: float
    """The frame's unit, in picture heights."""

    def mirrored(self) -> "View":
        """The same picture, with the pose network's left and right exchanged."""
        landmarks = np.column_stack([self.landmarks[_SWAPPED, :2], self.landmarks[:, 2]])
        return replace(self, landmarks=landmarks, visibility=self.visibility[_SWAPPED])

    def camera_in_picture(self, camera: Floats) -> Floats:
        position = self.origin + self.unit * camera[:2] * [1, -1]
        return np.array([*position, camera[2] + np.log(self.unit), camera[3]])

    def camera_in_frame(self, camera: Floats) -> Floats:
        position = (camera[:2] - self.origin) / self.unit * [1, -1]
        return np.array([*position, camera[2] - np.log(self.unit), camera[3]])


def view_of(pose: Pose) -> View:
    mask = pose.mask.astype(np.uint8)
    landmarks, visibility = np.zeros((len(LANDMARKS), 3)), np.zeros(len(LANDMARKS))
    if pose.is_silhouette:
        _, top, _, height = cv2.boundingRect(mask)
        unit = height / STATURE
        columns = mask[top : top + height // 2].sum(0)
        origin = np.array(
            [columns @ (np.arange(len(columns)) + 0.5) / columns.sum(), top + (1 - HIP_SHARE) * height]
        )
    else:
        pixels = pose.pixels
        origin = pixels[HIPS].mean(0)
        leg = np.linalg.norm(pixels[HIPS] - pixels[ANKLES], axis=1).max()
        unit = float(np.linalg.norm(pixels[EYES].mean(0) - origin) + leg) / EYES_TO_ANKLES
        # The pose network tilts everybody forward, so depths above the hips are taken from the shoulders.
        towards = pose.world[SHOULDERS, 2].mean() - pose.world[:, 2]
        towards[HIPS] = -pose.world[HIPS, 2]
        landmarks = np.column_stack([(pixels - origin) / unit * [1, -1], towards])[_DETECTED]
        visibility = pose.landmarks[_DETECTED, 2].clip(MIN_VISIBILITY)
    points, normals = _outline(mask, max(1, round(SMOOTHING * unit)))
    outline = np.column_stack([(points - origin) / unit, normals]) * [1, -1, 1, -1]
    distances = _distances(mask, origin, unit)
    return View(
        pose.is_silhouette,
        bool(mask[-1].any()),
        landmarks,
        visibility,
        outline,
        distances,
        origin / len(mask),
        unit / len(mask),
    )


def _outline(mask: NDArray[np.uint8], reach: int) -> tuple[Floats, Floats]:
    """Evenly spaced points of the mask's edge, and their normals. The picture's own edge is no outline."""
    loops = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    pixels = np.concatenate(loops)[:, 0]
    lengths = np.array([len(loop) for loop in loops])
    within = ((pixels > 0) & (pixels < np.array(mask.shape[::-1]) - 1)).all(1)
    usable = np.flatnonzero(within | ~within.any())
    chosen = usable[((np.arange(OUTLINE_POINTS) + 0.5) * len(usable) / OUTLINE_POINTS).astype(int)]
    first, length = (np.repeat(each, lengths)[chosen, None] for each in (lengths.cumsum() - lengths, lengths))
    steps = np.arange(-reach, reach + 1)
    near = pixels[first + (chosen[:, None] - first + steps) % length]
    normals = (steps @ near)[:, ::-1] * [-1.0, 1.0]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9)
    # The loops run through the middles of the last pixels inside.
    return near.mean(1) + 0.5 + 0.45 * normals, normals


def _distances(mask: NDArray[np.uint8], origin: Floats, unit: float) -> Floats:
    cell = EXTENT / GRID  # of a grid twice as fine
    step, corner = cell * unit, origin - 0.5 + (EXTENT - cell / 2) * unit * np.array([-1, 1])
    fine = cv2.warpAffine(
        mask,
        np.array([[step, 0, corner[0]], [0, -step, corner[1]]]),
        (2 * GRID, 2 * GRID),
        flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    outside, inside = (
        cv2.distanceTransform(side, cv2.DIST_L2, 3).clip(max=GRID) for side in (1 - fine, fine)
    )
    return cv2.resize(outside - inside + fine - 0.5, (GRID, GRID), interpolation=cv2.INTER_AREA) * cell
