"""The fit against batched smplx and autograd, and the cost of each step from a file to its coefficients.

Both fits minimise the same loss from the same start, on one batch and one core, and times are CPU time. Error
is the mean distance of bust, waist and hips from those of the fit when it is run to convergence. Adam's
learning rate is the best of three, and it is stopped as soon as its error is as low as the fit's.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import cv2
import numpy as np
import torch
from smplx.lbs import lbs
from threadpoolctl import threadpool_limits
from torch import Tensor

from assets.bodies.meshes import mesh_work
from assets.bodies.poses import pose_work
from benchmarks.harness import data_folder, print_rows
from models.arrays import Floats
from models.body.fit.meshes import PHOTO_STEPS, Picture, fit_meshes, new_fit
from models.body.fit.rig import Rig, rig_of
from models.body.fit.solver import Fit, Step
from models.body.measure import measure
from models.body.model import load_model
from models.body.settings import BodySettings
from models.body.women import GIRTHS
from models.images.decode import decode
from models.images.landmarks import POSE_SIDE, Pose
from models.images.pose import PoseFinder, pose_finder

T = TypeVar("T")

BATCH, HEIGHT_CM = 16, 170.0
CONVERGED_STEPS = 60
LEARNING_RATES, MOST_ADAM_STEPS = (0.03, 0.1, 0.3), 300


def cpu_timed(action: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    result = action()
    return result, time.process_time() - started


def girths(betas: Tensor | Floats) -> Floats:
    measured = measure(load_model(), betas)
    return np.column_stack([measured[name] for name in GIRTHS])


def adam_steps(fit: Fit, learning_rate: float) -> Iterator[Tensor]:
    """The shapes after each step. Normals only choose which points are compared, and carry no gradient."""
    rig, smpl = fit.rig, fit.rig.model.smpl
    model = smpl.v_template, smpl.shapedirs, smpl.posedirs, smpl.J_regressor, smpl.parents, smpl.lbs_weights
    # The unknowns are in units of the prior's spread, without which Adam would be slower still.
    spread = (fit.objective.prior_precision.diagonal(0, 1, 2) ** -0.5).clamp(max=0.3)
    moves, betas = torch.zeros_like(fit.params, requires_grad=True), fit.betas.float().requires_grad_()
    optimizer = torch.optim.Adam([moves, betas], learning_rate)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, MOST_ADAM_STEPS)
    for _ in range(MOST_ADAM_STEPS):
        optimizer.zero_grad()
        params = fit.params + spread * moves
        rotations = fit.objective.rotations(params)
        vertices, joints = lbs(betas, rotations, *model, pose2rot=False)
        positions = (torch.cat([joints, vertices], 1)[:, rig.kept] - joints[:, :1]).mT
        with torch.no_grad():
            normals = rig.points.posed(rig.bones(rotations, betas))[1]
        (fit.objective.loss(params, positions, normals).sum() + betas.square().sum()).backward()
        optimizer.step()
        schedule.step()
        yield betas.detach().clone()


def compare_fits(poses: Sequence[Pose]) -> None:
    pictures, rig = [Picture(pose) for pose in poses], rig_of(load_model())
    converged = girths(new_fit(rig, pictures)[0].run([*PHOTO_STEPS, *[Step(True)] * CONVERGED_STEPS]).betas)
    fit, ours = cpu_timed(partial(new_fit(rig, pictures)[0].run, PHOTO_STEPS))
    target = np.abs(girths(fit.betas) - converged).mean()
    rows = [["Gauss-Newton", len(PHOTO_STEPS), f"{target:.2f}", f"{1000 * ours / len(poses):.1f}", ""]]
    for rate in LEARNING_RATES:
        steps, seconds, history = (
            adam_steps(new_fit(Rig(rig.model, torch.float32), pictures)[0], rate),
            0.0,
            [],
        )
        for step in range(1, MOST_ADAM_STEPS + 1):
            betas, spent = cpu_timed(partial(next, steps))
            seconds += spent
            history.append((np.abs(girths(betas) - converged).mean(), step, seconds))
            if history[-1][0] <= target:
                break
        error, step, seconds = min(history)
        rows.append(
            [
                f"Adam at {rate}",
                step,
                f"{error:.2f}",
                f"{1000 * seconds / len(poses):.0f}",
                f"{seconds / ours:.0f}",
            ]
        )
    print_rows(["Fit", "Steps", "Error, cm", "ms a photo", "Slowdown"], rows)


def compare_routes(photos: Sequence[bytes]) -> None:
    """The route that a GPU takes, run on this CPU, against the CPU's own."""
    pixels, found = [decode(photo, POSE_SIDE).pixels for photo in photos], []
    for in_torch in (False, True):
        poses = PoseFinder(None, torch.device("cpu"), in_torch)(pixels)
        meshes = fit_meshes(load_model(), [Picture(pose, height=HEIGHT_CM) for pose in poses])
        found.append(girths(np.array([mesh.betas for mesh in meshes if mesh])))
    moved = np.abs(found[0] - found[1])
    print(
        f"The GPU's route moves a girth by {moved.mean():.2f} cm on average, and {moved.max():.2f} at most.\n"
    )


def time_steps(photos: Sequence[bytes]) -> None:
    posing, fitting = pose_work(None, "cpu"), mesh_work(BodySettings(), "cpu")
    steps = {
        "Decoding (workers)": posing.decode,
        "Networks, crops and masks (device)": posing.compute,
        "Storing and reading the mask (workers)": lambda rows: fitting.decode(posing.encode(rows)),
        "Outline and fit (device)": lambda rows: fitting.compute(
            [row | {"view": None, "height_cm": HEIGHT_CM} for row in rows]
        ),
    }
    seconds = dict.fromkeys(steps, 0.0)
    for at in range(0, len(photos), BATCH):
        rows = [{"photo": photo, "kind": "photo"} for photo in photos[at : at + BATCH]]
        for name, step in steps.items():
            rows, spent = cpu_timed(partial(step, rows))
            seconds[name] += spent
    seconds["File to coefficients"] = sum(seconds.values())
    print_rows(
        ["Step", "ms a photo"], ([name, f"{1000 * s / len(photos):.1f}"] for name, s in seconds.items())
    )


def main() -> None:
    photos = [path.read_bytes() for path in sorted((data_folder() / "street-photos" / "photos").iterdir())]
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    with threadpool_limits(1):
        compare_fits(
            pose_finder(None, "cpu")([decode(p, POSE_SIDE).pixels for p in photos[1 : 2 * BATCH : 2]])
        )
        compare_routes(photos[: 2 * BATCH])
        time_steps(photos[:128])


if __name__ == "__main__":
    main()
