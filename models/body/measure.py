"""From shape coefficients to measurements, and back."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from models.body.model import BodyModel, Floats
from models.body.model_file import BETAS
from models.body.tape import MEASURES

BLOCK = 512  # bodies at a time, so that memory stays flat
STEPS = 4  # of Gauss-Newton: measurements are nearly linear in the coefficients, so these are enough
# The standard deviation of a stated measurement, in cm or kg. Weight's is larger, since density varies.
STATED_SD = dict.fromkeys(MEASURES, 0.1) | {"weight": 1.0}
# The least uncertainty of any estimate, in cm or kg: taping errs, and ten coefficients miss some detail.
FLOOR_SD = dict.fromkeys(MEASURES, 1.0) | {"height": 0.5, "weight": 0.5}
WEIGHT_SCALE_KG = 3.0  # a stated weight further off is an outlier: it may be misremembered, or in pounds
SKEW = 0.25  # leaves hardly a draw with a body mass index under 15


@dataclass(frozen=True)
class Shapes:
    """Estimated bodies. Measurements and their standard deviations are (bodies,) arrays, in cm and kg."""

    betas: Floats
    measurements: dict[str, Floats]
    uncertainty: dict[str, Floats]


def measure(model: BodyModel, betas: ArrayLike) -> dict[str, Floats]:
    blocks = model.tensor(betas).reshape(-1, BETAS).split(BLOCK)
    return _by_name(torch.cat([model.tape(block)[0] for block in blocks]))


def shape_from_measurements(model: BodyModel, stated: Mapping[str, ArrayLike]) -> Shapes:
    """The most likely bodies that have these measurements: any of `MEASURES`, with NaN where unknown."""
    parts = []
    for block in model.tensor(stated_array(stated)).split(BLOCK):
        betas = block.new_zeros(len(block), BETAS)
        for _ in range(STEPS):
            precision, gradient = shape_prior(model, betas, block)
            betas = betas - torch.linalg.solve(precision, gradient)
        parts.append(describe(model, betas, precision))
    return Shapes(
        np.concatenate([part.betas for part in parts]),
        {name: np.concatenate([part.measurements[name] for part in parts]) for name in MEASURES},
        {name: np.concatenate([part.uncertainty[name] for part in parts]) for name in MEASURES},
    )


def draw_population(model: BodyModel, count: int, seed: int) -> Floats:
    """Coefficients (count, betas) of random adult women.

    They are standard normal, but for a skew in build: bodies reach further above the mean than below it.
    """
    betas = np.random.default_rng(seed).standard_normal((count, BETAS))
    values, gradients = (part[0].cpu().numpy() for part in model.tape(model.tensor(np.zeros((1, BETAS)))))
    relative = dict(zip(MEASURES, gradients / values[:, None], strict=True))
    bmi_direction = relative["weight"] - 2 * relative["height"]  # the gradient of log BMI
    bmi_direction /= np.linalg.norm(bmi_direction)
    build = betas @ bmi_direction
    skewed = (np.exp(SKEW * build) - np.exp(SKEW**2 / 2)) / SKEW
    return betas + np.outer(skewed - build, bmi_direction)


def stated_array(stated: Mapping[str, ArrayLike]) -> Floats:
    """(bodies, measures), with NaN for whatever is not given."""
    values = np.broadcast_arrays(*(np.atleast_1d(np.asarray(v, float)) for v in stated.values()))
    array = np.full((len(values[0]), len(MEASURES)), np.nan)
    array[:, [MEASURES.index(name) for name in stated]] = np.stack(values, 1)
    return array


def shape_prior(
    model: BodyModel, betas: Tensor, stated: Tensor, pictured: bool = False
) -> tuple[Tensor, Tensor]:
    """Hessian and gradient of (|betas|^2 + |(measured - stated) / sd|^2) / 2, over what is stated.

    For a `pictured` body, a stated weight counts for less the further it is from the pictured weight.
    """
    used = [0, *(1 + stated[:, 1:].isfinite().any(0).nonzero()[:, 0]).tolist()]
    names, stated = [MEASURES[column] for column in used], stated[:, used]
    sd = model.tensor([STATED_SD[name] for name in names])
    values, gradients = model.tape(betas, names)
    if pictured and names[-1] == "weight":
        sd = sd.repeat(len(betas), 1)
        sd[:, -1] *= (1 + ((values - stated)[:, -1].nan_to_num() / WEIGHT_SCALE_KG) ** 2).sqrt()
    rows = gradients * (stated.isfinite() / sd)[..., None]
    residuals = ((values - stated) / sd).nan_to_num()
    return rows.mT @ rows + torch.eye(BETAS).to(betas), betas + (rows * residuals[..., None]).sum(1)


def describe(model: BodyModel, betas: Tensor, precision: Tensor) -> Shapes:
    """Measure bodies, and propagate the `precision` (bodies, betas, betas) of their coefficients."""
    values, gradients = model.tape(betas)
    variances = (gradients * torch.linalg.solve(precision, gradients.mT).mT).sum(-1)
    sd = (variances + model.tensor(list(FLOOR_SD.values())) ** 2).sqrt()
    return Shapes(betas.cpu().numpy(), _by_name(values), _by_name(sd))


def _by_name(columns: Tensor) -> dict[str, Floats]:
    return dict(zip(MEASURES, columns.T.cpu().numpy(), strict=True))
