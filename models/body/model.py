"""A body model in SMPL's format: the open one that ships here, or the user's licensed SMPL."""

import functools
from pathlib import Path

import numpy as np
import roma
import smplx
import torch
from numpy.typing import ArrayLike, NDArray
from smplx.utils import Struct
from smplx.vertex_ids import vertex_ids as SMPL_VERTEX_IDS
from torch import Tensor
from torch.nn.functional import normalize

from models.arrays import Floats
from models.body.model_file import BETAS, OPEN_MODEL, model_name, read_model
from models.body.skeleton import ANKLES, ELBOWS, HIPS, JOINTS, SHOULDERS, WRISTS
from models.body.tape import Tape


class _Smpl(smplx.SMPL):
    SHAPE_SPACE_DIM = BETAS  # or smplx prints a warning about every file with fewer than 300


class BodyModel:
    """Metres, y up, facing +z, with her left towards +x.

    The tensors are doubles, so that a fit does not depend on its batch or its device.
    """

    def __init__(self, path: Path, device: torch.device) -> None:
        arrays = read_model(path)
        self.name = model_name(path)
        self.device = device
        self.faces: NDArray[np.int64] = arrays["f"].astype(np.int64)
        self.weights: Floats = arrays["weights"]
        self.vertex_ids: dict[str, int] = (
            dict(zip(arrays["vertex_names"].tolist(), arrays["vertex_ids"].tolist(), strict=True))
            if "vertex_ids" in arrays
            else SMPL_VERTEX_IDS["smplh"]
        )
        self.smpl = _Smpl("", data_struct=Struct(**arrays), vertex_ids=self.vertex_ids, use_hands=False)
        self.smpl.requires_grad_(False).to(device)
        self.shape = torch.cat([self.smpl.v_template[..., None], self.smpl.shapedirs], -1).double()
        """(vertices, 3, 1 + betas): the template, then each shape direction."""
        self.joints = torch.einsum("jv,vck->jck", self.smpl.J_regressor.double(), self.shape)
        self.tape = Tape(self.shape, self.joints, self.smpl.faces_tensor, self.smpl.lbs_weights)
        self.standing: Floats = _standing(self.joints[..., 0].cpu()).numpy()
        """Rotation vectors (24, 3) for legs straight and arms down, whatever the model's rest pose."""

    def tensor(self, values: ArrayLike) -> Tensor:
        return torch.tensor(np.asarray(values), dtype=torch.float64, device=self.device)

    def posed(self, betas: ArrayLike, pose: ArrayLike | None = None) -> tuple[Floats, Floats]:
        """Vertices (bodies, vertices, 3) and joints (bodies, 24, 3), standing unless `pose` is given."""
        shapes = self.tensor(betas).float().reshape(-1, BETAS)
        poses = self.tensor(self.standing if pose is None else pose).float().reshape(-1, 3 * JOINTS)
        poses = poses.expand(len(shapes), -1)
        body = self.smpl(betas=shapes, global_orient=poses[:, :3], body_pose=poses[:, 3:])
        return body.vertices.cpu().numpy(), body.joints[:, :JOINTS].cpu().numpy()


def load_model(path: Path | None = None, device: str | torch.device = "cpu") -> BodyModel:
    """The model in this file, or else the open one. It is loaded once in a process."""
    return _load(path or OPEN_MODEL, model_name(path), torch.device(device))


@functools.lru_cache(maxsize=4)
def _load(path: Path, _checksum: str, device: torch.device) -> BodyModel:
    return BodyModel(path, device)


def _standing(rest: Tensor) -> Tensor:
    pose = torch.zeros_like(rest)
    for side, outward in enumerate((1, -1)):
        hip, ankle, shoulder, elbow, wrist = (j[side] for j in (HIPS, ANKLES, SHOULDERS, ELBOWS, WRISTS))
        leg = rest[ankle] - rest[hip]
        pose[hip] = _turn(leg, rest.new_tensor([0, leg[1], leg[2]]))
        pose[ankle] = -pose[hip]
        pose[shoulder] = _turn(rest[elbow] - rest[shoulder], rest.new_tensor([0.3 * outward, -1, 0]))
        forearm = roma.rotvec_to_rotmat(pose[shoulder]).T @ rest.new_tensor([0.22 * outward, -1, 0.25])
        pose[elbow] = _turn(rest[wrist] - rest[elbow], forearm)
    return pose


def _turn(start: Tensor, end: Tensor) -> Tensor:
    """The smallest rotation from one direction to another."""
    axis = torch.linalg.cross(start, end)
    return normalize(axis, dim=0) * torch.atan2(axis.norm(), start @ end)
