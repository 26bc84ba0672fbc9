"""Fitting a mesh to each picture by itself, and judging whether the fit is good enough to use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import roma

from models.arrays import Floats
from models.body.fit.deform import refit_to_outline
from models.body.fit.objective import project
from models.body.fit.priors import CAMERA, EASE, LANDMARKS
from models.body.fit.rig import Rig, rig_of
from models.body.fit.solver import Fit, Step
from models.body.fit.starts import Hypothesis, hypotheses
from models.body.fit.view import EXTENT, GRID, View, view_of
from models.body.measure import stated_array
from models.body.model import BodyModel
from models.body.model_file import BETAS
from models.body.render import coverage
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
    rig = rig_of(model)
    best: dict[int, tuple[float, Mesh]] = {}
    for is_silhouette in (False, True):
        tried = [
            (number, guess)
            for number, picture in enumerate(pictures)
            if picture.pose.status == "ok" and picture.pose.is_silhouette == is_silhouette
            for guess in hypotheses(rig, view_of(picture.pose), picture.side)
        ]
        if not tried:
            continue
        fit = new_fit(rig, [guess for _, guess in tried], [pictures[number].height for number, _ in tried])
        if method == "paper":
            refit_to_outline(fit.run(SILHOUETTE_STEPS if is_silhouette else LANDMARK_STEPS * 2))
        else:
            fit.run(SILHOUETTE_STEPS if is_silhouette else PHOTO_STEPS)
        bones = fit.bones()
        positions, normals = rig.points.posed(bones)
        losses = fit.objective.loss(fit.params, positions, normals) + fit.betas.square().sum(1)
        projected = project(positions, fit.params[:, CAMERA])[:, :2, len(LANDMARKS) :].mT
        results = (losses, fit.betas, roma.rotmat_to_rotvec(bones.local_rotations), fit.params, projected)
        for (number, guess), loss, betas, pose, params, skin in zip(
            tried, *(each.cpu().numpy() for each in results), strict=True
        ):
            total = loss + guess.penalty
            if number not in best or total < best[number][0]:
                view = guess.start.view
                iou, spill = _overlap(rig, view, skin)
                overlaps = iou >= MIN_IOU[is_silhouette] and spill <= MAX_SPILL
                good = overlaps and np.linalg.norm(betas) <= MAX_SHAPE
                status = "ok" if good else _failure(pictures[number].pose)
                camera = view.camera_in_picture(params[CAMERA])
                best[number] = total, Mesh(status, betas, pose, camera, params[EASE], guess.mirrored, iou)
    return [best[number][1] if number in best else None for number in range(len(pictures))]


def new_fit(rig: Rig, tried: Sequence[Hypothesis], heights: Sequence[float | None]) -> Fit:
    """A fit in which each hypothesis has a body of its own, which starts as the average body."""
    stated = stated_array({"height": np.array(heights, float)})
    return Fit(rig, [each.start for each in tried], range(len(tried)), stated, np.zeros((len(tried), BETAS)))


def _overlap(rig: Rig, view: View, skin: Floats) -> tuple[float, float]:
    """The mesh's intersection over union with the mask, and the share of it that is well outside."""
    distances = view.distances[coverage((skin / EXTENT + 1) * GRID / 2, rig.faces, (GRID, GRID))]
    union = np.count_nonzero(view.distances < 0) + np.count_nonzero(distances >= 0)
    spill = np.count_nonzero(distances > 2 * EXTENT / GRID) / max(len(distances), 1)
    return float(np.count_nonzero(distances < 0) / max(int(union), 1)), float(spill)


def _failure(pose: Pose) -> str:
    """The status of a bad fit. A silhouette has no landmarks, so only now is it found to be cut off."""
    return "cut_off" if pose.is_silhouette and pose.mask[[0, -1]].any() else "poor_fit"
