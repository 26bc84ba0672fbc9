"""The adult woman of Anny, an open parametric body, as a linear shape model on SMPL's skeleton."""

from dataclasses import dataclass

import anny
import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import pad

from models.body import skeleton as smpl

# Anny's sliders: the average woman's setting, its rise with one standard deviation of stoutness, and its
# own spread. These are only a first guess, which the survey corrects wherever it has a measurement.
PHENOTYPES = {
    "age": (0.75, 0, 0),
    "muscle": (0.42, -0.01, 0.06),
    "weight": (0.75, 0.25, 0.06),
    "height": (0.38, 0, 0.07),
    "proportions": (0.5, 0, 0.15),
    "cupsize": (0.62, 0.065, 0.08),
    "firmness": (0.75, 0, 0.03),
}
LOCAL_CHANGES = {
    "measure-bust-circ": (0.1, 0.1, 0.05),
    "measure-underbust-circ": (0.1, 0.15, 0.05),
    "measure-waist-circ": (0.6, 0.2, 0.1),
    "measure-hips-circ": (0, 0.1, 0.05),
    "buttocks-volume": (0, 0.05, 0.2),
    "stomach-pregnant": (0.04, 0.03, 0.05),
    "hip-scale-horiz": (0, 0.05, 0.05),
    "hip-scale-depth": (0, 0.08, 0.05),
    "hip-scale-vert": (0, 0, 0.15),
    "torso-scale-horiz": (0, 0.04, 0.05),
    "torso-scale-depth": (0.05, 0.12, 0.05),
    "torso-scale-vert": (0, 0, 0.12),
    "measure-shoulder-dist": (0, 0, 0.25),
    "measure-napetowaist-dist": (0, 0, 0.15),
    "measure-waisttohip-dist": (0, 0, 0.15),
    "measure-neck-circ": (0.3, 0.15, 0.2),
    "measure-neck-height": (0, 0, 0.15),
    "measure-calf-circ": (0, 0.08, 0.08),
    "measure-ankle-circ": (0, 0.03, 0.1),
    "measure-upperarm-circ": (0.1, 0.08, 0.15),
    "measure-wrist-circ": (0, 0.02, 0.08),
    "measure-upperleg-height": (0, 0, 0.2),
    "measure-lowerleg-height": (0, 0, 0.2),
    "measure-upperarm-length": (0, 0, 0.2),
    "measure-lowerarm-length": (0, 0, 0.2),
    "head-fat": (0, 0.15, 0.05),
    "head-scale-vert": (0, 0, 0.1),
    "head-scale-horiz": (0, 0, 0.1),
    "upperarm-fat": (0.2, 0.2, 0.15),
    "lowerarm-fat": (0.1, 0.25, 0.2),
    "upperleg-fat": (0.1, 0.12, 0.05),
    "lowerleg-fat": (0.1, 0.1, 0.15),
    "upperarm-scale-depth": (0, 0.05, 0.1),
    "upperarm-scale-vert": (0, 0.05, 0.1),
    "foot-scale": (0, 0, 0.15),
    "hand-scale": (0, 0, 0.15),
}
BONES = (
    "pelvis thigh_l thigh_r spine_01 calf_l calf_r spine_02 foot_l foot_r spine_03 ball_l ball_r neck_01 "
    "clavicle_l clavicle_r head upperarm_l upperarm_r lowerarm_l lowerarm_r hand_l hand_r "
    "middle_01_l middle_01_r"
)
KEYPOINTS = {
    "nose": "nose",
    "leye": "left_eye",
    "reye": "right_eye",
    "lear": "left_ear",
    "rear": "right_ear",
    "LBigToe": "left_big_toe",
    "LSmallToe": "left_small_toe",
    "LHeel": "left_heel",
    "RBigToe": "right_big_toe",
    "RSmallToe": "right_small_toe",
    "RHeel": "right_heel",
}
SWELLING_M = 0.08  # how far up and down one swelling (a local widening of the trunk or legs) reaches
SWELLING_SHARE = 0.015  # the standard deviation of one swelling, as a share of the girth
PLAIN_RADIUS_M = 0.025  # the mesh is smoothed this far around the tip of each breast
SMOOTHING_PASSES = 20


@dataclass(frozen=True)
class Basis:
    """Shapes and joints are (points, 3, 1 + directions), and the coefficients are standard normal."""

    shape: Tensor
    joints: Tensor
    faces: Tensor
    weights: Tensor
    vertex_ids: dict[str, int]


def anny_basis() -> Basis:
    body = anny.Anny(
        rig="game_engine",
        topology="anny",
        local_changes="default",
        phenotypes="all",
        extrapolate_phenotypes=True,
        skinning_method="lbs",
        phenotype_blendshapes="original",
    )
    mean, stoutness, spread = torch.tensor([*PHENOTYPES.values(), *LOCAL_CHANGES.values()]).double().T
    steps = torch.cat([stoutness[None], spread.diag()[spread > 0]])
    points = _points(body, torch.cat([mean[None], mean + steps, mean - steps]))
    more, less = points[1:].chunk(2)
    linear = torch.cat([points[:1], (more - less) / 2]).permute(1, 2, 0)
    linear = linear - linear[smpl.PELVIS]
    joints, shape = linear[: smpl.JOINTS], linear[smpl.JOINTS :]

    keypoints = anny.KeypointsRegressor.coco(body)
    places = keypoints.regression_weights.double() @ shape[..., 0]
    nearest = dict(zip(keypoints.labels, torch.cdist(places, shape[..., 0]).argmin(1).tolist(), strict=True))
    owners = torch.tensor([_joint_of(bone) for bone in body.bone_labels])[body.vertex_bone_indices]
    weights = shape.new_zeros(len(shape), smpl.JOINTS).scatter_add_(
        1, owners, body.vertex_bone_weights.double()
    )
    faces = body.faces.long()
    vertex_ids = {name: nearest[label] for name, label in KEYPOINTS.items()}
    swellings = _swellings(shape[..., 0], joints[..., 0], weights)
    shape = _plain(torch.cat([shape, swellings], -1), joints, weights, faces)
    return Basis(shape, pad(joints, (0, swellings.shape[-1])), faces, weights, vertex_ids)


