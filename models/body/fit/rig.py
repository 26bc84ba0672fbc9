"""The few points of a body model that a fit needs: posed in batches, with their derivatives."""

import functools
from dataclasses import dataclass

import numpy as np
import roma
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import embedding, pad

from models.body import skeleton
from models.body.fit.priors import LANDMARKS, REGIONS
from models.body.model import BodyModel
from models.body.render import vertex_normals
from models.body.skeleton import JOINTS, PARENTS

SPACING_M = 0.028  # between points of the skin: the outline of a limb is then right to a millimetre or two


@dataclass(frozen=True)
class Bones:
    """The skeletons of a batch of bodies, each with its pelvis at the origin."""

    coefficients: Tensor  # (bodies, 1 + betas): a one, and then the shape coefficients
    local_rotations: Tensor  # (bodies, 24, 3, 3): each joint's rotation relative to its parent
    rotations: Tensor  # (bodies, 24, 3, 3): each joint's rotation relative to the camera
    positions: Tensor  # (bodies, 24, 3): each joint's position, in metres
    shifts: Tensor  # (bodies, 24, 3, 1 + betas): a bone moves v to rotations @ v + shifts @ coefficients


class Points:
    """Points that move with the body, by linear blend skinning with pose blend shapes, as in SMPL.

    shape: (points, 3, 1 + betas). weights: (points, 24). posedirs: (207, points, 3). normals: (points, 3).
    """

    def __init__(self, shape: Tensor, weights: Tensor, posedirs: Tensor, normals: Tensor) -> None:
        self.shape, self.weights = shape, weights
        self._directions = shape[..., 1:].flatten(1)
        self._blend_shapes = shape.permute(2, 1, 0).flatten(1)
        self._posedirs = posedirs.mT.flatten(1) if posedirs.any() else None
        self._normals = normals.T.contiguous()
        descendants = torch.eye(JOINTS, dtype=weights.dtype, device=weights.device)
        for joint in range(JOINTS - 1, 0, -1):
            descendants[PARENTS[joint]] += descendants[joint]
        self._moved_by = (weights @ descendants.T).repeat_interleave(3, 1)
        self.regions = torch.stack([weights[:, joints].sum(1) for joints in REGIONS.values()], 1)

    def posed(self, bones: Bones) -> tuple[Tensor, Tensor]:
        """The posed points' positions and normals, each (bodies, 3, points)."""
        rest = bones.coefficients @ self._blend_shapes
        if self._posedirs is not None:
            rest += (bones.local_rotations[:, 1:] - torch.eye(3).to(rest)).flatten(1) @ self._posedirs
        moves = torch.cat([bones.rotations, bones.shifts @ bones.coefficients[:, None, :, None]], -1)
        blended = (moves.permute(3, 0, 2, 1).flatten(0, 2) @ self.weights.T).unflatten(0, (4, -1, 3))
        rest = rest.unflatten(1, (3, 1, -1))
        positions = torch.addcmul(blended[3], blended[0], rest[:, 0])
        normals = blended[0] * self._normals[0]
        for axis in (1, 2):
            positions.addcmul_(blended[axis], rest[:, axis])
            normals.addcmul_(blended[axis], self._normals[axis])
        return positions, normals

    def pose_jacobian(self, bones: Bones, axes: Tensor, index: Tensor, at: Tensor, along: Tensor) -> Tensor:
        """Derivatives (bodies, rows, 72) of each point's position along a direction, by the pose.

        index: (bodies, rows) says which points. at, along: (bodies, rows, 3) are positions and directions.
        axes: (bodies, 24, 3, 3), whose columns are the axes of the pose parameters. It is exact for a point
        on one bone. A blended point is taken to turn from where it is now, with fixed pose blend shapes.
        """
        moments = torch.linalg.cross(bones.positions[..., None].expand_as(axes), axes, dim=2)
        twists = torch.cat([axes, moments], 2).transpose(1, 2).flatten(2)
        return (torch.cat([torch.linalg.cross(at, along), along], -1) @ twists).mul_(
            embedding(index, self._moved_by)
        )

    def shape_jacobian(self, bones: Bones, index: Tensor, along: Tensor) -> Tensor:
        """Derivatives (bodies, rows, betas) of each point's position along a direction, by the shape."""
        moves = torch.cat([bones.rotations, bones.shifts[..., 1:]], -1).flatten(2)
        pulled = _combine(along, (embedding(index, self.weights) @ moves).unflatten(2, (3, -1)))
        directions = embedding(index, self._directions).unflatten(2, (3, -1))
        return _combine(pulled[..., :3], directions).add_(pulled[..., 3:])


