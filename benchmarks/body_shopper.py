"""The shopper model's girths from height and weight alone, against BodyM's tape measurements.

The model has never seen BodyM. BodyM's tapes lie elsewhere than a shop's, most of all at the waist, so errors
are also given after taking off one offset for each girth: the median error on the `train` rows.
"""

from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.csv

from assets.bodies.shopper import estimate_girths
from benchmarks.harness import data_folder, print_rows
from models.arrays import Floats
from models.body.women import GIRTHS
from warehouse.tables.catalogue import PEOPLE

TAPES = ("chest_cm", "waist_cm", "hip_cm")


def errors(data: Path, split: str = "testA") -> tuple[Floats, Floats, Floats]:
    """One split's errors and standard deviations, each (women, 3), and the offsets (3,), in cm."""
    women = pyarrow.csv.read_csv(data / "bodym" / "people.csv").sort_by("person")
    known = women.select(["person", "height_cm", "weight_kg"]).rename_columns({"person": "body_id"})
    found = estimate_girths(PEOPLE.from_rows(known.to_pylist()))
    error = np.column_stack([found[girth] for girth in GIRTHS]) - np.column_stack([women[t] for t in TAPES])
    sd = np.sqrt(np.array(found["covariance"].to_pylist())[:, ::4])
    train, scored = (women["split"].to_numpy() == name for name in ("train", split))
    return error[scored], sd[scored], np.median(error[train], axis=0)


def main() -> None:
    rows = []
    for split, with_offsets in product(("testA", "train"), (True, False)):
        error, sd, offsets = errors(data_folder(), split)
        shift = offsets if with_offsets else np.zeros(3)
        size = np.abs(error - shift)
        by_girth = (shift, "+.1f"), (size.mean(0), ".1f"), ((size <= sd).mean(0), ".0%")
        texts = [" / ".join(format(value, style) for value in values) for values, style in by_girth]
        rows.append(
            [
                f"{len(error)} of `{split}`",
                *texts[:2],
                f"{size.mean():.2f}",
                texts[2],
                f"{(size <= sd).mean():.0%}",
            ]
        )
    print_rows(
        ["Women", "Offsets, cm", "Error in chest / waist / hip, cm", "Mean", "Within 1 sd", "All"], rows
    )


if __name__ == "__main__":
    main()
