"""The loss of fitting the body model to a batch of pictures, and its Gauss-Newton equations.

loss = landmark errors + skin outside the mask + gaps to the mask's outline + a Gaussian prior on `params`.
`params` (pictures, 86) are each picture's unknowns: 72 of pose, 4 of camera and 10 of clothing ease. `betas`
are the shape coefficients. `positions`, `normals` and `projected` are (pictures, 3, points), in metres.
"""

from dataclasses import dataclass

import numpy as np
import roma
import torch
from torch import Tensor
from torch.nn.functional import grid_sample, normalize, pad

from models.body.fit.priors import CAMERA, EASE, LANDMARK_SCALE_M, LANDMARKS, PHOTO, POSE, REGIONS, SILHOUETTE
from models.body.fit.rig import Bones, Points, Rig
from models.body.fit.view import EXTENT, GRID, Views
from models.body.skeleton import PARENTS

CONTOUR_POINTS = 448  # the body's contour is the fifth of its skin points that are seen most nearly edge-on
SPILL_POINTS = 48  # only this many contour points, the furthest outside the mask, are penalised for it
NORMAL_M = 0.1  # in matching outline to contour, a unit difference in normals counts as this distance
MIN_DISTANCE = 0.25  # no point comes nearer to the camera than this share of the pelvis's distance


@dataclass(frozen=True)
class Residuals:
    """Errors, each of one rig point along one direction. Tensors are (pictures, residuals)."""

    point: Tensor  # index into the rig's points
    direction: Tensor  # (pictures, residuals, 3): x and y in the picture, and depth
    value: Tensor  # metres
    precision: Tensor  # 1 / variance
    scale: Tensor  # metres: the loss is quadratic up to about this error, and logarithmic beyond it

    def loss(self) -> Tensor:
        """The Cauchy loss of each picture: the sum of precision * scale^2 * log(1 + (value / scale)^2)."""
        return (self.precision * self.scale**2 * torch.log1p((self.value / self.scale) ** 2)).sum(1)


def project(positions: Tensor, camera: Tensor) -> Tensor:
    """Picture x, y and depth. `camera` (pictures, 4) is the pelvis's x and y, log scale and 1 / distance."""
    flat = positions[:, :2] * _magnification(positions[:, 2], camera)[:, None] + camera[:, :2, None]
    return torch.cat([flat, positions[:, 2:]], 1)


def _magnification(depth: Tensor, camera: Tensor) -> Tensor:
    return camera[:, 2:3].exp() / (1 - depth * camera[:, 3:]).clamp(min=MIN_DISTANCE)


def _gather(points: Tensor, index: Tensor) -> Tensor:
    return points.gather(2, index[:, None].expand(-1, points.shape[1], -1))


