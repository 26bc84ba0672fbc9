"""Correcting one shop's size ranges from the sizes that people took.

Two fits alternate, with Gaussian priors: the shop's scale, and the shifts of its brands, styles and people.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from models.arrays import Floats
from models.sizing.likelihood import Rows, Taken, log_chance, margins_of, minimise
from models.sizing.scale import KNOTS, SHOP_SD_CM, Scale
from models.sizing.standards import girth_positions, standard_girths

BRAND_SD_CM, STYLE_SD_CM, FEATURE_SD_CM = 2.0, 1.0, 1.0
"""Prior standard deviations of the shift of a brand, of a style, and for a word such as stretch."""
VERDICT_CM, VERDICT_SD_CM = 4.0, 2.0
"""The prior for how small a garment runs if every review calls it small: about one size."""
ROUNDING_VARIANCE = 2.0
"""In cm^2: what is lost by knowing her size, and not where she lies within it."""
PEOPLE_TO_HALVE, NEAR = 12, 3.0
"""An edge's variance halves once this many people lie within about `NEAR` positions of it."""
RESHAPING_SD_CM = 6.0
"""A scale that is free to change its shape follows the habits of those few people, and errs by this more."""


@dataclass(frozen=True)
class Corrections:
    edges: Floats
    """(rows, 2, 4): the lower and upper edges of bust, waist, hips and build, in cm."""
    weights: Floats
    """(rows, 4): the weights of bust, waist, hips and height in the build."""
    shift: Floats
    """(rows,): the part of the correction that is the brand's and the style's. Below 0, it runs small."""
    shift_sd: Floats
    noise: Floats
    """(rows,): the standard deviation, in cm, of the size that one person needs from garment to garment."""
    personal: Floats
    """(rows,): the standard deviation between women with equal measurements."""
    doubt: float
    """The share of the variance of her estimated girths that shows in her size."""
    person_shift: Floats
    """(people,): how much larger than her girths each person dresses, in cm."""
    person_variance_left: Floats
    """(people,): the share of the variance of that shift which her own history leaves."""


def fit_corrections(rows: Rows, taken: Taken, firmness: float = 1) -> Corrections:
    """`firmness` divides the priors' standard deviations, for ranges that are well known beforehand."""
    scale = Scale(rows, taken, firmness)
    scale.fit(np.zeros(len(rows.style)))
    edges, weights, known, doubt = _arrays(*scale.ranges(), *scale.variances(taken.body[:, :3]))
    room, variance = margins_of(edges, weights, rows, taken), known + doubt * taken.variance
    within, usual_variance = _share_within_people(room, variance, taken), np.median(taken.variance)
    noise = np.sqrt(within * (known + doubt * usual_variance))
    shift, shift_sd, person_shift, left = _fit_shifts(rows, taken, room, variance, noise, firmness)

    scale.fit(shift)
    middle = rows.position.mean(1)
    edges, weights, known, doubt = _arrays(*scale.ranges(), *scale.variances(standard_girths(middle)))
    scarcity = PEOPLE_TO_HALVE**2 / (PEOPLE_TO_HALVE**2 + _people_near(middle, taken) ** 2)
    known += scarcity * (SHOP_SD_CM**2 + (scale.freedom * RESHAPING_SD_CM) ** 2) / firmness**2
    noise_variance = np.minimum(within * (known + doubt * usual_variance), known)
    noise, personal = np.sqrt(noise_variance), np.sqrt(known - noise_variance)
    edges[..., :3] = np.minimum(edges[..., :3], scale.limits())
    edges += shift[:, None, None]
    return Corrections(edges, weights, shift, shift_sd, noise, personal, float(doubt), person_shift, left)


def _arrays(*tensors: Tensor) -> list[Floats]:
    return [tensor.numpy(force=True) for tensor in tensors]


def _people_near(positions: Floats, taken: Taken) -> Floats:
    """How many measured people lie near each position, counted with a Gaussian kernel."""
    used = np.flatnonzero(taken.is_measured & taken.is_fit)
    first = used[np.unique(taken.person[used], return_index=True)[1]]
    people = girth_positions(taken.body[first, :3]).mean(1)
    return np.interp(positions, KNOTS, np.exp(-(((KNOTS[:, None] - people) / NEAR) ** 2) / 2).sum(1))


