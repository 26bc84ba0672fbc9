"""Initial poses and cameras. A picture with an ambiguous facing gets several, and the best fit is kept."""

import functools
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import roma
import torch
from torch import Tensor

from models.body.fit.objective import project
from models.body.fit.priors import LANDMARKS, PHOTO, SILHOUETTE
from models.body.fit.rig import Rig
from models.body.fit.solver import Starts
from models.body.fit.view import EXTENT, GRID, HIP_SHARE, STATURE, Views
from models.body.model_file import BETAS
from models.body.skeleton import ANKLES, HIPS, SHOULDERS

YAWS = (0.0, np.pi, np.pi / 2, -np.pi / 2)  # a silhouette faces the camera, away, or to either side
TRIED_YAWS = {"front": [1, 0, 0, 0], "back": [0, 1, 0, 0], "side": [0, 0, 1, 1], None: [1, 0, 1, 1]}
ARM_LIFTS = (-0.12, 0.1, 0.35, 0.6, 0.9, 1.25)  # radians out from standing: from at the sides to level
LEG_SPREADS = (0.0, 0.1, 0.2)
OVERHANGS = (0.02, 0.08, 0.15, 0.25, 0.4)  # how much of a figure that runs off the picture may be missing
STRIDE = 4  # every fourth point of the skin is enough to choose a stance
PENALTY = 10.0  # added to the loss of a hypothesis that contradicts the pose network or the stated view


class Hypotheses(NamedTuple):
    """k starts for a batch of pictures, in the pictures' order."""

    picture: Tensor  # (k,): the index of each one's picture
    starts: Starts
    mirrored: Tensor  # (k,): whether the pose network's left and right are exchanged
    penalty: Tensor  # (k,)


def hypotheses(rig: Rig, views: Views, sides: Sequence[str | None]) -> Hypotheses:
    """The starts to try, for photos or for silhouettes. A side is front, side or back, if the source says."""
    if views.is_silhouette.all():
        return _for_silhouettes(rig, views, sides)
    front, back = (
        views.is_silhouette.new_tensor([side == name for side in sides]) for name in ("front", "back")
    )
    faces_away = _yaws(rig, views).abs() > np.pi / 2
    # The network mistakes front for back when it makes out no face, which happens more on dark skin.
    picture, mirrored = torch.stack([torch.ones_like(back), faces_away | back], 1).nonzero().T
    mirrored = mirrored.bool()
    side_contradicts_network = front.where(faces_away, back)[picture]
    tried = views.take(picture).mirrored(mirrored)
    poses = rig.model.tensor(rig.model.standing).repeat(len(picture), 1, 1)
    poses[:, 0, 1] = _yaws(rig, tried)
    cameras = poses.new_tensor([0, 0, 0, PHOTO.inverse_depth[0]]).expand(len(picture), -1)
    return Hypotheses(
        picture, Starts(tried, poses, cameras), mirrored, PENALTY * (mirrored != side_contradicts_network)
    )


def _yaws(rig: Rig, views: Views) -> Tensor:
    """(n,): how far she has turned from the camera, by the lines across her shoulders and her hips."""
    left, right = ([rig.marks.index(pair[side]) for pair in (SHOULDERS, HIPS)] for side in (0, 1))
    leftward = (views.landmarks[:, left] - views.landmarks[:, right]).sum(1)
    return torch.atan2(-leftward[:, 2], leftward[:, 0])


def _for_silhouettes(rig: Rig, views: Views, sides: Sequence[str | None]) -> Hypotheses:
    """For each way of facing, the stance that sticks least out of the mask and comes nearest its outline."""
    picture, facing = views.is_silhouette.new_tensor([TRIED_YAWS[side] for side in sides]).nonzero().T
    tried = views.take(picture)
    poses = tried.unit.new_zeros(len(picture), *rig.model.standing.shape)
    cameras = tried.unit.new_zeros(len(picture), 4)
    for (number, yaw), runs_off in product(enumerate(YAWS), (False, True)):
        if (chosen := (facing == number) & (tried.runs_off[:, 1] == runs_off)).any():
            stances, stance_cameras, places = _stances(rig, yaw, OVERHANGS if runs_off else (0.0,))
            column, row = ((places / EXTENT + 1) * GRID / 2).long().clamp(0, GRID - 1).unbind(-1)
            spill = tried.distances[chosen][:, row, column].clamp(min=0).mean(2)
            outline = tried.outline[chosen][..., :2]
            uncovered = torch.stack([torch.cdist(outline, skin[None]).amin(2).mean(1) for skin in places], 1)
            best = (spill + uncovered).argmin(1)
            poses[chosen], cameras[chosen] = stances[best], stance_cameras[best]
    never = torch.zeros_like(tried.is_silhouette)
    return Hypotheses(picture, Starts(tried, poses, cameras), never, never.double())


@functools.lru_cache(maxsize=16)
def _stances(rig: Rig, yaw: float, overhangs: tuple[float, ...]) -> tuple[Tensor, Tensor, Tensor]:
    """Poses, the cameras that make each fill the frame, and where its skin is then seen."""
    lifts = ARM_LIFTS[:2] if yaw in YAWS[2:] else ARM_LIFTS
    lift, spread, overhang = np.array(list(product(lifts, LEG_SPREADS, overhangs))).T
    turns = np.zeros((len(lift), *rig.model.standing.shape))
    turns[:, 0, 1] = yaw
    turns[:, SHOULDERS + HIPS + ANKLES, 2] = np.column_stack([lift, -lift, spread, -spread, -spread, spread])
    local = roma.rotvec_to_rotmat(rig.tensor(turns)) @ rig.standing
    positions = rig.points.posed(rig.bones(local, local.new_zeros(len(local), BETAS)))[0]
    positions = positions[..., len(LANDMARKS) :: STRIDE].double()
    cameras = positions.new_tensor([0, 0, 0, SILHOUETTE.inverse_depth[0]]).repeat(len(local), 1)
    low, high = project(positions, cameras)[:, 1].aminmax(dim=1)
    scale = STATURE * rig.model.tensor(1 + overhang) / (high - low)
    cameras[:, 1], cameras[:, 2] = STATURE * (1 - HIP_SHARE) - scale * high, scale.log()
    return roma.rotmat_to_rotvec(local).double(), cameras, project(positions, cameras)[:, :2].mT
