"""ResNet-50's features from files, beside a plain transformers loop. Each side has every core.

The same float network in Dressform's workers shows what decoding in parallel gives without 8-bit integers.
The 8-bit network was calibrated on every third flat garment, and those are left out.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import cache, partial
from io import BytesIO
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from joblib import cpu_count
from numpy.typing import NDArray
from PIL import Image
from transformers import ConvNextImageProcessorPil, ResNetModel

from assets.photos.features import feature_work
from assets.runtime.workers import Batch, BatchFunction, ComputeSettings, Workers
from benchmarks.harness import data_folder, print_rows, timed
from models.images.resnet.calibrate import USED
from models.images.weights import RESNET

ROUNDS, BATCH = 2, 8


class PlainLoop:
    def __init__(self) -> None:
        self.processor = ConvNextImageProcessorPil.from_pretrained(
            RESNET.repository, revision=RESNET.revision
        )
        self.model = ResNetModel.from_pretrained(RESNET.repository, revision=RESNET.revision).eval()

    @torch.no_grad()
    def __call__(self, files: Sequence[Path | BytesIO]) -> NDArray[np.float32]:
        inputs = (self.processor(Image.open(file).convert("RGB"), return_tensors="pt") for file in files)
        return torch.cat([self.model(**each).pooler_output.flatten(1) for each in inputs]).numpy()


plain_loop = cache(PlainLoop)


def in_floats(rows: Batch) -> Batch:
    return [{"features": features} for features in plain_loop()([BytesIO(row["photo"]) for row in rows])]


def pooled(files: Sequence[Path], workers: Workers, function: BatchFunction) -> NDArray[np.float32]:
    batches = (
        [{"photo": file.read_bytes()} for file in files[at : at + BATCH]]
        for at in range(0, len(files), BATCH)
    )
    rows = chain.from_iterable(workers.map(function, batches))
    return np.stack([row["features"] for row in rows])


def cosines(these: NDArray[np.float32], those: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.vecdot(these, those) / np.linalg.norm(these, axis=1) / np.linalg.norm(those, axis=1)


def unseen_photos(data: Path) -> dict[str, list[Path]]:
    garments = sorted((data / "flat-garments").rglob("*.jpg"))
    del garments[USED]
    return {"flat garments": garments, "street photos": sorted((data / "street-photos" / "photos").iterdir())}


def main() -> None:
    torch.set_num_threads(cpu_count())  # The plain loop gets every core too, as its users would give it.
    files = [file for files in unseen_photos(data_folder()).values() for file in files[::2]]
    with closing(Workers(ComputeSettings(), "cpu")) as workers:
        sides = {
            "A plain transformers loop": partial(plain_loop()),
            "The same in parallel workers": partial(pooled, workers=workers, function=in_floats),
            "Dressform: parallel workers, 8-bit": partial(
                pooled, workers=workers, function=feature_work(None, "cpu")
            ),
        }
        for side in sides.values():
            side(files[: 4 * BATCH])
        rounds = [[timed(partial(side, files)) for side in sides.values()] for _ in range(ROUNDS)]
    rates = len(files) / np.median([[seconds for _, seconds in each] for each in rounds], axis=0)
    rows = []
    for name, rate, (features, _) in zip(sides, rates, rounds[0], strict=True):
        alike = cosines(features, rounds[0][0][0])
        rows.append(
            [name, f"{rate:.1f}", f"{rate / rates[0]:.1f}", f"{alike.min():.4f}", f"{alike.mean():.4f}"]
        )
    print_rows([f"{len(files)} photos", "Photos a second", "Speed-up", "Least cosine", "Mean cosine"], rows)


if __name__ == "__main__":
    main()
