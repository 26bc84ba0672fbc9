"""The garment check and the garment's pixels, against the street photos' masks.

Constants were chosen on the even-numbered photos. The odd-numbered ones are the result.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from sklearn.metrics import roc_auc_score

from benchmarks.harness import data_folder
from models.images.decode import decode
from models.images.landmarks import ANKLES, HIPS, KNEES, POSE_SIDE, SHOULDERS, Pose
from models.images.outfit.describe import describe_outfits
from models.images.outfit.siglip import load_siglip
from models.images.outfit.worn import PERSON_GRID, Outfit, person_box
from models.images.pose import detect
from models.images.settings import ImageSettings

ITEMS = {
    "dress": ["dress"],
    "outerwear": ["blazer", "cape", "cardigan", "coat", "jacket", "vest"],
    "pants": ["jeans", "leggings", "pants", "shorts", "stockings", "tights"],
    "skirt": ["skirt"],
    "top": ["blouse", "shirt", "sweater", "sweatshirt", "t-shirt", "top"],
}
"""The masks' labels in each category: the paper's Table 1."""
SPANS = {
    "dress": (SHOULDERS, KNEES),
    "outerwear": (SHOULDERS, HIPS),
    "pants": (HIPS, ANKLES),
    "skirt": (HIPS, KNEES),
    "top": (SHOULDERS, HIPS),
}
HALVES = {"development": slice(0, None, 2), "held-out": slice(1, None, 2)}


def shows(photo: Path, items: list[str]) -> NDArray[np.bool_]:
    """The pixels that the photo's mask gives one of these labels."""
    street = photo.parents[1]
    names = json.loads((street / "labels.json").read_bytes())
    labels = np.asarray(Image.open(street / "masks" / f"{photo.stem}.png"))
    return np.isin(labels, [names.index(item) for item in items])


def true_masks(photo: Path) -> dict[str, NDArray[np.bool_]]:
    return {category: shows(photo, items) for category, items in ITEMS.items()}


def landmark_cut(pose: Pose, category: str) -> NDArray[np.bool_]:
    """The baseline: the person's mask between the two landmarks that such a garment usually spans."""
    top, bottom = (pose.pixels[joints, 1].mean() for joints in SPANS[category])
    rows = np.arange(len(pose.mask))[:, None]
    return pose.mask & (rows >= top) & (rows <= bottom)


def overlap(found: NDArray[np.bool_], true: NDArray[np.bool_]) -> float:
    """Intersection over union, at the true mask's size. NaN if the garment is not worn."""
    found = np.asarray(Image.fromarray(found).resize(true.shape[::-1]))
    return (found & true).sum() / (found | true).sum() if true.any() else np.nan


def measured(photos: list[Path]) -> Iterator[tuple[list[float], list[float], list[float], bool]]:
    """For each photo: five scores, five IoUs, the baseline's five IoUs, and whether it seems swimwear."""
    siglip = load_siglip(None, "auto")
    for photo in photos:
        pixels = decode(photo.read_bytes(), POSE_SIDE).pixels
        pose = detect(pixels)
        outfit = Outfit(pixels, pose, siglip, siglip.tokens([pixels[person_box(pose)]], PERSON_GRID)[0])
        truth = true_masks(photo)
        ours = [overlap(outfit.garment(category), truth[category]) for category in ITEMS]
        baseline = [overlap(landmark_cut(pose, category), truth[category]) for category in ITEMS]
        yield [outfit.scores[category] for category in ITEMS], ours, baseline, outfit.is_swimwear


def cpu_seconds(photos: list[Path]) -> float:
    """What the stage spends on each photo, from its file and pose to the features of its top."""
    files = [photo.read_bytes() for photo in photos]
    rows = [detect(decode(f, POSE_SIDE).pixels).to_row() | {"photo": f, "category": "top"} for f in files]
    started = time.process_time()
    describe_outfits(rows, ImageSettings(), "auto")
    return (time.process_time() - started) / len(rows)


def main() -> None:
    torch.set_num_threads(1)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    photos = sorted((data_folder() / "street-photos" / "photos").iterdir())[HALVES[parser.parse_args().half]]
    scores, overlaps, baseline, swimwear = map(np.array, zip(*measured(photos), strict=True))

    worn, passed = ~np.isnan(overlaps), scores >= ImageSettings().category_threshold
    figures = np.array(
        [
            [roc_auc_score(true, score), np.nanmean(overlap), kept[true].mean(), kept[~true].mean()]
            for true, score, overlap, kept in zip(worn.T, scores.T, overlaps.T, passed.T, strict=True)
        ]
    )
    print("| Category | Photos | AUC | IoU | Kept when worn | Kept when not |\n|---|---|---|---|---|---|")
    for name, count, row in zip(
        [*ITEMS, "mean"], [*worn.sum(0), ""], [*figures, figures.mean(0)], strict=True
    ):
        print(f"| {name} | {count} |", " | ".join(f"{value:.3f}" for value in row), "|")
    print(f"Cutting the person at her landmarks gives a mean IoU of {np.nanmean(baseline, 0).mean():.3f}.")
    print(f"Taken for swimwear: {swimwear.sum()} of {len(photos)}.")
    print(f"CPU seconds a photo, on one thread: {cpu_seconds(photos[:32]):.3f}.")


if __name__ == "__main__":
    main()
