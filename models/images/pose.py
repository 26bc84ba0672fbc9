"""Landmarks and a mask of the main person in each of a batch of photos, by BlazePose.

A detector proposes people, and a landmark network looks at a square crop round each. An `axis` (2, 2) says
where a person is: the middle of her hips, and a point above her head. Its length is her radius. A `frame`
(2, 3) is the affine map from a crop's pixels to the photo's. Coordinates are x and then y.
"""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.device import stack_padded, torch_device
from models.images.decode import Pixels
from models.images.landmarks import ANKLES, EYES, HIPS, KNEES, LIKE_SIZE, OPPOSITE, SHOULDERS, Pose
from models.images.pose_weights import DETECTOR, LANDMARKER, weights_folder
from models.images.tflite import LiteRtNetwork, Network, TorchNetwork
from models.images.warp import Warp, warp_in_opencv, warp_in_torch

DETECTOR_SIDE, LANDMARKER_SIDE, HEAT_SIDE = 224, 256, 64
MIN_DETECTION, MIN_PRESENCE = 0.3, 0.5  # the detector's and the landmark network's scores, from 0 to 1
# A garment on a hanger can pass those, but not these. A body needs one of them, since the detector looks
# for a face, and is unsure of somebody who has turned away.
SURE_DETECTION, SURE_PRESENCE = 0.7, 0.99
CROP_RADII = 2.5  # the landmark network was trained on crops this many times the body's radius
HEAT_REACH = 3  # cells of the heat map that refine a landmark, on each side
MAX_LOGIT = 6.0  # the mask's logits are clipped to this, so that neither pass overrules the other
APART_RADII = 0.2  # two detections whose hips are nearer than this are one person
SEATED_DROP = 0.6  # a thigh's vertical drop over its length; nearly 1 when standing
SEATED_THIGH = 0.4  # in the picture, as a share of the trunk; a standing thigh is about 0.75
STATUSES = ("no_person", "several_people", "cut_off", "seated", "no_person", "ok")
ANCHORS = np.concatenate(
    [
        np.repeat((np.indices((cells, cells))[::-1].reshape(2, -1).T + 0.5) / cells, count, axis=0)
        for cells, count in ((28, 2), (14, 2), (7, 6))
    ]
)


class Photos(NamedTuple):
    pixels: Tensor  # (n, height, width, 3): bytes, padded with zeros
    sizes: Tensor  # (n, 2): each one's own width and height

    def take(self, index: Tensor) -> "Photos":
        return Photos(self.pixels[index], self.sizes[index])


class Prediction(NamedTuple):
    """The landmark network's result for n crops."""

    presence: Tensor  # (n,): how sure it is that there is a person
    points: Tensor  # (n, 33, 2), in the photo's pixels
    visibility: Tensor  # (n, 33)
    world: Tensor  # (n, 33, 3), in metres
    axis: Tensor  # (n, 2, 2)
    logits: Tensor  # (n, 256, 256, 1): the log odds that each pixel of the crop belongs to the person
    frame: Tensor  # (n, 2, 3)

    def where(self, condition: Tensor, other: "Prediction") -> "Prediction":
        if condition.all():
            return self
        pairs = zip(self, other, strict=True)
        return Prediction(*(a.where(condition.view(-1, *[1] * (a.dim() - 1)), b) for a, b in pairs))


