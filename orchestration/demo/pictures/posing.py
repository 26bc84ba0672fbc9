"""Bodies with a person's measurements, standing as catalogue models do."""

from collections.abc import Sequence
from random import Random

import numpy as np

from models.arrays import Floats
from models.body.measure import shape_from_measurements
from models.body.model import load_model
from models.body.skeleton import ANKLES, ELBOWS, HEAD, HIPS, KNEES, PELVIS, SHOULDERS, SPINE, WRISTS
from orchestration.demo.pictures.figure import Figure

_FORM = (168, 90, 72, 97)  # the dress form's height, bust, waist and hips, in cm
_PITCH, _YAW, _ROLL = range(3)


def shapes(measurements: Sequence[tuple[int, int, int, int]]) -> Floats:
    """Shape coefficients (people, betas), from each person's height, bust, waist and hips in cm."""
    stated = dict(zip(("height", "bust", "waist", "hips"), np.transpose(measurements), strict=True))
    return shape_from_measurements(load_model(), stated).betas


def dress_form() -> Figure:
    vertices, joints = load_model().posed(shapes([_FORM]))
    return Figure.scaled(vertices[0], joints[0])


def posed(betas: Floats, randoms: Sequence[Random]) -> list[Figure]:
    """One body in several poses, one for each random generator."""
    poses = np.stack([load_model().standing + _random_pose(random) for random in randoms])
    vertices, joints = load_model().posed(np.tile(betas, (len(poses), 1)), poses)
    return list(map(Figure.scaled, vertices, joints))


def _random_pose(random: Random) -> Floats:
    """Small joint rotations (joints, 3) in radians, which put her weight on one leg and her arms out."""
    turns = np.zeros_like(load_model().standing)
    lean = random.uniform(-0.045, 0.045)
    turns[PELVIS, _ROLL], turns[SPINE[0], _ROLL] = lean, -1.4 * lean
    turns[HEAD] = 0, random.uniform(-0.12, 0.12), random.uniform(-0.06, 0.06)
    for side, outward in enumerate((1, -1)):
        free = outward * lean < 0
        turns[HIPS[side], _ROLL] = outward * random.uniform(-0.05, -0.01) - lean
        turns[[HIPS[side], KNEES[side], ANKLES[side]], _PITCH] = free * abs(lean) * np.array([-3, 5, -1])
        turns[SHOULDERS[side], _ROLL] = outward * random.uniform(-0.05, 0.1)
        turns[ELBOWS[side], _ROLL] = outward * random.uniform(-0.08, 0.08)
        turns[WRISTS[side], _ROLL] = -0.15 * outward
    return turns
