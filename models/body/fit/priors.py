"""The priors of the body fit: the accuracy of each landmark, how people stand, and how clothes hang."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.arrays import Floats
from models.body import skeleton as smpl
from models.images import landmarks as blaze


class Landmark(NamedTuple):
    detected: int  # its index among BlazePose's landmarks
    point: int | str  # the joint, or the name of the vertex, that it marks on the body model
    sd: float  # the standard deviation of its error in the picture, in metres
    depth_sd: float = np.inf  # the same in depth; infinite where the detected depth is not used


LANDMARKS = (
    *(
        Landmark(detected[side], points[side], *sds)
        for detected, points, *sds in (
            (blaze.SHOULDERS, smpl.SHOULDERS, 0.025, 0.04),
            (blaze.ELBOWS, smpl.ELBOWS, 0.025, 0.12),
            (blaze.WRISTS, smpl.WRISTS, 0.025, 0.15),
            (blaze.HIPS, smpl.HIPS, 0.04, 0.04),
            (blaze.KNEES, smpl.KNEES, 0.03),
            (blaze.ANKLES, smpl.ANKLES, 0.025),
            (blaze.HEELS, ("LHeel", "RHeel"), 0.04),
            (blaze.TOES, ("LBigToe", "RBigToe"), 0.04),
            (blaze.EYES, ("leye", "reye"), 0.015),
            (blaze.EARS, ("lear", "rear"), 0.025),
        )
        for side in (0, 1)
    ),
    Landmark(blaze.NOSE, "nose", 0.015),
)
LANDMARK_SCALE_M = 0.06  # the Cauchy scale: a landmark further off than this is treated as an outlier

# The parts of the body that each have their own clothing ease, and the joints whose skin they cover.
REGIONS = {
    "head": [smpl.NECK, smpl.HEAD],
    "chest": [smpl.SPINE[2], *smpl.COLLARS],
    "waist": smpl.SPINE[:2],
    "hips": [smpl.PELVIS],
    "thighs": smpl.HIPS,
    "calves": smpl.KNEES,
    "feet": smpl.ANKLES + smpl.TOES,
    "upper arms": smpl.SHOULDERS,
    "forearms": smpl.ELBOWS,
    "hands": smpl.WRISTS + smpl.FINGERS,
}

# The layout of `params`, the vector of one picture's unknowns: rotation vectors, the camera, clothing ease.
POSE = slice(0, 3 * smpl.JOINTS)
CAMERA = slice(POSE.stop, POSE.stop + 4)
EASE = slice(CAMERA.stop, CAMERA.stop + len(REGIONS))


@dataclass(frozen=True)
class Priors:
    """The priors of one kind of picture. Lengths are in metres, and angles in radians."""

    joint_sd: list[tuple[list[int], float | tuple[float, float, float]]]
    """Standard deviations of joint angles about x, y and z, from standing. The pelvis's are to the camera."""
    symmetry: float
    """The correlation between the turns of a left joint and its mirror image."""
    inverse_depth: tuple[float, float]
    """The mean and standard deviation of 1 / (distance to the camera)."""
    ease: dict[str, tuple[float, float, float]]
    """By region: the mean and standard deviation of the gap from skin to outline, and one point's noise.

    Neighbouring points err together, as along one fold, so the noise is set well above that of a pixel.
    """
    shared_ease: list[tuple[list[str], float]]
    """Regions that one garment covers, and the standard deviation of the ease that they share."""
    slack_scale: float
    """The Cauchy scale for an outline outside the clothed body: a larger gap is taken for a fold or a bag."""
    spill_scale: float
    """The Cauchy scale for spill, which is a body that reaches beyond the outline."""
    spill_sd: float
    """The standard deviation of how far bare skin sticks out of the mask."""
    bias_sd: float
    """The systematic error in each shape coefficient, which more pictures do not average away."""

    def gaussian(self) -> tuple[Floats, Floats]:
        """The mean and the precision matrix of `params`."""
        joint_sd = np.full((smpl.JOINTS, 3), 0.02)
        for joints, sd in self.joint_sd:
            joint_sd[joints] = sd
        ease, ease_sd, _ = np.array([self.ease[region] for region in REGIONS]).T
        covariance = np.diag(
            np.concatenate([joint_sd.ravel(), [1, 1, 1, self.inverse_depth[1]], ease_sd]) ** 2
        )
        for left, right in (
            smpl.HIPS,
            smpl.KNEES,
            smpl.ANKLES,
            smpl.COLLARS,
            smpl.SHOULDERS,
            smpl.ELBOWS,
            smpl.WRISTS,
        ):
            shared = np.diag(self.symmetry * joint_sd[left] ** 2 * [1, -1, -1])
            one, other = (slice(3 * joint, 3 * joint + 3) for joint in (left, right))
            covariance[one, other] = covariance[other, one] = shared
        for regions, sd in self.shared_ease:
            covered = sd * np.isin(list(REGIONS), regions)
            covariance[EASE, EASE] += np.outer(covered, covered)
        mean = np.concatenate([np.zeros(CAMERA.stop - 1), self.inverse_depth[:1], ease])
        return mean, np.linalg.inv(covariance)