class Objective:
    """The loss for some views. The pose in `params` is relative to `rest_pose` (pictures, 24, 3, 3)."""

    def __init__(self, rig: Rig, views: Views, rest_pose: Tensor) -> None:
        self.rig, self.rest_pose = rig, rest_pose
        tensor = rig.tensor
        kinds, kind_of = (PHOTO, SILHOUETTE), views.is_silhouette.long()
        self.prior_mean, self.prior_precision = (
            tensor(part)[kind_of] for part in zip(*(kind.gaussian() for kind in kinds), strict=True)
        )
        self._outline_sd = tensor([[kind.ease[region][2] for region in REGIONS] for kind in kinds])[kind_of]
        limits = tensor([[kind.slack_scale, kind.spill_scale, kind.spill_sd] for kind in kinds])[kind_of]
        self._slack_scale, self._spill_scale, self._spill_sd = limits.T[..., None]
        self._outline = views.outline.to(rig.dtype)
        self._distances = views.distances.to(rig.dtype)[:, None]
        sd = np.array([(mark.sd, mark.sd, mark.depth_sd) for mark in LANDMARKS])
        self._marks, self._axes = torch.tensor(np.argwhere(np.isfinite(sd)).T, device=rest_pose.device)
        self._targets = views.landmarks.to(rig.dtype)[:, self._marks, self._axes]
        precision = views.visibility.to(rig.dtype)[..., None] / tensor(sd**2)
        self._landmark_precision = precision[:, self._marks, self._axes]

    def rotations(self, params: Tensor) -> Tensor:
        return roma.rotvec_to_rotmat(params[:, POSE].unflatten(1, (-1, 3))) @ self.rest_pose

    def loss(self, params: Tensor, positions: Tensor, normals: Tensor) -> Tensor:
        """Each picture's loss with the rig's points at `positions`. The prior on `betas` is not included."""
        terms = self._residuals(params, project(positions, params[:, CAMERA]), positions, normals)
        offset = (params - self.prior_mean)[..., None]
        return sum(term.loss() for term in terms) + (offset.mT @ self.prior_precision @ offset)[:, 0, 0]

    def equations(self, params: Tensor, betas: Tensor, outline: bool, widen: float) -> tuple[Tensor, Tensor]:
        """The Gauss-Newton Hessian J'WJ and gradient J'Wr of half the loss, over `params` and then `betas`.

        Without `outline`, only landmarks count. `widen` multiplies every Cauchy scale, for a distant start.
        """
        points = self.rig.points if outline else self.rig.landmarks
        bones = self.rig.bones(self.rotations(params), betas)
        positions, normals = points.posed(bones)
        flat = project(positions, params[:, CAMERA])
        terms = self._residuals(params, flat, positions, normals) if outline else [self._landmarks(flat)]
        fields = zip(*(vars(term).values() for term in terms), strict=True)
        rows = Residuals(*(torch.cat(field, 1) for field in fields))
        sqrt_weight = (rows.precision / (1 + (rows.value / (widen * rows.scale)) ** 2)).sqrt()[..., None]
        d_ease = params.new_zeros(*rows.point.shape, len(REGIONS))
        if outline:
            d_ease[:, -self._outline.shape[1] :] = points.regions[terms[-1].point]
        at, direction = _gather(positions, rows.point).mT, sqrt_weight * rows.direction
        d_pose, d_camera, d_shape = jacobian(points, bones, params, rows.point, at, direction)
        # The residuals are the last column, so that one product gives both the Hessian and the gradient.
        columns = [d_pose, d_camera, sqrt_weight * d_ease, d_shape, sqrt_weight * rows.value[..., None]]
        augmented = torch.cat(columns, -1)
        products = augmented.mT @ augmented
        hessian, gradient = products[:, :-1, :-1], products[:, :-1, -1]
        hessian[:, : EASE.stop, : EASE.stop] += self.prior_precision
        gradient[:, : EASE.stop] += (self.prior_precision @ (params - self.prior_mean)[..., None])[..., 0]
        return hessian, gradient

    @torch.no_grad()
    def match(
        self, camera: Tensor, projected: Tensor, positions: Tensor, normals: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The indices of the body's contour points, and of the nearest one to each point of the outline."""
        facing = normals[:, 2] - camera[:, 3:] * (normals * positions).sum(1)
        skin = len(LANDMARKS)
        contour = skin + facing[:, skin:].abs().topk(CONTOUR_POINTS, largest=False, sorted=False).indices
        body = torch.cat([_gather(projected[:, :2], contour), NORMAL_M * _gather(normals[:, :2], contour)], 1)
        body = torch.cat([body, body.square().sum(1, keepdim=True)], 1)  # |b|^2 - 2 o.b ranks as |o - b|^2
        outline = self._outline * self._outline.new_tensor([-2, -2, -2 * NORMAL_M, -2 * NORMAL_M])
        nearest = (pad(outline, (0, 1), value=1.0).float() @ body.float()).min(-1).indices
        return contour, contour.gather(1, nearest)

    def _residuals(self, params: Tensor, flat: Tensor, positions: Tensor, normals: Tensor) -> list[Residuals]:
        contour, matched = self.match(params[:, CAMERA], flat, positions, normals)
        return [self._landmarks(flat), self._spill(flat, contour), self.gaps(params[:, EASE], flat, matched)]

    def _landmarks(self, projected: Tensor) -> Residuals:
        value = projected[:, self._axes, self._marks] - self._targets
        direction = torch.eye(3).to(projected)[self._axes].expand(len(projected), -1, -1)
        scale = torch.full_like(value, LANDMARK_SCALE_M)
        return Residuals(self._marks.expand_as(value), direction, value, self._landmark_precision, scale)

    def gaps(self, ease: Tensor, projected: Tensor, matched: Tensor) -> Residuals:
        """How far the body plus its clothing ease reaches beyond each outline point, along its normal."""
        regions = self.rig.points.regions[matched]
        place, normal = self._outline.split(2, -1)
        skin_gap = ((_gather(projected[:, :2], matched).mT - place) * normal).sum(-1)
        value = skin_gap + (regions @ ease[..., None])[..., 0]
        scale = torch.where(value > 0, self._spill_scale, self._slack_scale)
        precision = (regions @ self._outline_sd[..., None])[..., 0] ** -2
        return Residuals(matched, pad(normal, (0, 1)), value, precision, scale)

    def _spill(self, projected: Tensor, contour: Tensor) -> Residuals:
        """How far the bare skin sticks out of the mask, which no clothing can explain."""
        places = _gather(projected[:, :2], contour).mT
        outside, worst = self._distance_to_mask(places).topk(SPILL_POINTS, sorted=False)
        places = places.gather(1, worst[..., None].expand(-1, -1, 2))
        steps = torch.eye(2).to(projected) * EXTENT / GRID
        slope = [self._distance_to_mask(places + s) - self._distance_to_mask(places - s) for s in steps]
        direction = pad(normalize(torch.stack(slope, -1), dim=-1, eps=1e-3), (0, 1))
        precision, scale = (outside > 0) / self._spill_sd**2, self._spill_scale.expand_as(outside)
        return Residuals(contour.gather(1, worst), direction, outside, precision, scale)

    def _distance_to_mask(self, places: Tensor) -> Tensor:
        grid = places[:, None] / EXTENT
        return grid_sample(self._distances, grid, align_corners=False, padding_mode="border")[:, 0, 0]


def jacobian(
    points: Points, bones: Bones, params: Tensor, index: Tensor, at: Tensor, direction: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Derivatives of `direction` . project(point) by pose, camera and shape: (pictures, residuals, n) each.

    `index` says which points, and `at` (pictures, residuals, 3) where they are now.
    """
    camera = params[:, CAMERA]
    zoom = _magnification(at[..., 2], camera)[..., None]
    d_log_zoom = zoom * (direction[..., :2] * at[..., :2]).sum(-1, keepdim=True)
    d_near = d_log_zoom * zoom / camera[:, None, 2:3].exp()  # by the product of depth and 1 / distance
    d_point = torch.cat([zoom * direction[..., :2], direction[..., 2:] + d_near * camera[:, None, 3:]], -1)
    axes = _left_jacobian(params[:, POSE].unflatten(1, (-1, 3)))
    axes[:, 1:] = bones.rotations[:, PARENTS[1:]] @ axes[:, 1:]
    return (
        points.pose_jacobian(bones, axes, index, at, d_point),
        torch.cat([direction[..., :2], d_log_zoom, d_near * at[..., 2:]], -1),
        points.shape_jacobian(bones, index, d_point),
    )


def _left_jacobian(vectors: Tensor) -> Tensor:
    """The left Jacobian of SO(3): column k is the axis of the turn made by raising a rotation vector's k."""
    angle = vectors.norm(dim=-1).clamp(min=1e-4)[..., None, None]
    eye = torch.eye(3).to(vectors).expand(*vectors.shape, 3)
    cross = torch.linalg.cross(eye, vectors[..., None, :].expand_as(eye))
    return eye + (1 - angle.cos()) / angle**2 * cross + (angle - angle.sin()) / angle**3 * cross @ cross
