"""Fitting a mesh to each picture by itself, and judging whether the fit is good enough to use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import roma
from torch import Tensor

from models.arrays import Floats
from models.body.fit.deform import refit_to_outline
from models.body.fit.objective import project
from models.body.fit.outline import mesh_masks
from models.body.fit.priors import CAMERA, EASE, LANDMARKS
from models.body.fit.rig import Rig, rig_of
from models.body.fit.solver import Fit, Step
from models.body.fit.starts import Hypotheses, hypotheses
from models.body.fit.view import EXTENT, GRID, Views, views_of
from models.body.measure import stated_array
from models.body.model import BodyModel
from models.body.model_file import BETAS
from models.images.landmarks import Pose

# The pose settles first, with the shape damped and outliers tolerated.
LANDMARK_STEPS = [*[Step(False, 5, 10)] * 3, *[Step(False)] * 2]
PHOTO_STEPS = [*LANDMARK_STEPS, Step(True, 2, 3), *[Step(True)] * 7]
SILHOUETTE_STEPS = [*[Step(True, 4, 100)] * 3, *[Step(True, 2, 3)] * 3, *[Step(True)] * 8]

MIN_IOU = {False: 0.45, True: 0.75}  # by whether it is a silhouette; a ball gown leaves about a half
MAX_SPILL = 0.12  # the share of the mesh that may lie outside the mask by more than a cell
MAX_SHAPE = 9.0  # the largest norm of the shape coefficients: a 160 cm bust needs about 6


@dataclass(frozen=True)
class Picture:
    pose: Pose
    side: str | None = None
    """front, side or back, if known."""
    height: float | None = None
    """The person's height in cm, which gives the picture its scale."""


@dataclass(frozen=True)
class Mesh:
    """The body in one picture. The table `body_meshes` describes the fields."""

    status: str
    betas: Floats
    pose: Floats
    camera: Floats
    ease: Floats
    mirrored: bool
    silhouette_iou: float

    def to_row(self) -> dict[str, Any]:
        return {k: v.ravel().tolist() if isinstance(v, np.ndarray) else v for k, v in vars(self).items()}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Mesh":
        betas, pose, camera, ease = (np.array(row[name]) for name in ("betas", "pose", "camera", "ease"))
        return cls(
            row["status"], betas, pose.reshape(-1, 3), camera, ease, row["mirrored"], row["silhouette_iou"]
        )


def fit_meshes(model: BodyModel, pictures: Sequence[Picture], method: str = "joint") -> list[Mesh | None]:
    """Fit each picture by itself, in one batch. One whose pose is not `ok` gets None."""
    meshes: dict[int, Mesh] = {}
    for is_silhouette in (False, True):
        if usable := {
            number: picture
            for number, picture in enumerate(pictures)
            if picture.pose.status == "ok" and picture.pose.is_silhouette == is_silhouette
        }:
            meshes |= zip(usable, _fit_one_kind(rig_of(model), list(usable.values()), method), strict=True)
    return [meshes.get(number) for number in range(len(pictures))]


def new_fit(rig: Rig, pictures: Sequence[Picture]) -> tuple[Fit, Hypotheses]:
    """A fit in which each hypothesis has a body of its own, which starts as the average body."""
    views = views_of([picture.pose for picture in pictures], rig.model.device)
    tried = hypotheses(rig, views, [picture.side for picture in pictures])
    heights = np.array([picture.height for picture in pictures], float)[tried.picture.cpu().numpy()]
    count = len(heights)
    return Fit(
        rig, tried.starts, range(count), stated_array({"height": heights}), np.zeros((count, BETAS))
    ), tried


def _fit_one_kind(rig: Rig, pictures: Sequence[Picture], method: str) -> list[Mesh]:
    is_silhouette = pictures[0].pose.is_silhouette
    fit, tried = new_fit(rig, pictures)
    if method == "paper":
        refit_to_outline(fit.run(SILHOUETTE_STEPS if is_silhouette else LANDMARK_STEPS * 2))
    else:
        fit.run(SILHOUETTE_STEPS if is_silhouette else PHOTO_STEPS)
    bones = fit.bones()
    positions, normals = rig.points.posed(bones)
    losses = fit.objective.loss(fit.params, positions, normals) + fit.betas.square().sum(1) + tried.penalty
    # Sorted by picture and then by loss, each picture's best hypothesis comes first.
    by_loss = losses.argsort(stable=True)
    counts = tried.picture.bincount()
    best = by_loss[tried.picture[by_loss].argsort(stable=True)][counts.cumsum(0) - counts]

    views, params, betas = tried.starts.views.take(best), fit.params[best], fit.betas[best]
    iou, spill = _overlap(rig, views, project(positions[best], params[:, CAMERA])[:, :2, len(LANDMARKS) :].mT)
    good = (iou >= MIN_IOU[is_silhouette]) & (spill <= MAX_SPILL) & (betas.norm(dim=1) <= MAX_SHAPE)
    # A silhouette has no landmarks, so only a bad fit shows that it is cut off.
    cut_off = views.is_silhouette & views.runs_off.any(1)
    statuses = np.select([good.cpu().numpy(), cut_off.cpu().numpy()], ["ok", "cut_off"], "poor_fit").tolist()
    poses, cameras = (
        roma.rotmat_to_rotvec(bones.local_rotations[best]),
        views.cameras_in_picture(params[:, CAMERA]),
    )
    arrays = (each.double().cpu().numpy() for each in (betas, poses, cameras, params[:, EASE]))
    return list(map(Mesh, statuses, *arrays, tried.mirrored[best].tolist(), iou.tolist()))


def _overlap(rig: Rig, views: Views, skin: Tensor) -> tuple[Tensor, Tensor]:
    """Each mesh's intersection over union with its mask, and the share of it that is well outside."""
    covered = mesh_masks((skin / EXTENT + 1) * GRID / 2, rig.faces, GRID)
    inside, far_outside = views.distances < 0, views.distances > 2 * EXTENT / GRID

    def area(cells: Tensor) -> Tensor:
        return cells.count_nonzero((1, 2)).double()

    iou = area(covered & inside) / area(covered | inside).clamp(min=1)
    return iou, area(covered & far_outside) / area(covered).clamp(min=1)
