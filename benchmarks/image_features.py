"""ResNet-50's features from files, beside a plain transformers loop. Both sides have every core.

The 8-bit network was calibrated on every third flat garment, and those are left out.
"""

import statistics
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from transformers import ConvNextImageProcessorPil, ResNetModel

from assets.photos.features import feature_work
from assets.runtime.workers import ComputeSettings, Workers
from benchmarks.harness import data_folder, print_rows, timed
from models.images.resnet.calibrate import USED
from models.images.weights import RESNET

ROUNDS, BATCH = 3, 16


class PlainLoop:
    def __init__(self) -> None:
        self.processor = ConvNextImageProcessorPil.from_pretrained(
            RESNET.repository, revision=RESNET.revision
        )
        self.model = ResNetModel.from_pretrained(RESNET.repository, revision=RESNET.revision).eval()

    @torch.no_grad()
    def __call__(self, files: Sequence[Path]) -> NDArray[np.float32]:
        inputs = (self.processor(Image.open(file).convert("RGB"), return_tensors="pt") for file in files)
        return torch.cat([self.model(**each).pooler_output.flatten(1) for each in inputs]).numpy()


def pooled(files: Sequence[Path], workers: Workers) -> NDArray[np.float32]:
    batches = (
        [{"photo": file.read_bytes()} for file in files[at : at + BATCH]]
        for at in range(0, len(files), BATCH)
    )
    rows = chain.from_iterable(workers.map(feature_work(None, "cpu"), batches))
    return np.stack([row["features"] for row in rows])


def cosines(these: NDArray[np.float32], those: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.vecdot(these, those) / np.linalg.norm(these, axis=1) / np.linalg.norm(those, axis=1)


def unseen_photos(data: Path) -> dict[str, list[Path]]:
    garments = sorted((data / "flat-garments").rglob("*.jpg"))
    del garments[USED]
    return {"flat garments": garments, "street photos": sorted((data / "street-photos" / "photos").iterdir())}


def main() -> None:
    plain, rows = PlainLoop(), []
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        for name, files in unseen_photos(data_folder()).items():
            sides = plain, partial(pooled, workers=workers)
            for side in sides:
                side(files[: 4 * BATCH])
            rounds = [[timed(partial(side, files)) for side in sides] for _ in range(ROUNDS)]
            theirs, ours = (len(files) / statistics.median(each[at][1] for each in rounds) for at in (0, 1))
            alike = cosines(rounds[0][0][0], rounds[0][1][0])
            rates = f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.1f}"
            rows.append([f"{len(files)} {name}", *rates, f"{alike.min():.4f}", f"{alike.mean():.4f}"])
    print_rows(
        ["Photos", "transformers, a second", "Dressform", "Ratio", "Least cosine", "Mean cosine"], rows
    )


if __name__ == "__main__":
    main()
