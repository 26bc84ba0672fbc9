"""Girths from BodyM's silhouettes, against its tape measurements.

Constants were chosen on the `train` rows. One offset for each girth, for BodyM's tape positions, is the
median error on those rows. The `testA` rows are the result.
"""

import argparse
import csv
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from assets.runtime.workers import Batch, ComputeSettings, Workers
from benchmarks.harness import data_folder, print_rows
from models.arrays import Floats
from models.body.fit.meshes import Picture, fit_meshes
from models.body.fit.people import Person, fit_people
from models.body.model import load_model
from models.images.decode import decode
from models.images.landmarks import POSE_SIDE
from models.images.silhouette import read_silhouette

GIRTHS = {"bust": "chest_cm", "waist": "waist_cm", "hips": "hip_cm"}
INPUTS = {
    "height, front": (("front",), {"height": "height_cm"}),
    "height, weight, front, side": (("front", "side"), {"height": "height_cm", "weight": "weight_kg"}),
}
BATCH = 8


def estimates(folder: Path, method: str, women: Batch) -> Batch:
    """Each woman's girths and uncertainties from each kind of input: NaN with no usable picture."""
    model, found = load_model(), [dict[str, Floats]() for _ in women]
    fitted = {}
    for side in ("front", "side"):
        files = ((folder / side / f"{woman['person']}.png").read_bytes() for woman in women)
        poses = [read_silhouette(decode(file, POSE_SIDE).pixels) for file in files]
        pictures = [Picture(pose, side, float(w["height_cm"])) for pose, w in zip(poses, women, strict=True)]
        fitted[side] = list(zip(poses, fit_meshes(model, pictures, method), strict=True))
    for name, (sides, stated) in INPUTS.items():
        people = {}
        for at, woman in enumerate(women):
            found[at][name] = np.full((2, len(GIRTHS)), np.nan)
            views = (fitted[side][at] for side in sides)
            if usable := [(pose, mesh) for pose, mesh in views if mesh and mesh.status == "ok"]:
                people[at] = Person(
                    usable, {measure: float(woman[column]) for measure, column in stated.items()}
                )
        shapes, _ = fit_people(model, list(people.values()), method)
        for row, at in enumerate(people):
            parts = (shapes.measurements, shapes.uncertainty)
            found[at][name] = np.array([[part[girth][row] for girth in GIRTHS] for part in parts])
    return found


def figures(values: Floats, style: str = ".2f") -> str:
    return " / ".join(format(value, style) for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="testA", help="the rows to score")
    parser.add_argument("--method", choices=("joint", "paper"), default="joint")
    options = parser.parse_args()
    folder = data_folder() / "bodym"
    with (folder / "people.csv").open(newline="") as file:
        women = [row for row in csv.DictReader(file) if row["split"] in ("train", options.split)]
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        batches = (women[at : at + BATCH] for at in range(0, len(women), BATCH))
        found = list(chain.from_iterable(workers.map(partial(estimates, folder, options.method), batches)))

    true = np.array([[float(woman[column]) for column in GIRTHS.values()] for woman in women])
    train, scored = (
        np.array([woman["split"] == split for woman in women]) for split in ("train", options.split)
    )
    weights = np.array([float(woman["weight_kg"]) for woman in women])[scored]
    rows = []
    for name in INPUTS:
        estimated, sd = np.array([each[name] for each in found]).transpose(1, 0, 2)
        offsets = np.nanmedian((estimated - true)[train], axis=0)
        errors = np.abs(estimated - true - offsets)[scored]
        shares = errors / true[scored]
        heaviest = np.nanmean(shares[weights >= np.quantile(weights, 0.75)]) / np.nanmean(shares)
        within = figures((errors <= sd[scored]).mean(0), ".0%")
        fitted = f"{np.isfinite(errors[:, 0]).sum()} of {scored.sum()}"
        rows.append(
            [
                name,
                fitted,
                figures(np.nanmean(errors, 0)),
                figures(offsets, "+.1f"),
                f"{heaviest:.2f}",
                within,
            ]
        )
    heading = [
        "Input",
        "Fitted",
        "Error in chest / waist / hip, cm",
        "Offsets, cm",
        "Heaviest quarter",
        "Within 1 sd",
    ]
    print_rows(heading, rows)


if __name__ == "__main__":
    main()
