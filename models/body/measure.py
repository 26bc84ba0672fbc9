"""From shape coefficients to measurements, and back."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from models.arrays import Floats
from models.body.model import BodyModel
from models.body.model_file import BETAS
from models.body.tape import MEASURES
from models.body.women import GIRTHS, draw_women

BLOCK = 512  # bodies at a time, so that memory stays flat
STEPS = 4  # of Gauss-Newton: measurements are nearly linear in the coefficients, so these are enough
# The standard deviation of a stated measurement, in cm or kg. Weight's is larger, since density varies.
STATED_SD = dict.fromkeys(MEASURES, 0.1) | {"weight": 1.0}
# The least uncertainty of any estimate, in cm or kg: taping errs, and ten coefficients miss some detail.
FLOOR_SD = dict.fromkeys(MEASURES, 1.0) | {"height": 0.5, "weight": 0.5}
WEIGHT_SCALE_KG = 3.0  # a stated weight further off is an outlier: it may be misremembered, or in pounds


@dataclass(frozen=True)
class Shapes:
    """Estimated bodies. Measurements and their standard deviations are (bodies,) arrays, in cm and kg."""

    betas: Floats
    measurements: dict[str, Floats]
    uncertainty: dict[str, Floats]


def measure(model: BodyModel, betas: ArrayLike) -> dict[str, Floats]:
    blocks = model.tensor(betas).reshape(-1, BETAS).split(BLOCK)
    return _by_name(torch.cat([model.tape(block)[0] for block in blocks]))


def shape_from_measurements(
    model: BodyModel,
    stated: Mapping[str, ArrayLike],
    near: Floats | None = None,
    girth_covariance: Floats | None = None,
) -> Shapes:
    """The bodies that have these measurements: any of `MEASURES`, with NaN where unknown.

    near: (bodies, betas), the coefficients to stay nearest to; the average body's by default.
    girth_covariance: (bodies, 3, 3) in cm^2, if the stated bust, waist and hips are only estimates.
    """
    wanted = stated_array(stated)
    near = np.zeros((len(wanted), BETAS)) if near is None else near
    covariance = np.zeros((len(wanted), 3, 3)) if girth_covariance is None else girth_covariance
    parts = []
    for block, start, unsure in zip(
        *(model.tensor(x).split(BLOCK) for x in (wanted, near, covariance)), strict=True
    ):
        betas = start
        for _ in range(STEPS):
            precision, gradient = shape_prior(model, betas, block)
            betas = betas - torch.linalg.solve(precision, gradient - start)
        parts.append(describe(model, betas, precision, unsure))
    return Shapes(
        np.concatenate([part.betas for part in parts]),
        {name: np.concatenate([part.measurements[name] for part in parts]) for name in MEASURES},
        {name: np.concatenate([part.uncertainty[name] for part in parts]) for name in MEASURES},
    )


def draw_population(model: BodyModel, count: int, seed: int) -> Floats:
    """Coefficients (count, betas) of random adult women.

    Height, weight and girths are drawn from the public's distribution, and the rest from the body model's.
    """
    random = np.random.default_rng(seed)
    return shape_from_measurements(
        model, draw_women(count, random), random.standard_normal((count, BETAS))
    ).betas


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


def describe(
    model: BodyModel, betas: Tensor, precision: Tensor, girth_covariance: Tensor | None = None
) -> Shapes:
    """Measure bodies, and propagate the `precision` (bodies, betas, betas) of their coefficients.

    girth_covariance: (bodies, 3, 3) in cm^2, of estimated girths that `precision` takes as stated.
    """
    values, gradients = model.tape(betas)
    covariance = gradients @ torch.linalg.solve(precision, gradients.mT)
    variances = covariance.diagonal(0, 1, 2)
    if girth_covariance is not None:
        # How far each measurement moves when a stated girth moves by 1 cm.
        gain = covariance[..., [MEASURES.index(name) for name in GIRTHS]] / STATED_SD["bust"] ** 2
        variances = variances + (gain @ girth_covariance * gain).sum(-1)
    sd = (variances + model.tensor(list(FLOOR_SD.values())) ** 2).sqrt()
    return Shapes(betas.cpu().numpy(), _by_name(values), _by_name(sd))


def _by_name(columns: Tensor) -> dict[str, Floats]:
    return dict(zip(MEASURES, columns.T.cpu().numpy(), strict=True))
