"""Builds the file of activation ranges that quantisation needs.

Run `python -m models.images.resnet.calibrate FOLDER`, where FOLDER holds JPEG photos of garments.
Every third one is used, which leaves the others to test on.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor

from models.images.decode import Pixels
from models.images.outfit.foreground import foreground
from models.images.resnet.features import CROP, framed
from models.images.resnet.network import Layer, convolutions, forward, normalised
from models.images.resnet.quantised import CALIBRATION, IN_FLOATS
from models.images.weights import RESNET

USED = slice(1, None, 3)


def pictures(folder: Path) -> Iterator[Pixels]:
    """Yield each photo, then a cut-out of it or a random drawing, whose hard edges raise the activations."""
    random = np.random.default_rng(0)
    for number, path in enumerate(sorted(folder.rglob("*.jpg"))[USED]):
        photo = framed(path.read_bytes())
        yield photo
        if number % 2:
            yield _drawing(random)
        else:
            yield np.where(foreground(photo)[..., None], photo[..., random.permutation(3)], np.uint8(255))


def _drawing(random: np.random.Generator) -> Pixels:
    canvas = np.full((2 * CROP, 2 * CROP, 3), random.choice([0, 128, 240, 255]), np.uint8)
    y, x = np.indices(canvas.shape[:2])
    for _ in range(random.choice([2, 10, 60])):
        corners = random.integers(0, 2 * CROP, 2) + random.normal(0, random.uniform(10, 120), (4, 2))
        shape = cv2.fillPoly(np.zeros_like(canvas[..., 0]), [corners.astype(np.int32)], 1) > 0
        across, down = random.uniform(0, 0.4, 2) * random.integers(0, 2, 2)
        inks = random.integers(0, 256, (2, 3))
        canvas[shape] = inks[(np.cos(across * x[shape]) + np.cos(down * y[shape]) > 0.5).astype(int)]
    return cv2.resize(canvas, (CROP, CROP), interpolation=cv2.INTER_AREA)


@torch.inference_mode()
def calibrate(folder: Path) -> None:
    peaks: dict[str, list[Tensor]] = defaultdict(list)
    means: dict[str, list[Tensor]] = defaultdict(list)

    def recording(name: str, layer: Layer[Tensor]) -> Layer[Tensor]:
        def call(x: Tensor, shortcut: Tensor | None) -> Tensor:
            peaks[name].append(x.amax((0, 2, 3)))
            means[name].append(x.mean((0, 2, 3)))
            return layer(x, shortcut)

        return call

    plain = convolutions(RESNET.path(None), torch.device("cpu"), torch.float32)
    layers = plain | {name: recording(name, plain[name]) for name in plain if not name.startswith(IN_FLOATS)}
    for picture in pictures(folder):
        forward(layers, normalised(torch.tensor(picture[None])))
    found: dict[str, Any] = {
        name: torch.stack([torch.stack(peaks[name]).amax(0), torch.stack(means[name]).mean(0)]).half().numpy()
        for name in peaks
    }
    np.savez_compressed(CALIBRATION, **found)


if __name__ == "__main__":
    calibrate(Path(sys.argv[1]))
