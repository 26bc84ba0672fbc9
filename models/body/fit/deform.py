"""ViBE's second and third steps: deform a fitted mesh to the outline, and fit a shape to the result."""

import functools

import torch
from torch import Tensor

from models.body.fit.objective import project
from models.body.fit.priors import CAMERA, EASE, LANDMARKS, REGIONS
from models.body.fit.rig import Rig
from models.body.fit.solver import Fit
from models.body.measure import shape_prior

ANCHORING = 0.002  # the penalty on displacement: moving one point then moves skin within a hand's length
SOFTNESS = 0.1  # the variance by which the mesh may miss the outline, as a share of a displacement's
MAX_GAP_M = 0.1  # an outline point further than this from the body is taken for something else
MESH_SD_M = 0.015  # the standard deviation with which the new shape follows each point of the deformed mesh
EXTREMITIES = ("head", "hands", "feet")  # left out, since hair, bags and shoes change their outline


def refit_to_outline(fit: Fit) -> None:
    """Replace `fit.betas` with the shapes of the deformed meshes. Each person must have one picture."""
    rig, bones, camera = fit.rig, fit.bones(), fit.params[:, CAMERA]
    positions, normals = rig.points.posed(bones)
    projected = project(positions, camera)
    matched = fit.objective.match(camera, projected, positions, normals)[1]
    gaps = fit.objective.gaps(torch.zeros_like(fit.params[:, EASE]), projected, matched)
    extremity = rig.points.regions[matched][..., [list(REGIONS).index(name) for name in EXTREMITIES]].sum(-1)
    directions = gaps.direction * ((gaps.value.abs() < MAX_GAP_M) & (extremity < 0.5))[..., None]

    # The smoothest displacement that closes the gaps is the posterior mean of a Gaussian process.
    covariance, handles = _covariance(rig).to(camera), matched - len(LANDMARKS)
    gram = covariance[handles[:, :, None], handles[:, None]] * (directions @ directions.mT)
    gram.diagonal(0, 1, 2).add_(SOFTNESS)
    forces = torch.linalg.solve(gram, -gaps.value / camera[:, 2:3].exp())
    displacement = covariance[handles].mT @ (forces[..., None] * directions)

    # The shape is linear in its coefficients. Centring the rows leaves the body free to shift.
    skin = torch.arange(len(LANDMARKS), positions.shape[2], device=handles.device).expand(len(handles), -1)
    axes = torch.eye(3).to(positions)[:2]  # a picture says nothing of depth
    rows = torch.stack([rig.points.shape_jacobian(bones, skin, xy.expand(*skin.shape, 3)) for xy in axes], 2)
    rows = (rows - rows.mean(1, keepdim=True)).flatten(1, 2) / MESH_SD_M
    prior, prior_gradient = shape_prior(rig.model, fit.betas, fit.stated)
    wanted = rows.mT @ displacement[..., :2].flatten(1)[..., None] / MESH_SD_M
    fit.betas = fit.betas + torch.linalg.solve(rows.mT @ rows + prior, wanted[..., 0] - prior_gradient)


@functools.lru_cache(maxsize=4)
def _covariance(rig: Rig) -> Tensor:
    """The inverse of the bending energy |L d|^2 + ANCHORING |d|^2, scaled to a diagonal of about one."""
    faces = rig.faces
    eye = torch.eye(len(rig.skin), dtype=torch.float64, device=faces.device)
    neighbours = torch.zeros_like(eye)
    neighbours[faces, faces.roll(1, 1)] = neighbours[faces.roll(1, 1), faces] = 1
    laplacian = eye - neighbours / neighbours.sum(1, keepdim=True).clamp(min=1)
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(laplacian.T @ laplacian + ANCHORING * eye))
    return inverse / inverse.diagonal().median()
