"""Duplicate search among 350,000 generated signatures, and a tenth as many.

Each is a random blend of the signatures of a few hundred synthetic scenes. One in ten is a copy of the one
before, with the noise that recompression adds. Candidates are compared in full, on stored thumbnails.
"""

import multiprocessing
import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from typing import Any

import numpy as np
from PIL import Image

from assets.runtime.workers import ComputeSettings, Workers
from benchmarks.harness import print_rows, timed
from benchmarks.photo_edits import jpeg
from models.images.duplicates.groups import find_groups
from models.images.duplicates.index import Index
from models.images.duplicates.signature import DIMENSIONS, WINDOWS, sign_photos

PHOTOS, SCENES, COPY_EVERY = 350_000, 300, 10


def scene(seed: int, size: tuple[int, int] = (400, 600)) -> Image.Image:
    cells = np.random.default_rng(seed).integers(0, 256, (size[1] // 40, size[0] // 40, 3), dtype=np.uint8)
    return Image.fromarray(cells).resize(size, Image.Resampling.BICUBIC)


def signatures(count: int) -> Iterator[dict[str, Any]]:
    random = np.random.default_rng(0)
    fine, coarse = (sign_photos([{"photo": jpeg(scene(n), q)} for n in range(SCENES)], 100) for q in (90, 40))
    windows, noisy = (
        np.array([np.frombuffer(row["descriptors"], np.int8) for row in rows], np.float32).reshape(
            -1, DIMENSIONS
        )
        for rows in (fine, coarse)
    )
    noise, blend = (noisy - windows) / 127, windows[:WINDOWS]
    for number in range(count):
        chosen = random.integers(len(windows), size=(4, WINDOWS))
        if is_copy := number % COPY_EVERY == 1:
            blend = blend + noise[chosen[0]]
        else:
            blend = ((2 * random.integers(2, size=(4, WINDOWS, 1)) - 1) * windows[chosen]).sum(0)
        blend /= np.linalg.norm(blend, axis=1, keepdims=True) + 1e-9
        row = (coarse if is_copy else fine)[(number - is_copy) % SCENES]
        yield row | {"descriptors": np.rint(127 * blend).astype(np.int8).tobytes()}


def measure(count: int) -> tuple[float, float, float]:
    """Seconds, the driver's peak GB, and the share of the copies that were found."""
    with (
        Index.of(count, enumerate(signatures(count))) as index,
        closing(Workers(ComputeSettings(), "cpu")) as workers,
    ):
        (best, _), seconds = timed(lambda: find_groups(index, {}, workers.map, lambda *_: lambda _: None))
    found = np.mean(best[1::COPY_EVERY] == best[::COPY_EVERY])
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20, float(found)


def main() -> None:
    counts = PHOTOS // 10, PHOTOS
    # A new process for each size, so that each peak is its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        results = list(pool.map(measure, counts))
    print_rows(
        ["Signatures", "Seconds", "Peak GB", "Copies found"],
        (
            [f"{n:,}", f"{s:.1f}", f"{gb:.1f}", f"{found:.1%}"]
            for n, (s, gb, found) in zip(counts, results, strict=True)
        ),
    )
    print(f"Ten times the rows: {results[1][0] / results[0][0]:.1f} times the time.")


if __name__ == "__main__":
    main()
