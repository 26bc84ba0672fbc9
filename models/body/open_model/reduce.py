"""From the calibrated model to SMPL's format: a wider population, ten directions and a joint regressor."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import nnls
from torch import Tensor

from models.body.model_file import BETAS
from models.body.open_model.basis import Basis
from models.body.open_model.survey import remix, tape_of
from models.body.render import vertex_normals
from models.body.skeleton import EXTREMITIES, JOINTS, PARENTS

# Soldiers are more alike than shoppers. Each row is one more standard deviation of difference between
# women, in cm of height, bust, navel and hips. Everything else follows as it does among the soldiers.
WIDENED = ("height", "bust", "navel", "hips")
WIDENINGS = (
    (0, 9.5, 9.5, 7.5),  # plus-size
    (3.5, 0, 0, 0),  # petite and tall
    (0, 0.5, -1, 1),  # hourglass
    (0, 3.5, 3, -1.5),  # fuller above or below
)
# In choosing the ten principal directions, the weight of 1 cm (or 1 kg) of each measurement.
KEPT = {
    "height": 3.0,
    "bust": 1.0,
    "waist": 1.0,
    "navel": 1.0,
    "hips": 1.0,
    "thigh": 0.7,
    "upper_arm": 0.7,
    "shoulder_width": 0.7,
    "inseam": 0.7,
    "weight": 1.0,
}
SURFACE = 600.0  # the weight of 1 m of the skin's mean movement along its normal
SLIDING = 0.15  # the weight of movement along the skin, as a share of SURFACE
JOINT_VERTICES = 300


def widen(basis: Basis) -> Basis:
    """Add the variation in WIDENINGS to the population that the model describes."""
    size = basis.shape.shape[-1] - 1
    rows = tape_of(basis)(basis.shape.new_zeros(1, size), WIDENED)[1][0]
    more = torch.linalg.pinv(rows) @ rows.new_tensor(WIDENINGS).T
    return remix(basis, rows.new_zeros(size), torch.linalg.cholesky(torch.eye(size) + more @ more.T))


def principal(basis: Basis) -> Basis:
    """The ten directions that keep most of the measurements and of the trunk's and limbs' surface."""
    mean, directions = basis.shape[..., 0], basis.shape[..., 1:]
    a, b, c = mean[basis.faces.T]
    by_face = torch.linalg.cross(b - a, c - a).norm(dim=1)
    area = torch.bincount(basis.faces.flatten(), by_face.repeat_interleave(3), len(mean))
    area *= 1 - 0.9 * basis.weights[:, EXTREMITIES].sum(1)
    moves = SURFACE * (area / area.sum()).sqrt()[:, None, None] * directions
    normals = torch.tensor(vertex_normals(mean.numpy(), basis.faces.numpy()))
    zero = mean.new_zeros(directions.shape[-1])
    measures = mean.new_tensor(list(KEPT.values()))[:, None] * tape_of(basis)(zero[None], list(KEPT))[1][0]
    rows = torch.cat([measures, (normals[..., None] * moves).sum(1), SLIDING * moves.flatten(0, 1)])
    kept = torch.linalg.eigh(rows.T @ rows).eigenvectors.flip(1)[:, :BETAS]
    effects = measures @ kept
    return remix(basis, zero, kept * effects.gather(0, effects.abs().argmax(0, keepdim=True)).sign())


def smpl_arrays(basis: Basis) -> dict[str, NDArray[np.generic]]:
    """Half precision keeps a shape direction to a few hundredths of a millimetre, and the file small."""
    return {
        "v_template": basis.shape[..., 0].float().numpy(),
        "shapedirs": basis.shape[..., 1:].half().numpy(),
        "J_regressor": np.stack([_regressor(basis.shape, joint) for joint in basis.joints]),
        "weights": basis.weights.float().numpy(),
        "kintree_table": np.array([PARENTS, range(JOINTS)]),
        "f": basis.faces.int().numpy(),
        "vertex_names": np.array(list(basis.vertex_ids)),
        "vertex_ids": np.array(list(basis.vertex_ids.values())),
    }


def _regressor(shape: Tensor, joint: Tensor) -> NDArray[np.float32]:
    """The weights of nearby vertices, positive and summing to one, whose mean follows a joint."""
    near = (shape[..., 0] - joint[:, 0]).norm(dim=1).argsort(stable=True)[: 3 * JOINT_VERTICES : 3]
    offsets = (shape[near] - joint).flatten(1).T.numpy()
    rows = np.vstack([np.full((1, len(near)), 10.0), offsets, 1e-3 * np.eye(len(near))])
    found = nnls(rows, 10.0 * (np.arange(len(rows)) == 0), maxiter=10_000)[0]
    weights = np.zeros(len(shape), np.float32)
    weights[near] = found / found.sum()
    return weights