def bust_point(vertices: Tensor, joints: Tensor, weights: Tensor) -> int:
    """The foremost vertex of the left side of the chest."""
    chest, shoulder = (BONES.split().index(name) for name in ("spine_03", "upperarm_l"))
    x, y, z = vertices.T
    near = (
        (weights[:, chest] > 0.3) & (x > 0.05) & (y > joints[shoulder, 1] - 0.22) & (y < joints[shoulder, 1])
    )
    return int(torch.where(near, z, -torch.inf).argmax())


def _points(body: "anny.Anny", sliders: Tensor) -> Tensor:
    """The joints and then the vertices (settings, points, 3), with y up, for each row of sliders."""
    values = dict(zip([*PHENOTYPES, *LOCAL_CHANGES], sliders.T, strict=True))
    local = {
        label: values[name]
        for label in body.local_change_labels
        if (name := label.removeprefix("l-").removeprefix("r-").removesuffix("-incr")) in LOCAL_CHANGES
    }
    _, *inputs = body.get_tensor_inputs(
        None, {"gender": 1.0} | {k: values[k] for k in PHENOTYPES}, local, None
    )
    amounts = body._get_phenotype_blendshape_coefficients(*inputs)
    heads = body.template_bone_heads + torch.tensordot(amounts, body.bone_heads_blendshapes, 1)
    vertices = body.template_vertices + torch.tensordot(amounts, body.blendshapes, 1)
    x, y, z = torch.cat([heads[:, [body.bone_labels.index(b) for b in BONES.split()]], vertices], 1).unbind(
        -1
    )
    return torch.stack([x, z, -y], -1).double()


def _joint_of(bone: str) -> int:
    if bone in BONES.split():
        return BONES.split().index(bone)
    if bone == "Root":
        return smpl.PELVIS
    return (smpl.WRISTS if bone.startswith("thumb") else smpl.FINGERS)[bone.endswith("_r")]


def _swellings(mean: Tensor, rest: Tensor, weights: Tensor) -> Tensor:
    """Directions that widen, or deepen, the trunk and legs around one level each.

    They let the survey change a girth smoothly. Anny's own sliders for that leave a bulge when pushed.
    """
    axis = (weights @ rest) * mean.new_tensor([0, 1, 1])
    hip, ankle = rest[smpl.HIPS[0]], rest[smpl.ANKLES[0]]
    down = ((mean[:, 1] - hip[1]) / (ankle[1] - hip[1]))[:, None]
    leg = hip.lerp(ankle, down.clamp(0, 1)) * pad(mean[:, :1].sign(), (0, 2), value=1.0)
    outward = mean - axis.lerp(leg, weights[:, smpl.HIPS + smpl.KNEES].sum(1, keepdim=True) ** 2)
    levels = torch.arange(float(ankle[1]) + SWELLING_M, float(rest[smpl.SHOULDERS[0], 1]), SWELLING_M)
    near = torch.exp(-(((mean[:, 1:2] - levels) / SWELLING_M) ** 2) / 2) * (
        1 - weights[:, smpl.ARMS].sum(1, keepdim=True)
    )
    ways = mean.new_tensor([[1, 0, 1], [0.6, 0, -0.6]])
    return SWELLING_SHARE * torch.einsum("vc,wc,vl->vcwl", outward, ways, near).flatten(2)


def _plain(shape: Tensor, joints: Tensor, weights: Tensor, faces: Tensor) -> Tensor:
    """Smooth the breasts, as on a mannequin, and each shape direction, which would crease a large body."""
    mean = shape[..., 0]
    tips = mean[bust_point(mean, joints[..., 0], weights)] * mean.new_tensor([[1, 1, 1], [-1, 1, 1]])
    breasts = torch.cdist(mean, tips).amin(1) < PLAIN_RADIUS_M
    flesh = weights[:, smpl.EXTREMITIES].sum(1) < 0.1
    shape = _smooth(shape, faces, breasts)
    return torch.cat([shape[..., :1], _smooth(shape[..., 1:], faces, flesh)], -1)


def _smooth(values: Tensor, faces: Tensor, free: Tensor) -> Tensor:
    """Move the values of the free vertices towards the mean of their neighbours', again and again."""
    start, end = faces.flatten().numpy(), faces.roll(1, 1).flatten().numpy()
    end = np.where(free.numpy()[start], end, start)
    average = csr_array((1 / np.bincount(start)[start], (start, end)), shape=(len(values),) * 2)
    smoothed = values.flatten(1).numpy()
    for _ in range(SMOOTHING_PASSES):
        smoothed = average @ smoothed
    return torch.tensor(smoothed).view_as(values)
