"""Bodies from measurements alone: how well they meet them, and what they imply for the limbs."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict

from benchmarks.harness import data_folder, print_rows
from benchmarks.release import release_home
from models.arrays import Floats
from models.body.measure import shape_from_measurements
from models.body.model import load_model
from warehouse.tables.bodies import BODIES

ANSUR = {
    "height": "stature",
    "bust": "chestcircumference",
    "navel": "waistcircumference",
    "hips": "buttockcircumference",
}
LIMBS = {"thigh": "thighcircumference", "upper_arm": "bicepscircumferenceflexed"}


def release_misses() -> Floats:
    """Each body's largest miss of a stated length, in cm, as the pipeline fits it."""
    with TemporaryDirectory() as folder:
        bodies = release_home(Path(folder), "*bodies").results.read(BODIES)
    names = ("height_cm", "bust_cm", "waist_cm", "hips_cm")
    return np.nanmax([np.abs(bodies[n].to_numpy() - bodies[f"fitted_{n}"].to_numpy()) for n in names], axis=0)


def main() -> None:
    survey = np.genfromtxt(data_folder() / "ansur2-women.csv", delimiter=",", names=True)
    stated = {name: survey[column] / 10 for name, column in ANSUR.items()}
    fitted = shape_from_measurements(load_model(), stated).measurements
    misses = {
        "The release": release_misses(),
        "ANSUR II": np.max([np.abs(fitted[name] - stated[name]) for name in stated], axis=0),
    }
    print_rows(
        ["Bodies", "Count", "Met within 1 cm", "Largest miss, cm"],
        ([name, len(cm), f"{np.mean(cm <= 1):.1%}", f"{cm.max():.2f}"] for name, cm in misses.items()),
    )
    rows = []
    for limb, column in LIMBS.items():
        true = survey[column] / 10
        regressed = cross_val_predict(LinearRegression(), np.column_stack(list(stated.values())), true, cv=10)
        ours, theirs = (np.abs(values - true).mean() for values in (fitted[limb], regressed))
        rows.append([limb, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])
    print_rows(["Girth", "Body model's error, cm", "Linear regression's, cm", "Ratio"], rows)


if __name__ == "__main__":
    main()
