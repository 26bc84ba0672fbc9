"""Initial poses and cameras. A picture with an ambiguous facing gets several, and the best fit is kept."""

import functools
from itertools import product
from typing import NamedTuple

import numpy as np
import roma
import torch

from models.arrays import Floats
from models.body.fit.objective import project
from models.body.fit.priors import LANDMARKS, PHOTO, SILHOUETTE
from models.body.fit.rig import Rig
from models.body.fit.solver import Start
from models.body.fit.view import EXTENT, GRID, HIP_SHARE, STATURE, View
from models.body.model_file import BETAS
from models.body.skeleton import ANKLES, HIPS, SHOULDERS

YAWS = {"front": [0.0], "back": [np.pi], "side": [np.pi / 2, -np.pi / 2], None: [0.0, np.pi / 2, -np.pi / 2]}
ARM_LIFTS = (-0.12, 0.1, 0.35, 0.6, 0.9, 1.25)  # radians out from standing: from at the sides to level
LEG_SPREADS = (0.0, 0.1, 0.2)
OVERHANGS = (0.02, 0.08, 0.15, 0.25, 0.4)  # how much of a figure that runs off the picture may be missing
STRIDE = 4  # every fourth point of the skin is enough to choose a stance
PENALTY = 10.0  # added to the loss of a hypothesis that contradicts the pose network or the stated view


class Hypothesis(NamedTuple):
    start: Start
    mirrored: bool = False  # whether the pose network's left and right are exchanged
    penalty: float = 0.0


def hypotheses(rig: Rig, view: View, side: str | None) -> list[Hypothesis]:
    """The starts to try for one picture. `side` is front, side or back, if the source says which."""
    if view.is_silhouette:
        return [Hypothesis(_nearest_stance(rig, view, yaw)) for yaw in YAWS[side]]
    given, swapped = (_by_landmarks(rig, each) for each in (view, view.mirrored()))
    faces_away = abs(given.pose[0, 1]) > np.pi / 2
    if not faces_away and side != "back":
        return [Hypothesis(given)]
    # The network mistakes front for back when it makes out no face, which happens more on dark skin.
    if side == ("front" if faces_away else "back"):
        return [Hypothesis(given, penalty=PENALTY), Hypothesis(swapped, mirrored=True)]
    return [Hypothesis(given), Hypothesis(swapped, mirrored=True, penalty=PENALTY)]


def _by_landmarks(rig: Rig, view: View) -> Start:
    at = dict(zip(rig.marks, view.landmarks, strict=True))
    leftward = np.sum([at[left] - at[right] for left, right in (SHOULDERS, HIPS)], axis=0)
    pose = rig.model.standing.copy()
    pose[0, 1] = np.arctan2(-leftward[2], leftward[0])
    return Start(view, pose, np.array([0, 0, 0, PHOTO.inverse_depth[0]]))


def _nearest_stance(rig: Rig, view: View, yaw: float) -> Start:
    """Of the standing poses, the one that sticks least out of the mask and comes nearest to its outline."""
    poses, cameras, places = _stances(rig, yaw, OVERHANGS if view.runs_off_below else (0.0,))
    column, row = ((places / EXTENT + 1) * GRID / 2).long().clamp(0, GRID - 1).unbind(-1)
    spill = view.distances[row, column].clip(0).mean(1)
    uncovered = torch.cdist(torch.tensor(view.outline[None, :, :2]), places).amin(2).mean(1).numpy()
    best = np.argmin(spill + uncovered)
    return Start(view, poses[best], cameras[best])


@functools.lru_cache(maxsize=16)
def _stances(rig: Rig, yaw: float, overhangs: tuple[float, ...]) -> tuple[Floats, Floats, torch.Tensor]:
    """Poses, the cameras that make each fill the frame, and where its skin is then seen."""
    lifts = ARM_LIFTS[:2] if yaw in YAWS["side"] else ARM_LIFTS
    lift, spread, overhang = np.array(list(product(lifts, LEG_SPREADS, overhangs))).T
    turns = np.zeros((len(lift), *rig.model.standing.shape))
    turns[:, 0, 1] = yaw
    turns[:, SHOULDERS + HIPS + ANKLES, 2] = np.column_stack([lift, -lift, spread, -spread, -spread, spread])
    local = roma.rotvec_to_rotmat(rig.model.tensor(turns)) @ rig.standing
    positions = rig.points.posed(rig.bones(local, local.new_zeros(len(local), BETAS)))[0]
    positions = positions[..., len(LANDMARKS) :: STRIDE].cpu()
    cameras = positions.new_tensor([0, 0, 0, SILHOUETTE.inverse_depth[0]]).repeat(len(local), 1)
    low, high = project(positions, cameras)[:, 1].aminmax(dim=1)
    scale = STATURE * torch.tensor(1 + overhang) / (high - low)
    cameras[:, 1], cameras[:, 2] = STATURE * (1 - HIP_SHARE) - scale * high, scale.log()
    return roma.rotmat_to_rotvec(local).cpu().numpy(), cameras.numpy(), project(positions, cameras)[:, :2].mT
