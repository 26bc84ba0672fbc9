"""The pose network's result for one photo."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

POSE_SIDE = 640  # pixels: the network's mask has 256 across a person, so more would add nothing

# BlazePose's landmarks. In each pair, the left one comes first.
NOSE = 0
EYES, EARS, SHOULDERS, ELBOWS, WRISTS = [2, 5], [7, 8], [11, 12], [13, 14], [15, 16]
HIPS, KNEES, ANKLES, HEELS, TOES = [23, 24], [25, 26], [27, 28], [29, 30], [31, 32]
# For each landmark, the one that it becomes in a mirror image.
OPPOSITE = [0, 4, 5, 6, 1, 2, 3, 8, 7, *(i + 1 if i % 2 else i - 1 for i in range(9, 33))]

LIKE_SIZE = 0.8  # somebody at least this share of the main person's size may be the one who is meant


@dataclass(frozen=True)
class Pose:
    status: str
    """`ok`, `no_person`, `several_people`, `cut_off` or `seated`. All but `no_person` have the rest."""
    landmarks: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 3), np.float32))
    """(33, 3): x and y as shares of the width and height, and visibility."""
    world: NDArray[np.float32] = field(default_factory=lambda: np.zeros((0, 3), np.float32))
    """(33, 3): metres from between the hips, with y down and z away from the camera."""
    mask: NDArray[np.bool_] = field(default_factory=lambda: np.zeros((0, 0), bool))

    @property
    def is_silhouette(self) -> bool:
        return not len(self.landmarks)

    @property
    def pixels(self) -> NDArray[np.float64]:
        """(33, 2): the landmarks' x and y, in pixels of the mask."""
        return self.landmarks[:, :2] * np.array(self.mask.shape[::-1], float)

    def to_row(self) -> dict[str, Any]:
        if not self.mask.size:
            return {"status": self.status}
        arrays = {"landmarks": self.landmarks.ravel().tolist(), "world": self.world.ravel().tolist()}
        return {"status": self.status, "mask": mask_png(self.mask), **arrays}

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Pose":
        if not row.get("mask"):
            return cls(row["status"])
        landmarks = np.array(row.get("landmarks") or [], np.float32).reshape(-1, 3)
        world = np.array(row.get("world") or [], np.float32).reshape(-1, 3)
        return cls(row["status"], landmarks, world, np.array(Image.open(io.BytesIO(row["mask"]))))


def mask_png(mask: NDArray[np.bool_]) -> bytes:
    png = io.BytesIO()
    Image.fromarray(mask).save(png, "PNG")
    return png.getvalue()
