"""The fit against per-photo L-BFGS through the full smplx forward, and a photo against the pose network.

Each side has one core. L-BFGS minimises the same loss from the same start, and stops as soon as it is within
2% of what the fit reached. If it never gets there its time counts as it is, which understates the ratio.
"""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import chain

import numpy as np
import torch
from joblib import cpu_count
from smplx.lbs import lbs
from threadpoolctl import threadpool_limits
from torch import Tensor

from assets.runtime.workers import Batch, BatchFunction, ComputeSettings, Workers
from benchmarks.harness import data_folder, print_rows, timed
from models.body.fit.meshes import PHOTO_STEPS, Picture, fit_meshes, new_fit
from models.body.fit.rig import Rig, rig_of
from models.body.fit.solver import Fit
from models.body.fit.starts import Hypothesis, hypotheses
from models.body.fit.view import view_of
from models.body.model import load_model
from models.images.decode import decode
from models.images.landmarks import POSE_SIDE
from models.images.pose import DETECTOR_SIDE, LANDMARKER_SIDE, detect, networks

COMPARED, BATCH = 16, 16
SAME_LOSS = 1.02
MOST_EVALUATIONS = 300


def losses(fit: Fit) -> Tensor:
    return fit.objective.loss(fit.params, *fit.rig.points.posed(fit.bones())) + fit.betas.square().sum(1)


def lbfgs(rig: Rig, guess: Hypothesis, target: float) -> float:
    """The lowest loss that it saw. Normals only choose which points are compared, and carry no gradient."""
    fit, smpl = new_fit(rig, [guess], [None]), rig.model.smpl
    # In units of the prior's spread, without which L-BFGS would be slower still.
    spread = (fit.objective.prior_precision.diagonal(0, 1, 2) ** -0.5).clamp(max=0.3)
    moves, betas = torch.zeros_like(fit.params, requires_grad=True), fit.betas.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([moves, betas], max_iter=MOST_EVALUATIONS, line_search_fn="strong_wolfe")
    seen: list[float] = []

    def evaluate() -> Tensor:
        optimizer.zero_grad()
        params = fit.params + spread * moves
        rotations = fit.objective.rotations(params)
        model = (
            smpl.v_template,
            smpl.shapedirs,
            smpl.posedirs,
            smpl.J_regressor,
            smpl.parents,
            smpl.lbs_weights,
        )
        vertices, joints = lbs(betas.float(), rotations.float(), *model, pose2rot=False)
        positions = (torch.cat([joints, vertices], 1)[:, rig.kept] - joints[:, :1]).mT.double()
        with torch.no_grad():
            normals = rig.points.posed(rig.bones(rotations, betas))[1]
        loss = fit.objective.loss(params, positions, normals).sum() + betas.square().sum()
        seen.append(loss.item())
        if seen[-1] <= SAME_LOSS * target or len(seen) >= MOST_EVALUATIONS:
            raise StopIteration
        loss.backward()
        return loss

    with suppress(StopIteration):
        # A line search stalls where the outline's matches change, so it is restarted while that helps.
        best = np.inf
        while not seen or min(seen) < best:
            best = min(seen, default=np.inf)
            optimizer.state.clear()
            optimizer.step(evaluate)
    return min(seen)


def compare_fits(photos: Sequence[bytes]) -> None:
    rig = rig_of(load_model())
    tried = [hypotheses(rig, view_of(detect(decode(photo, POSE_SIDE).pixels)), None)[0] for photo in photos]
    new_fit(rig, tried, [None] * len(tried)).run(PHOTO_STEPS)
    fit, ours = timed(lambda: new_fit(rig, tried, [None] * len(tried)).run(PHOTO_STEPS))
    targets = losses(fit).numpy()
    reached, theirs = timed(
        lambda: np.array([lbfgs(rig, *pair) for pair in zip(tried, targets, strict=True)])
    )
    print_rows(
        ["Fit", "ms a photo", "Mean loss", "Reached the fit's loss"],
        [
            ["Batched Gauss-Newton", f"{1000 * ours / len(tried):.1f}", f"{targets.mean():.1f}", ""],
            [
                "L-BFGS through smplx",
                f"{1000 * theirs / len(tried):.0f}",
                f"{reached.mean():.1f}",
                f"{(reached <= SAME_LOSS * targets).sum()} of {len(tried)}",
            ],
        ],
    )
    print(f"The fit is {theirs / ours:.0f} times as fast.\n")


def to_poses(rows: Batch) -> Batch:
    return [{"pose": detect(decode(row["photo"], POSE_SIDE).pixels)} for row in rows]


def to_coefficients(rows: Batch) -> Batch:
    meshes = fit_meshes(load_model(), [Picture(row["pose"]) for row in to_poses(rows)])
    return [{"betas": mesh and mesh.betas} for mesh in meshes]


def networks_alone(looks: int, rows: Batch) -> Batch:
    """The detector once, and the landmark network `looks` times, on inputs that are ready."""
    detector, landmarker = networks(None)
    for _ in rows:
        detector(np.full((DETECTOR_SIDE, DETECTOR_SIDE, 3), 0.5, np.float32))
        for _ in range(looks):
            landmarker(np.full((LANDMARKER_SIDE, LANDMARKER_SIDE, 3), 0.5, np.float32))
    return rows


def compare_whole(photos: Sequence[bytes]) -> None:
    batches = [[{"photo": photo} for photo in photos[at : at + BATCH]] for at in range(0, len(photos), BATCH)]
    steps: dict[str, BatchFunction] = {
        "The pose network alone, with the two looks that it takes": partial(networks_alone, 2),
        "The same with one look": partial(networks_alone, 1),
        "File to pose": to_poses,
        "File to coefficients": to_coefficients,
    }
    rates = {}
    for count in sorted({1, cpu_count()}):
        with closing(Workers(ComputeSettings(workers=count), "cpu")) as workers:
            list(workers.map(to_coefficients, batches[: 2 * count]))
            for name, step in steps.items():
                started = time.perf_counter()
                done = sum(1 for _ in chain.from_iterable(workers.map(step, batches)))
                rates[name, count] = done / (time.perf_counter() - started)
    counts = sorted({count for _, count in rates})
    print_rows(
        ["Step", *(f"Photos a second on {count}" for count in counts), "Cost against the first"],
        (
            [
                name,
                *(f"{rates[name, n]:.1f}" for n in counts),
                f"{rates[next(iter(steps)), 1] / rates[name, 1]:.2f}",
            ]
            for name in steps
        ),
    )


def main() -> None:
    photos = [path.read_bytes() for path in sorted((data_folder() / "street-photos" / "photos").iterdir())]
    with threadpool_limits(1):
        compare_fits(photos[1 : 2 * COMPARED : 2])
    compare_whole(photos[:128])


if __name__ == "__main__":
    main()