PHOTO = Priors(
    joint_sd=[
        ([smpl.PELVIS], (0.1, 1.0, 0.2)),
        (smpl.HIPS, (0.25, 0.2, 0.25)),
        (smpl.KNEES, (0.3, 0.05, 0.04)),
        (smpl.SPINE + smpl.COLLARS, 0.07),
        (smpl.ANKLES, 0.35),
        ([smpl.NECK, smpl.HEAD, *smpl.WRISTS], 0.25),
        (smpl.SHOULDERS, 0.5),
        (smpl.ELBOWS, 0.8),
    ],
    symmetry=0.0,
    inverse_depth=(0.25, 0.08),
    ease={
        "head": (0.015, 0.02, 0.104),
        "chest": (0.008, 0.008, 0.031),
        "waist": (0.01, 0.012, 0.031),
        "hips": (0.008, 0.012, 0.031),
        "thighs": (0.006, 0.01, 0.031),
        "calves": (0.003, 0.005, 0.031),
        "feet": (0.008, 0.02, 0.104),
        "upper arms": (0.005, 0.005, 0.031),
        "forearms": (0.004, 0.005, 0.039),
        "hands": (0.005, 0.02, 0.13),
    },
    shared_ease=[
        (["chest", "waist", "hips", "upper arms", "forearms"], 0.012),
        (["waist", "hips", "thighs"], 0.012),
    ],
    slack_scale=0.012,
    spill_scale=0.03,
    spill_sd=0.03,
    bias_sd=0.4,
)

# A silhouette is taken to be posed for measuring: upright, limbs straight, in close-fitting clothes.
SILHOUETTE = Priors(
    joint_sd=[
        ([smpl.PELVIS], (0.15, 0.06, 0.05)),
        (smpl.HIPS, (0.08, 0.2, 0.25)),
        (smpl.KNEES, (0.06, 0.03, 0.04)),
        (smpl.SPINE, 0.07),
        (smpl.COLLARS, 0.08),
        (smpl.ANKLES, 0.25),
        ([smpl.NECK, smpl.HEAD], 0.12),
        (smpl.SHOULDERS, (0.2, 0.2, 0.5)),
        (smpl.ELBOWS + smpl.WRISTS, 0.25),
    ],
    symmetry=0.9,
    inverse_depth=(0.45, 0.15),
    ease={
        "head": (0.012, 0.008, 0.025),
        "chest": (0.002, 0.003, 0.014),
        "waist": (0.002, 0.003, 0.014),
        "hips": (0.002, 0.003, 0.011),
        "thighs": (0.002, 0.005, 0.015),
        "calves": (0.002, 0.008, 0.025),
        "feet": (0.002, 0.008, 0.049),
        "upper arms": (0.002, 0.004, 0.017),
        "forearms": (0.002, 0.004, 0.021),
        "hands": (0.002, 0.015, 0.07),
    },
    shared_ease=[(list(REGIONS), 0.001)],
    slack_scale=0.015,
    spill_scale=0.015,
    spill_sd=0.02,
    bias_sd=0.25,
)
