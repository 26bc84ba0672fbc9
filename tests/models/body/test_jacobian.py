"""The fit's hand-written derivatives, against finite differences of the functions that they belong to."""

import numpy as np
import pytest
import torch

from models.body.fit.meshes import LANDMARK_STEPS, Picture, new_fit
from models.body.fit.objective import jacobian, project
from models.body.fit.priors import CAMERA, EASE, POSE
from models.body.fit.rig import rig_of
from models.body.model import load_model
from models.images.pose import detect
from tests.portraits import portrait

STEP = 1e-6


@pytest.fixture(scope="module")
def fit():
    """A fit in a pose and a shape far enough from rest that no term of a derivative is zero."""
    rig, random = rig_of(load_model()), torch.Generator().manual_seed(0)
    fit = new_fit(rig, [Picture(detect(np.asarray(portrait())), height=168)])[0].run(LANDMARK_STEPS)
    fit.params[:, POSE] += 0.2 * torch.randn(1, POSE.stop, generator=random)
    fit.betas += torch.randn(1, 10, generator=random)
    return fit


def central_differences(function, fit):
    """(outputs, 96): the derivatives of `function(params, betas)` by each of the unknowns."""
    unknowns = torch.cat([fit.params, fit.betas], 1)
    steps = STEP * torch.eye(unknowns.shape[1]).to(unknowns)
    values = [
        torch.cat(
            [function(row[None, : EASE.stop], row[None, EASE.stop :]) for row in unknowns + sign * steps]
        )
        for sign in (1, -1)
    ]
    return ((values[0] - values[1]) / (2 * STEP)).T


def test_the_jacobian_of_the_projected_points_matches_finite_differences(fit):
    points = fit.rig.points
    index = torch.arange(len(points.weights))[None]
    direction = torch.randn(1, index.shape[1], 3, generator=torch.Generator().manual_seed(1)).double()

    def along_direction(params, betas):
        positions = points.posed(fit.rig.bones(fit.objective.rotations(params), betas))[0]
        return (project(positions, params[:, CAMERA]).mT * direction).sum(-1)

    expected = central_differences(along_direction, fit)
    at = points.posed(fit.bones())[0].mT
    pose, camera, shape = (
        part[0] for part in jacobian(points, fit.bones(), fit.params, index, at, direction)
    )
    assert torch.allclose(camera, expected[:, CAMERA], atol=1e-5)
    assert torch.allclose(shape, expected[:, EASE.stop :], atol=1e-5)
    # By the pose, it is exact for points on one bone, and an approximation for those blended from several.
    rigid = points.weights.max(1).values > 1 - 1e-6
    assert rigid.sum() > 100
    assert torch.allclose(pose[rigid], expected[rigid, POSE], atol=1e-4)
    assert (pose - expected[:, POSE]).norm() < 0.02 * expected[:, POSE].norm()


def test_the_gradient_that_the_solver_follows_is_that_of_the_loss(fit):
    def loss(params, betas):
        bones = fit.rig.bones(fit.objective.rotations(params), betas)
        return fit.objective.loss(params, *fit.rig.points.posed(bones))[:, None] / 2

    expected = central_differences(loss, fit)[0]
    gradient = fit.objective.equations(fit.params, fit.betas, outline=True, widen=1)[1][0]
    for unknowns in (POSE, CAMERA, EASE, slice(EASE.stop, None)):
        assert (gradient - expected)[unknowns].norm() < 0.05 * expected[unknowns].norm()
