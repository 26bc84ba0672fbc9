"""Calibration: the population of bodies that best explains the women of ANSUR II."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from models.body.open_model.basis import Basis, bust_point
from models.body.skeleton import ANKLES, ELBOWS, FINGERS, HEAD, KNEES, NECK, SHOULDERS, TOES, WRISTS
from models.body.tape import Gauge, Tape, callipers

# The survey's column for each of the tape's measures. Its upper arm is flexed, and its waist is the navel.
COLUMNS = {
    "height": "stature",
    "bust": "chestcircumference",
    "navel": "waistcircumference",
    "hips": "buttockcircumference",
    "thigh": "thighcircumference",
    "upper_arm": "bicepscircumferenceflexed",
    "shoulder_width": "biacromialbreadth",
    "inseam": "crotchheight",
    "weight": "weightkg",
}
NOISE, OTHER_NOISE = 0.4, 0.7  # standard deviations in cm or kg: of the measures in COLUMNS, and of the rest
WAIST_SHARE, WAIST_NOISE = 0.915, 1.0  # the survey has no natural waist: it is assumed from the navel
# Callipers press into the flesh, so these columns are too small for their girths, and get PRESS_CM added.
PRESSED, PRESS_CM = ("waistbreadth", "waistdepth", "hipbreadth", "buttockdepth"), 0.9
ROUNDS = 3  # of laying the tape on the mean body, fitting each woman, and learning from the fits
STEPS = 3


def read_survey(path: Path) -> dict[str, Tensor]:
    """Each column of the women's file, in cm and kg. The file has tenths of both."""
    rows = np.genfromtxt(path, delimiter=",", names=True, encoding="latin1", case_sensitive="lower")
    return {name: torch.tensor(rows[name] / 10) for name in rows.dtype.names or ()}


def calibrate(basis: Basis, survey: Mapping[str, Tensor]) -> Basis:
    """Expectation maximisation: the same directions, mixed so that the survey's women are standard normal."""
    for _ in range(ROUNDS):
        fits, covariance = _fit_each(basis, survey)
        basis = remix(basis, fits.mean(0), torch.linalg.cholesky(fits.T.cov() + covariance))
    return basis


def remix(basis: Basis, mean: Tensor, directions: Tensor) -> Basis:
    """The model whose coefficients b stand for `mean` + `directions` @ b of this one's."""
    mix = pad(torch.column_stack([mean, directions]), (0, 0, 1, 0))
    mix[0, 0] = 1
    return replace(basis, shape=basis.shape @ mix, joints=basis.joints @ mix)


def tape_of(basis: Basis) -> Tape:
    return Tape(basis.shape, basis.joints, basis.faces, basis.weights)


def _fit_each(basis: Basis, survey: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
    """Each woman's most likely coefficients, and the mean covariance that her measurements leave."""
    tape = tape_of(basis)
    exact, relative = _more_gauges(basis, tape)
    tape.gauges |= exact | relative
    survey = {**survey, "waist": WAIST_SHARE * survey[COLUMNS["navel"]]}
    survey |= {name: survey[name] + PRESS_CM for name in PRESSED}
    names = ["waist", *COLUMNS, *exact, *relative]
    noise = torch.tensor([WAIST_NOISE, *(NOISE if name in COLUMNS else OTHER_NOISE for name in names[1:])])
    targets = torch.stack([survey[COLUMNS.get(name, name)] for name in names], 1)
    fits = targets.new_zeros(len(targets), basis.shape.shape[-1] - 1)
    for _ in range(STEPS):
        values, gradients = tape(fits, names)
        residuals, gradients = (values - targets) / noise, gradients / noise[:, None]
        residuals[:, -len(relative) :] -= residuals[:, -len(relative) :].mean(0)
        precision = gradients.mT @ gradients + torch.eye(fits.shape[1])
        fits = fits - torch.linalg.solve(precision, fits + (gradients * residuals[..., None]).sum(1))
    return fits, torch.linalg.inv(precision).mean(0)


def _more_gauges(basis: Basis, tape: Tape) -> tuple[dict[str, Gauge], dict[str, Gauge]]:
    """Gauges for more of the survey's columns: those measured exactly, and those up to a constant offset."""
    shape, joints = basis.shape, basis.joints
    mean, rest = shape[..., 0], joints[..., 0]
    left_leg, left_arm = tape.trunk & (mean[:, 0] > 0), ~tape.trunk & (mean[:, 0] > 0)
    knee, ankle, toe, shoulder, elbow, wrist, finger = (
        pair[0] for pair in (KNEES, ANKLES, TOES, SHOULDERS, ELBOWS, WRISTS, FINGERS)
    )
    ear, crown = shape[basis.vertex_ids["lear"]], shape[mean[:, 1].argmax()]
    rings = {name: tape.gauges[name].points for name in ("bust", "waist", "navel", "hips")}

    def above_floor(point: Tensor) -> Gauge:
        return callipers(torch.stack([shape[tape.sole], point]), 1)

    def around(first: int, second: int, share: float, part: Tensor) -> Gauge:
        return tape.girth(rest[first].lerp(rest[second], share), rest[second] - rest[first], part)

    def between(first: int, second: int) -> Gauge:
        along = (rest[second] - rest[first]) / (rest[second] - rest[first]).norm()
        return Gauge(joints[[first, second]], torch.stack([along, -along]))

    def moved_by(*bones: int) -> Tensor:
        return basis.weights[:, bones].sum(1) > 0.5

    exact = {
        "chestdepth": callipers(rings["bust"], 2),
        "waistbreadth": callipers(rings["navel"], 0),
        "waistdepth": callipers(rings["navel"], 2),
        "hipbreadth": callipers(rings["hips"], 0),
        "buttockdepth": callipers(rings["hips"], 2),
        "lowerthighcircumference": around(knee, ankle, -0.07, left_leg),
        "chestheight": above_floor(shape[bust_point(mean, rest, basis.weights)]),
        "calfcircumference": around(knee, ankle, 0.3, left_leg),
        "anklecircumference": around(knee, ankle, 0.87, left_leg),
        "wristcircumference": around(elbow, wrist, 0.95, left_arm),
        "neckcircumference": around(NECK, HEAD, 0.5, moved_by(NECK)),
        "footlength": callipers(shape[moved_by(ankle, toe)], 2),
    }
    relative = {
        "chestbreadth": callipers(rings["bust"], 0),
        "tenthribheight": above_floor(rings["waist"].mean(0)),
        "waistheightomphalion": above_floor(rings["navel"].mean(0)),
        "buttockheight": above_floor(rings["hips"].mean(0)),
        "acromialheight": above_floor(joints[shoulder]),
        "cervicaleheight": above_floor(joints[NECK]),
        "lateralfemoralepicondyleheight": above_floor(joints[knee]),
        "forearmcircumferenceflexed": around(elbow, wrist, 0.2, left_arm),
        "acromionradialelength": between(shoulder, elbow),
        "radialestylionlength": between(elbow, wrist),
        "palmlength": between(wrist, finger),
        "tragiontopofhead": callipers(torch.stack([ear, crown]), 1),
        "headbreadth": callipers(shape[[basis.vertex_ids["lear"], basis.vertex_ids["rear"]]], 0),
    }
    return exact, relative
