"""Landmarks and a mask of the main person in a photo, by BlazePose under LiteRT."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from models.arrays import Floats
from models.images.decode import Pixels
from models.images.landmarks import HIPS, LIKE_SIZE, OPPOSITE, SHOULDERS, Pose, posture
from models.images.pose_weights import DETECTOR, LANDMARKER, weights_folder
from models.images.silhouette import read_silhouette

DETECTOR_SIDE, LANDMARKER_SIDE, HEAT_SIDE = 224, 256, 64
MIN_DETECTION = 0.3
MIN_PRESENCE = 0.5
CROP_RADII = 2.5  # the landmark network was trained on crops this many times the body's radius
HEAT_REACH = 3  # cells of the heat map that refine a landmark, on each side
ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
)


@dataclass(frozen=True)
class Prediction:
    """One run of the landmark network, in the photo's pixels."""

    points: Floats
    visibility: Floats
    world: Floats
    logits: Floats
    """For each pixel of the photo, the log odds that it belongs to the person."""
    axis: Floats
    """(2, 2): the middle of the hips, and a point above the head."""


class Network:
    def __init__(self, path: Path) -> None:
        self._interpreter = Interpreter(str(path), num_threads=1)
        with _quietly():
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        self._outputs = [
            o["index"] for o in sorted(self._interpreter.get_output_details(), key=lambda o: o["name"])
        ]

    def __call__(self, image: Floats) -> list[Floats]:
        self._interpreter.set_tensor(self._input, image[None])
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT announces its delegate on the standard error, from C++, and has no setting against that."""
    with os.fdopen(os.dup(2), "wb") as usual, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(usual.fileno(), 2)


@functools.cache
def networks(weights: Path | None) -> tuple[Network, Network]:
    folder = weights_folder(weights)
    return Network(folder / DETECTOR), Network(folder / LANDMARKER)


def find_pose(pixels: Pixels, kind: str, weights: Path | None = None) -> Pose:
    """The person in a picture whose `kind` is `photo` or `silhouette`."""
    return read_silhouette(pixels) if kind == "silhouette" else detect(pixels, weights)


def detect(pixels: Pixels, weights: Path | None = None) -> Pose:
    """Find the largest person. `weights` is a folder of the user's own, in place of the download."""
    detector, landmarker = networks(weights)
    people = _candidates(detector, pixels)
    first = None
    while people and not first:
        first = _predict(landmarker, pixels, people.pop(0))
    if not first:
        return Pose("no_person")
    # A second pass, on a better and mirrored crop, averages out the network's noise and left-right bias.
    second = _predict(landmarker, pixels, first.axis, mirror=True) or first
    if _distance(first.points[SHOULDERS], second.points[SHOULDERS[::-1]]) < _distance(
        first.points[SHOULDERS], second.points[SHOULDERS]
    ):
        second = replace(first, logits=second.logits)  # they disagree on which way she faces
    points = (first.points + second.points) / 2 / pixels.shape[1::-1]
    landmarks = np.column_stack([points, (first.visibility + second.visibility) / 2])
    world = (first.world + second.world) / 2
    mask = first.logits + second.logits > 0
    pose = Pose("ok", landmarks.astype(np.float32), world.astype(np.float32), mask)
    radius = _distance(*first.axis)
    others = (_predict(landmarker, pixels, axis) for axis in people if _distance(*axis) > LIKE_SIZE * radius)
    if any(other and _is_second_person(other, first) for other in others):
        return replace(pose, status="several_people")
    return replace(pose, status=posture(pose))


def _is_second_person(other: Prediction, main: Prediction) -> bool:
    radius = _distance(*main.axis)
    apart = _distance(other.points[HIPS].mean(0), main.points[HIPS].mean(0)) > 0.2 * radius
    return apart and _distance(*other.axis) > LIKE_SIZE * radius


