"""Fitting one body to all of a person's pictures and the measurements that she stated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from models.arrays import Bools, Floats
from models.body.fit.meshes import Mesh
from models.body.fit.priors import PHOTO, SILHOUETTE
from models.body.fit.rig import rig_of
from models.body.fit.solver import Fit, Starts, Step
from models.body.fit.view import views_of
from models.body.measure import Shapes, describe, measure, shape_prior, stated_array
from models.body.model import BodyModel
from models.body.tape import MEASURES
from models.images.landmarks import Pose

JOINT_FIT_STEPS = [Step(True, 2), *[Step(True)] * 7]
PAPER_SD = 0.9  # in each coefficient: the paper's route takes clothes for body, and estimates no error
# Pictures contradict her when they show girths below or above these shares of what she states, on average.
# Clothes can only add, so a photo has more room above.
AGREEMENT = {False: (0.82, 1.25), True: (0.88, 1.14)}  # by whether they are all silhouettes
# The relative change in girth that goes with a unit relative change in each measurement.
AS_GIRTH = {"bust": 1.0, "waist": 0.75, "navel": 0.75, "hips": 1.0, "weight": 0.55}


@dataclass(frozen=True)
class Person:
    pictures: Sequence[tuple[Pose, Mesh]]
    """At least one, each with a mesh that is `ok`."""
    stated: Mapping[str, float | None]


def fit_people(
    model: BodyModel, people: Sequence[Person], method: str = "joint"
) -> tuple[Shapes, list[bool | None]]:
    """Each person's body, and whether her pictures contradict her stated girths (None if she gave none)."""
    stated = stated_array({name: np.array([p.stated.get(name) for p in people], float) for name in MEASURES})
    medians = np.array([np.median([mesh.betas for _, mesh in person.pictures], axis=0) for person in people])
    silhouettes = np.array([[pose.is_silhouette for pose, _ in p.pictures].count(False) == 0 for p in people])
    if method == "paper":
        stated_height = np.where(np.array(MEASURES) == "height", stated, np.nan)
        betas = model.tensor(medians)
        precision = shape_prior(model, betas, model.tensor(stated_height))[0]
        precision.diagonal(0, 1, 2).add_(PAPER_SD**-2)
    else:
        owners = [number for number, person in enumerate(people) for _ in person.pictures]
        starts = _resume(model, [picture for person in people for picture in person.pictures])
        fit = Fit(rig_of(model), starts, owners, stated, medians).run(JOINT_FIT_STEPS)
        bias = model.tensor(np.where(silhouettes, SILHOUETTE.bias_sd, PHOTO.bias_sd))
        betas, pictured = fit.betas, _with_bias(fit.shape_precision, bias)
        precision = shape_prior(model, betas, fit.stated, pictured=True)[0] + pictured
    return describe(model, betas, precision), _contradicts(measure(model, medians), stated, silhouettes)


def _resume(model: BodyModel, pictures: Sequence[tuple[Pose, Mesh]]) -> Starts:
    """Start each picture where its own fit ended."""
    poses, meshes = zip(*pictures, strict=True)
    fields = ("pose", "camera", "ease", "mirrored")
    pose, camera, ease, mirrored = (model.tensor([getattr(m, field) for m in meshes]) for field in fields)
    views = views_of(poses, model.device).mirrored(mirrored.bool())
    return Starts(views, pose, views.cameras_in_frame(camera), ease)


def _with_bias(precision: Tensor, sd: Tensor) -> Tensor:
    """Add a systematic error to a precision P: (P^-1 + sd^2 I)^-1, without inverting a singular P."""
    identity = torch.eye(precision.shape[1]).to(sd)
    return torch.linalg.solve(identity + sd[:, None, None] ** 2 * precision, precision)


def _contradicts(shown: Mapping[str, Floats], stated: Floats, silhouettes: Bools) -> list[bool | None]:
    ratios = [
        np.log(shown[name].clip(1) / stated[:, MEASURES.index(name)]) * k for name, k in AS_GIRTH.items()
    ]
    share = np.exp(np.ma.masked_invalid(ratios).mean(0))
    low, high = np.array([AGREEMENT[bool(each)] for each in silhouettes]).T
    return ((share < low) | (share > high)).tolist()