def _share_within_people(room: Floats, variance: Floats, taken: Taken) -> float:
    """The share of `variance` that is not explained by the covariance between one person's errors."""
    used = taken.is_fit & taken.is_measured & (taken.edge >= 0).all(1)
    error, person = room[used].mean(1).clip(-15, 15), taken.person[used]
    counts, sums, squares = (np.bincount(person, values) for values in (None, error, error**2))
    repeat = counts > 1
    shared = ((sums**2 - squares)[repeat] / (counts * (counts - 1))[repeat]).sum()
    total = (np.bincount(person, variance[used])[repeat] / counts[repeat]).sum()
    # The prior is a half, and counts as five people with a variance of 8 cm^2.
    return float(np.clip((total - shared + 20) / (total + 40), 0.2, 0.9))


def _fit_shifts(
    rows: Rows, taken: Taken, room: Floats, variance: Floats, noise: Floats, firmness: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each size's shift and its standard deviation, then each person's and the share of her variance left.

    room: (taken, 2), her margins on the shop's scale. variance: (taken,), of her size before her own shift is
    known. noise: (taken,), its standard deviation afterwards.
    """
    person_variance = np.ones(taken.person.max() + 1)
    person_variance[taken.person] = np.maximum(variance - noise**2, 1)
    covariates = np.column_stack([rows.features, -rows.runs_small])
    # A shop's only brand is the shop, whose shift is in the scale already.
    brand_sd = BRAND_SD_CM if rows.brand.max() else 1e-3
    prior = {
        "brand": (brand_sd / firmness) ** 2,
        "style": (STYLE_SD_CM / firmness) ** 2,
        "person": person_variance,
        "slope": (np.r_[np.full(rows.features.shape[1], FEATURE_SD_CM), VERDICT_SD_CM] / firmness) ** 2,
    }
    counts = {
        "brand": np.bincount(rows.brand[taken.row], minlength=rows.brand.max() + 1),
        "style": np.bincount(rows.style[taken.row], minlength=rows.style.max() + 1),
        "person": np.bincount(taken.person),
        "slope": (covariates[taken.row] ** 2).sum(0),
    }
    # Each unknown is held in units of its approximate posterior deviation, so that L-BFGS converges quickly.
    information = 1 / (noise.mean() ** 2 + ROUNDING_VARIANCE)
    unit = {name: torch.tensor((1 / prior[name] + information * counts[name]) ** -0.5) for name in prior}
    unknowns = {name: torch.zeros_like(value) for name, value in unit.items()}
    brand, style, row, person = map(torch.tensor, (rows.brand, rows.style, taken.row, taken.person))
    margins, is_bounded, sd, design = map(torch.tensor, (room, taken.edge >= 0, noise, covariates))

    is_fit = torch.tensor(taken.is_fit)

    def value(name: str) -> Tensor:
        return unknowns[name] * unit[name]

    def shifts() -> tuple[Tensor, Tensor]:
        """Each size's shift apart from its reviews, and theirs. Being called small never makes it larger."""
        by_reviews = design[:, -1] * (VERDICT_CM / firmness + value("slope")[-1]).clamp(min=0)
        return value("brand")[brand] + value("style")[style] + design[:, :-1] @ value("slope")[
            :-1
        ], by_reviews

    def loss() -> Tensor:
        # She who calls a garment small did not allow for all of that, so her size cannot cancel her verdict.
        by_sizes, by_reviews = shifts()
        moved = margins + (by_sizes[row] + by_reviews[row] * is_fit - value("person")[person])[:, None]
        penalty = sum((value(name) ** 2 / torch.as_tensor(prior[name])).sum() for name in unknowns) / 2
        return penalty - log_chance(moved, is_bounded, sd).sum()

    minimise(loss, unknowns.values())
    shift, shift_sd, person_shift = _arrays(
        torch.add(*shifts()), unit["brand"][brand].hypot(unit["style"][style]), value("person")
    )
    fits = np.bincount(taken.person, ~taken.is_misfit)
    return shift, shift_sd, person_shift, 1 / (1 + information * fits * person_variance)
