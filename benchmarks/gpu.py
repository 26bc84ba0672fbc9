"""Everything that `device` moves to a GPU, on synthetic input: whether it agrees with the CPU, and its speed.

This imports only `models`, so it runs without the rest. The CPU has one core, as one worker does.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from scipy import sparse

from benchmarks.harness import print_rows, timed
from models.arrays import Floats
from models.body.fit.meshes import Picture, fit_meshes
from models.body.fit.people import Person, fit_people
from models.body.fit.priors import LANDMARKS
from models.body.fit.rig import rig_of
from models.body.measure import draw_population, measure
from models.body.model import load_model
from models.body.render import mannequin, rasterise
from models.images.decode import Pixels
from models.images.landmarks import OPPOSITE, Pose
from models.images.outfit.siglip import load_siglip
from models.images.pose import pose_finder
from models.images.resnet import pooled_features
from models.recommender.catalogue import Catalogue
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import random_split
from models.recommender.garments import Garments
from models.recommender.methods import Methods
from models.recommender.network import Vectors
from models.recommender.ranking import best_garments
from models.recommender.settings import TrainingSettings

PHOTOS, RANKED = 128, 20_000
SIZE, PIXELS_PER_M = (400, 640), 300


def posed_pictures(count: int) -> list[Picture]:
    """Random bodies in random poses, as the pose network would report them."""
    model, random = load_model(), np.random.default_rng(0)
    betas, pictures = draw_population(model, count, 0), []
    poses = model.standing + random.normal(0, 0.04, (count, *model.standing.shape))
    for vertices, joints, height in zip(
        *model.posed(betas, poses), measure(model, betas)["height"], strict=True
    ):
        points = (np.r_[joints, vertices] - joints[0]) * [1, -1, -1]
        seen = points[:, :2] * PIXELS_PER_M + np.divide(SIZE, 2)
        landmarks, world = np.ones((2, len(OPPOSITE), 3), np.float32)
        detected, marks = [mark.detected for mark in LANDMARKS], rig_of(model).marks
        landmarks[detected, :2], world[detected] = seen[marks] / SIZE, points[marks]
        mask = rasterise(np.pad(seen[len(joints) :], [(0, 0), (0, 1)]), model.faces, SIZE).mask
        pictures.append(Picture(Pose("ok", landmarks, world, mask), None, height))
    return pictures


def girths(pictures: list[Picture], batch: int, device: str) -> Floats:
    model, found = load_model(None, device), []
    for at in range(0, len(pictures), batch):
        meshes = zip(pictures[at:], fit_meshes(model, pictures[at : at + batch]), strict=False)
        people = [
            Person([(picture.pose, mesh)], {"height": picture.height}) for picture, mesh in meshes if mesh
        ]
        found.append(fit_people(model, people)[0].measurements["waist"])
    return np.concatenate(found)


def from_pixels(pictures: list[Pixels], device: str) -> Floats:
    """Waists by the pose network and the fit, in one batch. A picture with no body gives the average."""
    meshes = fit_meshes(
        load_model(None, device), [Picture(pose) for pose in pose_finder(None, device)(pictures)]
    )
    return measure(load_model(), [mesh.betas if mesh else np.zeros(10) for mesh in meshes])["waist"]


def resnet(pictures: list[Pixels], weights: Path | None, device: str) -> Floats:
    return np.concatenate(
        [pooled_features(pictures[at : at + 16], weights, device) for at in range(0, len(pictures), 16)]
    )


def siglip(pictures: list[Pixels], weights: Path | None, device: str) -> Floats:
    network = load_siglip(weights, device)
    tokens = (each for at in range(0, len(pictures), 8) for each in network.tokens(pictures[at : at + 8]))
    return np.concatenate([network.embed(each, np.ones((1, len(each)), np.float32)) for each in tokens])


def noisy_catalogue(bodies: int = 65, garments: int = 1000) -> Catalogue:
    """Of the release's size. A garment's first word names the type that wears it, two times in three."""
    random, styles, types = np.random.default_rng(0), np.arange(garments), np.arange(bodies) % 5
    words = random.choice(["".join(random.choice(list("abcdefgh"), 6)) for _ in range(80)], (garments, 12))
    text = [" ".join(["vwxyz"[style % 5] * 4, *own]) for style, own in enumerate(words)]
    wearers = (
        5 * random.integers(bodies // 5, size=garments) + (styles + (random.random(garments) < 1 / 3)) % 5
    )
    wears = sparse.csr_array((np.ones(garments, np.float32), (wearers, styles)), (bodies, garments))
    measured = (
        np.array([170, 82, 64, 88]) + 8 * types[:, None] * [0, 1, 1, 1] + random.normal(0, 2, (bodies, 4))
    )
    cut, photos = np.zeros((garments, 9)), np.zeros((garments, 0))
    described = Garments("dress", styles, 0 * styles, text, text, text, text, cut, photos)
    return Catalogue(
        np.pad(measured, [(0, 0), (0, 10)]), types, np.zeros((5, 10)), described, wears, np.zeros((0, 3), int)
    )


def aucs(methods: Methods, device: str) -> Floats:
    splits = [random_split(methods.catalogue, "style", 0, run) for run in range(10)]
    trials = [HeldOut.of(methods.catalogue, split) for split in splits]
    there = Methods(methods.catalogue, methods.settings, torch.device(device), methods.features)
    return np.array([np.mean(list(map(HeldOut.auc, trials, models))) for _, models in there.all(splits)])


def best_scores(device: str) -> Floats:
    random, numbers = np.random.default_rng(0), np.arange(RANKED)
    model, tiers = (
        Vectors(*random.normal(size=(2, RANKED, 17))),
        random.integers(3, size=RANKED, dtype=np.int8),
    )
    blocks = best_garments(
        model, numbers, numbers // 2, lambda block: np.tile(tiers, (len(block), 1)), 20, torch.device(device)
    )
    return np.concatenate([scores for _, _, scores in blocks])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, help="as `images.weights`")
    weights = parser.parse_args().weights
    torch.set_num_threads(1)
    posed, shapes = posed_pictures(PHOTOS), draw_population(load_model(), PHOTOS, 1)
    drawn = [
        np.asarray(mannequin(load_model(), b, 448, 40 * n).resize((224, 224))) for n, b in enumerate(shapes)
    ]
    figures = [np.asarray(mannequin(load_model(), betas, 640)) for betas in shapes]
    methods = Methods.of(noisy_catalogue(), TrainingSettings(), torch.device("cpu"))
    tasks: dict[str, tuple[Callable[[str], Floats], str]] = {
        f"Fit of {PHOTOS} photos, 16 at a time": (partial(girths, posed, 16), "cm of waist"),
        f"Pixels to coefficients, {PHOTOS} photos": (partial(from_pixels, figures), "cm of waist"),
        f"ResNet-50 on {PHOTOS} photos": (partial(resnet, drawn, weights), "cosine"),
        f"SigLIP on {PHOTOS} photos": (partial(siglip, drawn, weights), "cosine"),
        "Ten runs of every recommender": (partial(aucs, methods), "AUC"),
        f"Ranking {RANKED:,} garments for {RANKED:,} bodies": (best_scores, "score"),
    }
    rows = []
    for name, (task, unit) in tasks.items():
        (here, slow), (there, fast) = (
            [timed(partial(task, device)) for _ in range(2)][1] for device in ("cpu", "cuda")
        )
        if unit == "cosine":
            cosines = (here * there).sum(1) / np.linalg.norm(here, axis=1) / np.linalg.norm(there, axis=1)
            agreement = f"least cosine {cosines.min():.4f}"
        else:
            agreement = f"within {np.abs(here - there).max():.1g} {unit}"
        rows.append([name, f"{slow:.2f}", f"{fast:.2f}", agreement])
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}\n")
    print_rows(["Task", "One CPU core, s", "GPU, s", "Agreement"], rows)


if __name__ == "__main__":
    main()