class PoseFinder:
    """`in_torch` runs the networks and the resampling in PyTorch, and else in the CPU's faster libraries."""

    def __init__(self, weights: Path | None, device: torch.device, in_torch: bool) -> None:
        load = functools.partial(TorchNetwork, device=device) if in_torch else LiteRtNetwork
        folder = weights_folder(weights)
        self.detector: Network = load(folder / DETECTOR)
        self.landmarker: Network = load(folder / LANDMARKER)
        self._warp: Warp = warp_in_torch if in_torch else warp_in_opencv
        self._device = device

    @torch.inference_mode()
    def __call__(self, pictures: Sequence[Pixels]) -> list[Pose]:
        photos = Photos(*stack_padded(pictures, self._device))
        axes, detections = self._detect(photos)
        first, rank = self._largest_person(photos, axes, detections)
        found = first.presence >= MIN_PRESENCE
        # A second pass, on a better and mirrored crop, averages out the network's noise and left-right bias.
        second = self._predict_where(found, photos, first.axis, first, mirror=True)
        presence = first.presence.minimum(second.presence)
        second = second.where(second.presence >= MIN_PRESENCE, first)
        masks = self._logits(first, photos) + self._logits(second, photos) > 0
        shoulders, others = first.points[:, SHOULDERS], second.points[:, SHOULDERS]
        face_one_way = (shoulders - others).norm(dim=(1, 2)) <= (shoulders - others.flip(1)).norm(dim=(1, 2))
        second = second.where(face_one_way, first)
        points, world = (first.points + second.points) / 2, (first.world + second.world) / 2
        visibility = (first.visibility + second.visibility)[..., None] / 2
        landmarks = torch.cat([points / photos.sizes[:, None], visibility], 2).float()

        later = torch.arange(axes.shape[1], device=self._device) > rank[:, None]
        detection = detections.gather(1, rank[:, None])[:, 0]
        conditions = [
            ~found,
            self._has_second_person(photos, axes, later & (detections > 0) & found[:, None], first),
            is_cut_off(landmarks),
            is_seated(points, world),
            (detection < SURE_DETECTION) & (presence < SURE_PRESENCE),
            torch.ones_like(found),
        ]
        statuses = np.array(STATUSES)[torch.stack(conditions, 1).byte().argmax(1).cpu().numpy()].tolist()
        results = (each.cpu().numpy() for each in (landmarks, world.float(), masks, photos.sizes))
        return [
            Pose(status)
            if status == "no_person"
            else Pose(status, marks, metres, mask[:height, :width].copy())
            for status, marks, metres, mask, (width, height) in zip(statuses, *results, strict=True)
        ]

    def _detect(self, photos: Photos) -> tuple[Tensor, Tensor]:
        """Axes (n, people, 2, 2), largest first, and their scores (n, people), which are 0 for nobody."""
        sizes = photos.sizes
        up = torch.stack([torch.zeros_like(sizes[:, 0]), -sizes.amax(1)], 1).double()
        frames = _frames(sizes.double() / 2, up, DETECTOR_SIDE)
        boxes, logits = self.detector(2 * self._crops(photos, frames, DETECTOR_SIDE) - 1)
        scores, anchors = logits[..., 0].double().sigmoid(), frames.new_tensor(ANCHORS)
        points = boxes[..., :8].unflatten(2, (4, 2)) + DETECTOR_SIDE * anchors[:, None]
        left, each = scores > MIN_DETECTION, torch.arange(len(sizes), device=self._device)
        axes: list[Tensor] = []
        detections = []
        # Weighted non-maximum suppression: each round takes the best box that is left in every photo.
        while not axes or left.any():
            score, best = (scores * left).max(1)
            distances = (points[:, :, 0] - points[each, best, 0][:, None]).norm(dim=2)
            same = left & (distances <= boxes[each, best, 2:3].abs() / 2)
            shares = torch.nn.functional.normalize(scores * same, p=1)
            axes.append(_to_photo(frames, (shares[..., None, None] * points[:, :, 2:]).sum(1)))
            detections.append(score)
            left &= ~same
        order = _radius(torch.stack(axes, 1)).argsort(dim=1, descending=True, stable=True)
        return torch.stack(axes, 1)[each[:, None], order], torch.stack(detections, 1).gather(1, order)

    def _largest_person(self, photos: Photos, axes: Tensor, detections: Tensor) -> tuple[Prediction, Tensor]:
        """The largest detection of each photo that the landmark network confirms, and its index (n,)."""
        count, side = len(axes), LANDMARKER_SIDE
        zeros = functools.partial(torch.zeros, device=self._device)
        prediction = Prediction(
            zeros(count),
            zeros(count, len(OPPOSITE), 2).double(),
            zeros(count, len(OPPOSITE)).double(),
            zeros(count, len(OPPOSITE), 3),
            zeros(count, 2, 2).double(),
            zeros(count, side, side, 1),
            torch.eye(2, 3, device=self._device).double().repeat(count, 1, 1),
        )
        rank = zeros(count).long()
        for candidate in range(axes.shape[1]):
            searching = (prediction.presence < MIN_PRESENCE) & (detections[:, candidate] > 0)
            prediction = self._predict_where(searching, photos, axes[:, candidate], prediction)
            rank.masked_fill_(searching, candidate)
        return prediction, rank

    def _has_second_person(self, photos: Photos, axes: Tensor, others: Tensor, main: Prediction) -> Tensor:
        """(n,): whether one of the `others` (n, people) is somebody else, of about the main person's size."""
        radius = _radius(main.axis)
        photo, candidate = (others & (_radius(axes) > LIKE_SIZE * radius[:, None])).nonzero().T
        result = torch.zeros_like(others[:, 0])
        if len(photo):
            other = self._predict(photos.take(photo), axes[photo, candidate])
            distance = (other.points[:, HIPS] - main.points[photo][:, HIPS]).mean(1).norm(dim=1)
            is_large = _radius(other.axis) > LIKE_SIZE * radius[photo]
            result[
                photo[(other.presence >= MIN_PRESENCE) & is_large & (distance > APART_RADII * radius[photo])]
            ] = True
        return result

    def _predict_where(
        self, chosen: Tensor, photos: Photos, axes: Tensor, default: Prediction, mirror: bool = False
    ) -> Prediction:
        """Predict for the `chosen` (n,) photos, and keep `default` for the rest."""
        if not chosen.any():
            return default
        if chosen.all():
            return self._predict(photos, axes, mirror)
        new = self._predict(photos.take(chosen), axes[chosen], mirror)
        return Prediction(*(old.index_put((chosen,), part) for old, part in zip(default, new, strict=True)))

    def _predict(self, photos: Photos, axes: Tensor, mirror: bool = False) -> Prediction:
        frames = _frames(axes[:, 0], CROP_RADII * (axes[:, 1] - axes[:, 0]), LANDMARKER_SIDE, mirror)
        raw, presence, logits, heat, world = self.landmarker(self._crops(photos, frames, LANDMARKER_SIDE))
        raw, world = raw.unflatten(1, (-1, 5)), world.unflatten(1, (-1, 3))
        points = _to_photo(frames, _refine(raw[..., :2].double(), heat))
        turn = frames[..., :2] / frames[..., 0].norm(dim=1)[:, None, None]
        world = torch.cat([(world[..., :2].double() @ turn.mT).float(), world[..., 2:]], 2)
        order = OPPOSITE if mirror else list(range(len(OPPOSITE)))
        landmarks = points[:, order], raw[:, order, 3].double().sigmoid(), world[:, order]
        return Prediction(presence[:, 0], *landmarks, points[:, 33:35], logits, frames)

    def _crops(self, photos: Photos, frames: Tensor, side: int) -> Tensor:
        return self._warp(*photos, frames, (side, side), True) / 255

    def _logits(self, prediction: Prediction, photos: Photos) -> Tensor:
        """(n, height, width): the mask's logits in the photos. Outside the crop they are the lowest."""
        inverse = torch.linalg.inv_ex(prediction.frame[..., :2]).inverse
        frames = torch.cat([inverse, -inverse @ prediction.frame[..., 2:]], 2)
        raised = prediction.logits.clamp(-MAX_LOGIT, MAX_LOGIT) + MAX_LOGIT
        _, height, width, _ = photos.pixels.shape
        sizes = torch.full_like(photos.sizes, LANDMARKER_SIDE)
        return self._warp(raised, sizes, frames, (height, width), False)[..., 0].sub_(MAX_LOGIT)


