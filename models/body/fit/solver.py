"""Batched Gauss-Newton for each person's shape, and the pose, camera and clothing ease of each picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import roma
import torch
from torch import Tensor

from models.arrays import Floats
from models.body.fit.objective import Objective
from models.body.fit.priors import CAMERA, EASE, POSE
from models.body.fit.rig import Bones, Rig
from models.body.fit.view import Views
from models.body.measure import shape_prior

POSE_DAMPING = 15.0  # per square radian: it keeps a limb that is seen end-on from swinging about


class Step(NamedTuple):
    outline: bool  # whether the mask counts, or only the landmarks
    widen: float = 1.0  # multiplies every Cauchy scale
    shape_damping: float = 0.3  # added to the diagonal of the shape's Hessian


class Starts(NamedTuple):
    """The initial unknowns of n pictures."""

    views: Views
    poses: Tensor  # (n, 24, 3): rotation vectors
    cameras: Tensor  # (n, 4)
    ease: Tensor | None = None  # (n, regions); the prior's mean by default


class Fit:
    """A fit's state. `owners` is each start's person. `stated` is (people, measures), NaN if unknown."""

    def __init__(
        self, rig: Rig, starts: Starts, owners: Sequence[int], stated: Floats, betas: Floats
    ) -> None:
        model = rig.model
        self.rig = rig
        self.owners = torch.tensor(owners, device=model.device)
        self.stated, self.betas = model.tensor(stated), model.tensor(betas)
        rotations = roma.rotvec_to_rotmat(starts.poses.to(rig.dtype))
        # The rest pose is standing, facing the nearest of front, back, left and right.
        quarters = (torch.atan2(rotations[:, 0, 0, 2], rotations[:, 0, 2, 2]) / (np.pi / 2)).round()
        rest = rig.standing.repeat(len(rotations), 1, 1, 1)
        rest[:, 0] = roma.rotvec_to_rotmat(quarters[:, None] * rig.tensor([0, np.pi / 2, 0]))
        self.objective = Objective(rig, starts.views, rest)
        self.params = self.objective.prior_mean.clone()
        self.params[:, POSE] = roma.rotmat_to_rotvec(rotations @ rest.mT).flatten(1)
        self.params[:, CAMERA] = starts.cameras
        if starts.ease is not None:
            self.params[:, EASE] = starts.ease
        self.shape_precision = self.betas.new_zeros(*self.betas.shape, self.betas.shape[1])
        """(people, betas, betas): the precision matrix of each shape, from the pictures alone."""

    def run(self, steps: Sequence[Step]) -> "Fit":
        for step in steps:
            self._step(step)
        return self

    def _step(self, step: Step) -> None:
        """One step. A Schur complement eliminates each picture's `params`, leaving ten equations a person."""
        equations = self.objective.equations(self.params, self.betas[self.owners], step.outline, step.widen)
        hessian, gradient = (part.double() for part in equations)
        local, shape = slice(EASE.stop), slice(EASE.stop, None)
        hessian.diagonal(0, 1, 2)[:, POSE] += POSE_DAMPING
        coupled = torch.cat([hessian[:, :, shape], gradient[..., None]], -1)
        solved = torch.cholesky_solve(coupled[:, local], torch.linalg.cholesky(hessian[:, local, local]))
        reduced = coupled[:, shape] - hessian[:, shape, local] @ solved
        summed = reduced.new_zeros(len(self.betas), *reduced.shape[1:]).index_add_(0, self.owners, reduced)
        self.shape_precision = summed[..., :-1]
        prior, prior_gradient = shape_prior(self.rig.model, self.betas, self.stated, pictured=True)
        prior.diagonal(0, 1, 2).add_(step.shape_damping)
        change = -torch.linalg.solve(self.shape_precision + prior, summed[..., -1] + prior_gradient)
        self.betas = self.betas + change
        move = solved[..., -1] + (solved[..., :-1] @ change[self.owners, :, None])[..., 0]
        self.params = self.params - move.to(self.params)
        self.params[:, CAMERA.stop - 1].clamp_(0, 1)  # the camera is in front of her, at a metre or more

    def bones(self) -> Bones:
        return self.rig.bones(self.objective.rotations(self.params), self.betas[self.owners])