def _combine(vectors: Tensor, matrices: Tensor) -> Tensor:
    """The products of vectors (..., 3) and matrices (..., 3, k), which are too small for a fast matmul."""
    x, y, z = vectors[..., None].unbind(-2)
    return (x * matrices[..., 0, :]).addcmul_(y, matrices[..., 1, :]).addcmul_(z, matrices[..., 2, :])


class Rig:
    """The landmarks of a model, and a coarse mesh of its skin, in floats of the type `dtype`."""

    def __init__(self, model: BodyModel, dtype: torch.dtype) -> None:
        self.model, self.dtype = model, dtype
        mean = model.shape[..., 0].cpu().numpy()
        self.skin, faces = _coarsen(mean, model.faces)
        self.faces = torch.tensor(faces, device=model.device)
        """The model's vertices that are kept, and the triangles between them."""
        self.marks = [
            JOINTS + model.vertex_ids[mark.point] if isinstance(mark.point, str) else mark.point
            for mark in LANDMARKS
        ]
        self.kept = [*self.marks, *(JOINTS + self.skin).tolist()]
        """Each point's index into the model's joints followed by its vertices."""
        shape = torch.cat([model.joints, model.shape])
        weights = torch.cat([torch.eye(JOINTS).to(shape), model.smpl.lbs_weights.double()])
        posedirs = pad(model.smpl.posedirs.unflatten(1, (-1, 3)), (0, 0, JOINTS, 0))
        normals = pad(model.tensor(vertex_normals(mean, model.faces)), (0, 0, JOINTS, 0))
        self.landmarks, self.points = (
            Points(
                *(x.to(dtype) for x in (shape[chosen], weights[chosen], posedirs[:, chosen], normals[chosen]))
            )
            for chosen in (self.marks, self.kept)
        )
        """`points` are the landmarks and then the skin."""
        self.standing = roma.rotvec_to_rotmat(self.tensor(model.standing))
        self._joints = model.joints.to(dtype)
        self._offsets = self._joints - self._joints[[skeleton.PELVIS, *PARENTS[1:]]]

    def tensor(self, values: ArrayLike) -> Tensor:
        return self.model.tensor(values).to(self.dtype)

    def bones(self, local: Tensor, betas: Tensor) -> Bones:
        """Forward kinematics, from rotations relative to each parent joint (bodies, 24, 3, 3)."""
        chained, linear = [local[:, 0]], [self._offsets[0].expand(len(local), -1, -1)]
        for joint in range(1, JOINTS):
            parent = PARENTS[joint]
            linear.append(linear[parent] + chained[parent] @ self._offsets[joint])
            chained.append(torch.bmm(chained[parent], local[:, joint]))
        rotations, positions = torch.stack(chained, 1), torch.stack(linear, 1)
        coefficients = pad(betas.to(local), (1, 0), value=1.0)
        placed = (positions * coefficients[:, None, None]).sum(-1)
        return Bones(coefficients, local, rotations, placed, positions - rotations @ self._joints)


@functools.lru_cache(maxsize=4)
def rig_of(model: BodyModel) -> Rig:
    """Single precision is enough, and a GPU uses it. In double, a result does not depend on its batch."""
    return Rig(model, torch.float64 if model.device.type == "cpu" else torch.float32)


def _coarsen(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merge the vertices in each cell of a grid into the one nearest their middle."""
    cells = np.unique(np.round(vertices / SPACING_M), axis=0, return_inverse=True)[1].ravel()
    middles = np.stack([np.bincount(cells, axis) for axis in vertices.T], 1) / np.bincount(cells)[:, None]
    order = np.lexsort([np.linalg.norm(vertices - middles[cells], axis=1), cells])
    merged = np.unique(np.sort(cells[faces], axis=1), axis=0)
    return order[np.unique(cells[order], return_index=True)[1]], merged[(np.diff(merged) > 0).all(1)]
