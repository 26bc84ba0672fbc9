"""A tape measure for any linear body model: batched, with exact gradients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from models.body.skeleton import ARMS, ELBOWS, HIPS, KNEES, SHOULDERS

MEASURES = (
    "height",
    "bust",
    "waist",
    "navel",
    "high_hip",
    "hips",
    "thigh",
    "upper_arm",
    "shoulder_width",
    "inseam",
    "weight",
)
# Shares of stature, from ANSUR II's mean heights. The waist is at the tenth rib, and the high hip is
# halfway from there to the hips.
LEVELS = {"bust": 0.72, "waist": 0.648, "navel": 0.602, "high_hip": 0.58, "hips": 0.512}
THIGH_BELOW_CROTCH_M = 0.025  # just clear of the seat
ACROMION_M = 0.015  # the skin is averaged this far around, so that no single vertex decides
DIRECTIONS = 32  # Cauchy's formula is then within 0.2% on any outline of a body
DENSITY_KG_PER_M3 = 1015.0  # an average woman, with air in her lungs


@dataclass(frozen=True)
class Gauge:
    """A length that is a sum of extents: the sum over directions d of the largest d . point.

    Two opposite directions make callipers. A fan of them makes a taut tape, by Cauchy's formula.
    points: (points, 3, 1 + betas), linear in the coefficients. directions: (directions, 3).
    """

    points: Tensor
    directions: Tensor

    def linearise(self, coefficients: Tensor) -> Tensor:
        """Rows (bodies, 1 + betas) whose products with the coefficients are the lengths in cm."""
        extents = torch.einsum("pck,dc->dpk", self.points, self.directions)
        furthest = (coefficients @ extents.flatten(0, 1).T).unflatten(1, extents.shape[:2]).max(2).indices
        return 100 * extents[torch.arange(len(extents), device=extents.device), furthest].sum(1)


def callipers(points: Tensor, axis: int) -> Gauge:
    along = torch.eye(3).to(points)[axis]
    return Gauge(points, torch.stack([along, -along]))


class Tape:
    """Measures bodies in cm and kg. Each girth's ring of points is found once, on the mean body.

    shape: (vertices, 3, 1 + betas), the template and its shape directions; joints likewise.
    """

    def __init__(self, shape: Tensor, joints: Tensor, faces: Tensor, weights: Tensor) -> None:
        self.shape = shape
        self._edges = torch.cat([faces[:, :2], faces[:, 1:], faces[:, ::2]]).sort(1).values.unique(dim=0)
        mean, rest = shape[..., 0], joints[..., 0]
        x, y, _ = mean.T
        up = torch.eye(3).to(shape)[1]
        self.sole, crown = int(y.argmin()), int(y.argmax())
        self.trunk = weights[:, ARMS].sum(1) < 0.4
        midline = self.trunk & (x.abs() < 0.004)
        crotch = int(torch.where(midline, y, torch.inf).argmin())
        self.gauges = {"height": callipers(shape[[self.sole, crown]], 1)}
        for name, share in LEVELS.items():
            self.gauges[name] = self.girth(y[self.sole].lerp(y[crown], share) * up, up, self.trunk)

        hip, knee, shoulder, elbow = rest[[HIPS[0], KNEES[0], SHOULDERS[0], ELBOWS[0]]]
        thigh = (y[crotch] - THIGH_BELOW_CROTCH_M - hip[1]) / (knee[1] - hip[1])
        self.gauges["thigh"] = self.girth(hip.lerp(knee, thigh), up, self.trunk & (x > 0))
        self.gauges["upper_arm"] = self.girth(
            shoulder.lerp(elbow, 0.6), elbow - shoulder, ~self.trunk & (x > 0)
        )
        # The acromion is the skin above the shoulder joint, and a little outside it.
        acromia = rest[SHOULDERS] * shape.new_tensor([1.14, 1, 1]) + 0.04 * up
        nearness = (-((torch.cdist(acromia, mean) / ACROMION_M) ** 2)).softmax(1)
        self.gauges["shoulder_width"] = callipers(torch.tensordot(nearness, shape, 1), 0)
        self.gauges["inseam"] = callipers(shape[[self.sole, crotch]], 1)
        self._faces = faces

    @cached_property
    def _volume(self) -> Tensor:
        return _volume_form(self.shape, self._faces)

    def girth(self, through: Tensor, normal: Tensor, part: Tensor) -> Gauge:
        """The girth around the ring where a plane cuts one part (a mask of vertices) of the mean body."""
        normal = normalize(normal, dim=0)
        edges = self._edges[part[self._edges].all(1)]
        above = (self.shape[edges, :, 0] - through) @ normal
        cut = (above[:, 0] > 0) != (above[:, 1] > 0)
        share = above[cut, 0] / (above[cut, 0] - above[cut, 1])
        ring = self.shape[edges[cut, 0]].lerp(self.shape[edges[cut, 1]], share[:, None, None])
        across = normalize(torch.linalg.cross(normal, torch.eye(3).to(normal)[2]), dim=0)
        angles = torch.arange(DIRECTIONS).to(normal)[:, None] * 2 * math.pi / DIRECTIONS
        fan = angles.cos() * across + angles.sin() * torch.linalg.cross(normal, across)
        return Gauge(ring, fan * 2 * math.pi / DIRECTIONS)

    def __call__(self, betas: Tensor, names: Sequence[str] = MEASURES) -> tuple[Tensor, Tensor]:
        """Measurements (bodies, names) and their gradients (bodies, names, betas)."""
        coefficients = pad(betas, (1, 0), value=1.0)
        rows = torch.stack([self._linearise(name, coefficients) for name in names], 1)
        degrees = betas.new_tensor([3 if name == "weight" else 1 for name in names])
        return (rows @ coefficients[..., None])[..., 0], degrees[:, None] * rows[..., 1:]

    def _linearise(self, name: str, coefficients: Tensor) -> Tensor:
        if name != "weight":
            return self.gauges[name].linearise(coefficients)
        squares = (coefficients[:, :, None] * coefficients[:, None]).flatten(1)
        return DENSITY_KG_PER_M3 * squares @ self._volume.flatten(0, 1)


def _volume_form(shape: Tensor, faces: Tensor) -> Tensor:
    """The symmetric tensor T with volume = T(c, c, c): each face adds a . (b x c) / 6."""
    a, b, c = (shape[corner] for corner in faces.T)
    b_next, b_last, c_next, c_last = b.roll(-1, 1), b.roll(1, 1), c.roll(-1, 1), c.roll(1, 1)
    form = torch.stack(
        [
            (b_next[..., [k]] * c_last - b_last[..., [k]] * c_next).flatten(0, 1).T @ a.flatten(0, 1)
            for k in range(shape.shape[-1])
        ]
    )
    form = form + form.permute(1, 2, 0) + form.permute(2, 0, 1)
    return (form + form.transpose(0, 1)) / 36