@functools.cache
def pose_finder(weights: Path | None, device: str) -> PoseFinder:
    """Load the networks, once in a process. `weights` is a folder of the user's own."""
    where = torch_device(device)
    return PoseFinder(weights, where, in_torch=where.type != "cpu")


def detect(pixels: Pixels, weights: Path | None = None, device: str = "cpu") -> Pose:
    """The largest person in one photo."""
    return pose_finder(weights, device)([pixels])[0]


def is_cut_off(landmarks: Tensor) -> Tensor:
    """(n,): whether the photo lacks any part of her from the eyes to one ankle. See `Pose.landmarks`."""
    inside = (landmarks[..., :2] - 0.5).abs().amax(2) < 0.5
    return ~(inside[:, SHOULDERS + HIPS].all(1) & inside[:, EYES].any(1) & inside[:, ANKLES].any(1))


def is_seated(points: Tensor, world: Tensor) -> Tensor:
    """(n,): whether neither thigh is upright. points: (n, 33, 2) in pixels. world: (n, 33, 3)."""
    thighs = world[:, KNEES] - world[:, HIPS]
    upright = (thighs[..., 1] / thighs.norm(dim=2)).amax(1) > SEATED_DROP
    trunk = (points[:, HIPS] - points[:, SHOULDERS]).mean(1).norm(dim=1)
    return ~(upright & ((points[:, KNEES, 1] - points[:, HIPS, 1]).amax(1) > SEATED_THIGH * trunk))


def _refine(points: Tensor, heat: Tensor) -> Tensor:
    """Move each landmark (n, 39, 2) to the centre of the heat (n, 64, 64, 39) round it, if that is strong."""
    cell, steps = LANDMARKER_SIDE / HEAT_SIDE, torch.arange(-HEAT_REACH, HEAT_REACH + 1, device=heat.device)
    cells = (points // cell).long()[:, :, None] + torch.cartesian_prod(steps, steps)
    x, y = cells.clamp(0, HEAT_SIDE - 1).unbind(3)
    weights = heat.flatten(1, 2).mT.gather(2, y * HEAT_SIDE + x).double().sigmoid()
    weights *= ((cells >= 0) & (cells < HEAT_SIDE)).all(3)
    centres = cell * (weights[..., None] * cells).sum(2) / (weights.sum(2, keepdim=True) + 1e-9)
    return centres.where(weights.amax(2, keepdim=True) >= 0.5, points)


def _frames(centres: Tensor, up: Tensor, side: int, mirror: bool = False) -> Tensor:
    """The frames of square crops of `side` pixels, each as high as its `up` (n, 2) is long."""
    right = torch.stack([-up[:, 1], up[:, 0]], 1) * (-1 if mirror else 1)
    return torch.stack([right / side, -up / side, centres - (right - up) / 2], 2)


def _to_photo(frames: Tensor, points: Tensor) -> Tensor:
    return points @ frames[..., :2].mT + frames[:, None, :, 2]


def _radius(axes: Tensor) -> Tensor:
    return (axes[..., 1, :] - axes[..., 0, :]).norm(dim=-1)