def _candidates(detector: Network, pixels: Pixels) -> list[Floats]:
    """The axis of each person whom the detector proposes, largest first."""
    size = np.array(pixels.shape[1::-1])
    frame = _frame(size / 2, np.array([0, -size.max()]), DETECTOR_SIDE)
    boxes, logits = detector(2 * _crop(pixels, frame, DETECTOR_SIDE) - 1)
    scores = _sigmoid(logits[:, 0])
    points = boxes.reshape(len(boxes), -1, 2) + DETECTOR_SIDE * ANCHORS[:, None]
    left = scores > MIN_DETECTION
    axes = []
    while left.any():
        best = np.argmax(scores * left)
        same = left & (np.linalg.norm(points[:, 0] - points[best, 0], axis=1) <= abs(boxes[best, 2]) / 2)
        axes.append(_to_photo(frame, np.average(points[same, 2:4], axis=0, weights=scores[same])))
        left &= ~same
    return sorted(axes, key=lambda axis: -_distance(*axis))


def _predict(landmarker: Network, pixels: Pixels, axis: Floats, mirror: bool = False) -> Prediction | None:
    frame = _frame(axis[0], CROP_RADII * (axis[1] - axis[0]), LANDMARKER_SIDE, mirror)
    raw, presence, logits, heat, world = landmarker(_crop(pixels, frame, LANDMARKER_SIDE))
    if presence[0] < MIN_PRESENCE:
        return None
    raw, world = raw.reshape(-1, 5), world.reshape(-1, 3)
    points = _to_photo(frame, _refine(raw[:, :2], heat))
    world[:, :2] = world[:, :2] @ frame[:, :2].T / np.linalg.norm(frame[:, 0])
    order = OPPOSITE if mirror else list(range(len(OPPOSITE)))
    logits = cv2.warpAffine(logits.clip(-6, 6), _centred(frame), pixels.shape[1::-1], borderValue=-6)
    return Prediction(points[order], _sigmoid(raw[order, 3]), world[order], logits, points[33:35])


def _refine(points: Floats, heat: Floats) -> Floats:
    """Move each landmark to the centre of the heat around it, where there is enough."""
    cell = LANDMARKER_SIDE / HEAT_SIDE
    offsets = np.indices((2 * HEAT_REACH + 1,) * 2).reshape(2, -1).T - HEAT_REACH
    cells = (points // cell).astype(int)[:, None] + offsets
    x, y = cells.clip(0, HEAT_SIDE - 1).transpose(2, 0, 1)
    weights = _sigmoid(heat[y, x, np.arange(len(points))[:, None]]) * (
        (cells >= 0) & (cells < HEAT_SIDE)
    ).all(2)
    centres = cell * (weights[..., None] * cells).sum(1) / (weights.sum(1, keepdims=True) + 1e-9)
    return np.where(weights.max(1, keepdims=True) >= 0.5, centres, points)


def _frame(centre: Floats, up: Floats, side: int, mirror: bool = False) -> Floats:
    """The affine map (2, 3) from a square crop, as high as `up` is long, to the photo."""
    linear = np.column_stack([np.array([-up[1], up[0]]) * (-1 if mirror else 1), -up]) / side
    return np.column_stack([linear, centre - linear.sum(1) * side / 2])


def _centred(frame: Floats) -> Floats:
    """The same map between pixel indices, which is how OpenCV counts."""
    return np.column_stack([frame[:, :2], frame @ [0.5, 0.5, 1] - 0.5])


def _crop(pixels: Pixels, frame: Floats, side: int) -> Floats:
    """Cut out a square crop with values from 0 to 1, supersampled twice to avoid aliasing."""
    fine = _centred(frame * [0.5, 0.5, 1])
    crop = cv2.warpAffine(pixels, fine, (2 * side, 2 * side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _to_photo(frame: Floats, points: Floats) -> Floats:
    return points @ frame[:, :2].T + frame[:, 2]


def _distance(a: Floats, b: Floats) -> float:
    return float(np.linalg.norm(a - b))


def _sigmoid(x: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(x / 2)
