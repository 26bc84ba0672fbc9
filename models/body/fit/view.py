"""Pictures' landmarks and outlines, in the fit's frame: origin at the hips, y up, roughly in metres."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.body.fit.outline import outline_points, signed_distances
from models.body.fit.priors import LANDMARKS
from models.device import stack_padded
from models.images.landmarks import ANKLES, EYES, HIPS, OPPOSITE, SHOULDERS, Pose

OUTLINE_POINTS = 320  # with half as many, which ones are picked moves a girth by a centimetre
GRID = 160  # cells across the mask's signed distance map
EXTENT = 1.15  # metres that the map reaches from the hips, each way
EYES_TO_ANKLES = 1.48  # metres, for an average woman: it sets the frame's scale for a photo
STATURE = 1.68  # metres, for the same woman: it sets the scale for a silhouette
HIP_SHARE = 0.53  # the height of her hips, as a share of her stature
SMOOTHING = 0.012  # the outline is averaged over this length each way, which takes out the pixels' steps
MIN_VISIBILITY = 0.2  # a hidden landmark is still a fair guess
CPU_CHUNK = 8  # masks at a time, so that their distance maps stay in the processor's cache

_DETECTED = [mark.detected for mark in LANDMARKS]
_SWAPPED = [_DETECTED.index(OPPOSITE[detected]) for detected in _DETECTED]


class Views(NamedTuple):
    """What a fit needs of n pictures."""

    is_silhouette: Tensor  # (n,)
    runs_off: Tensor  # (n, 2): whether the mask touches the top and the bottom of the picture
    landmarks: Tensor  # (n, landmarks, 3): x, y, and the distance towards the camera
    visibility: Tensor  # (n, landmarks); 0 in a silhouette
    outline: Tensor  # (n, points, 4): x, y, and the outward normal
    distances: Tensor  # (n, GRID, GRID), from the bottom up: how far outside the mask; negative inside
    origin: Tensor  # (n, 2): where the frame's origin is in the picture, in picture heights
    unit: Tensor  # (n, 1): the frame's unit, in picture heights

    def take(self, index: Tensor) -> "Views":
        return Views(*(field[index] for field in self))

    def mirrored(self, chosen: Tensor) -> "Views":
        """The same pictures, with the pose network's left and right exchanged in the `chosen` (n,)."""
        swapped = torch.cat([self.landmarks[:, _SWAPPED, :2], self.landmarks[..., 2:]], 2)
        return self._replace(
            landmarks=swapped.where(chosen[:, None, None], self.landmarks),
            visibility=self.visibility[:, _SWAPPED].where(chosen[:, None], self.visibility),
        )

    def cameras_in_picture(self, cameras: Tensor) -> Tensor:
        position = self.origin + self.unit * _y_flipped(cameras[:, :2])
        return torch.cat([position, cameras[:, 2:3] + self.unit.log(), cameras[:, 3:]], 1)

    def cameras_in_frame(self, cameras: Tensor) -> Tensor:
        position = _y_flipped((cameras[:, :2] - self.origin) / self.unit)
        return torch.cat([position, cameras[:, 2:3] - self.unit.log(), cameras[:, 3:]], 1)


def views_of(poses: Sequence[Pose], device: torch.device) -> Views:
    size = CPU_CHUNK if device.type == "cpu" else len(poses)
    chunks = [_views(poses[at : at + size], device) for at in range(0, len(poses), size)]
    return Views(*map(torch.cat, zip(*chunks, strict=True)))


def _views(poses: Sequence[Pose], device: torch.device) -> Views:
    masks, sizes = stack_padded([pose.mask for pose in poses], device)
    is_silhouette = torch.tensor([pose.is_silhouette for pose in poses], device=device)
    absent = np.zeros((2, len(OPPOSITE), 3))
    stacked = np.array([absent if pose.is_silhouette else (pose.landmarks, pose.world) for pose in poses])
    detected, world = torch.tensor(stacked, dtype=torch.float64, device=device).unbind(1)

    pixels = detected[..., :2] * sizes[:, None]
    origin = pixels[:, HIPS].mean(1)
    leg = (pixels[:, HIPS] - pixels[:, ANKLES]).norm(dim=2).amax(1)
    unit = ((pixels[:, EYES].mean(1) - origin).norm(dim=1) + leg)[:, None] / EYES_TO_ANKLES
    if is_silhouette.any():
        origin[is_silhouette], unit[is_silhouette] = _silhouette_frames(masks[is_silhouette])
    # The pose network tilts everybody forward, so depths above the hips are taken from the shoulders.
    towards = world[:, SHOULDERS, 2].mean(1, keepdim=True) - world[..., 2]
    towards[:, HIPS] = -world[:, HIPS, 2]

    def in_frame(points: Tensor) -> Tensor:
        return _y_flipped((points - origin[:, None]) / unit[:, None])

    reach = (SMOOTHING * unit[:, 0]).round().long().clamp(min=1)
    points, normals = outline_points(masks, sizes, OUTLINE_POINTS, reach)
    each, heights = torch.arange(len(masks), device=device), sizes[:, 1:]
    return Views(
        is_silhouette,
        torch.stack([masks[:, 0].any(1), masks[each, heights[:, 0] - 1].any(1)], 1),
        torch.cat([in_frame(pixels), towards[..., None]], 2)[:, _DETECTED],
        detected[:, _DETECTED, 2].clamp(min=MIN_VISIBILITY) * ~is_silhouette[:, None],
        torch.cat([in_frame(points), _y_flipped(normals)], 2),
        signed_distances(_on_fine_grid(masks, sizes, origin, unit)).double() * (EXTENT / GRID),
        origin / heights,
        unit / heights,
    )


def _silhouette_frames(masks: Tensor) -> tuple[Tensor, Tensor]:
    """Origins (n, 2) and units (n, 1) in pixels, from each figure's height and its upper half's middle."""
    rows, columns = (torch.arange(length, device=masks.device).double() for length in masks.shape[1:])
    filled = masks.any(2)
    top = rows.where(filled, torch.inf).amin(1, keepdim=True)
    height = rows.where(filled, -1).amax(1, keepdim=True) + 1 - top
    counts = (masks & (rows < top + height // 2)[..., None]).sum(1, dtype=torch.int16).double()
    middle = (counts * (columns + 0.5)).sum(1, keepdim=True) / counts.sum(1, keepdim=True)
    return torch.cat([middle, top + (1 - HIP_SHARE) * height], 1), height / STATURE


def _on_fine_grid(masks: Tensor, sizes: Tensor, origin: Tensor, unit: Tensor) -> Tensor:
    """Resample the masks to a grid twice as fine as the distance map. Edge pixels are repeated outwards."""
    metres = ((torch.arange(2 * GRID, device=masks.device).double() + 0.5) / GRID - 1) * EXTENT
    columns, rows = (
        (origin[:, [axis]] + sign * unit * metres).long().clamp(min=0).minimum(sizes[:, [axis]] - 1)
        for axis, sign in enumerate((1, -1))
    )
    resampled = masks[torch.arange(len(masks), device=masks.device)[:, None], rows]
    return resampled.gather(2, columns[:, None].expand(-1, 2 * GRID, -1))


def _y_flipped(points: Tensor) -> Tensor:
    return points * points.new_tensor([1, -1])
