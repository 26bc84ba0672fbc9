"""The signatures of a collection: descriptors in memory, and the far larger thumbnails on disk."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.images.duplicates.signature import DIMENSIONS, WINDOWS


@dataclass(frozen=True)
class Index:
    quality: NDArray[np.float64]  # (photos,)
    descriptors: NDArray[np.int8]  # (photos, WINDOWS, DIMENSIONS)
    extents: NDArray[np.int64]  # (photos, 2): the length of each thumbnail, and where it starts in the file
    file: int

    @classmethod
    @contextmanager
    def of(cls, photos: int, rows: Iterable[tuple[int, Mapping[str, Any]]]) -> Iterator["Index"]:
        """Index each photo's row from `sign_photos` under its number."""
        descriptors = np.zeros((photos, WINDOWS, DIMENSIONS), np.int8)
        quality, extents = np.zeros(photos), np.zeros((photos, 2), np.int64)
        with tempfile.TemporaryFile() as file:
            for number, row in rows:
                descriptors[number] = np.frombuffer(row["descriptors"], np.int8).reshape(WINDOWS, DIMENSIONS)
                quality[number] = row["quality"]
                extents[number] = len(row["thumbnail"]), file.tell()
                file.write(row["thumbnail"])
            file.flush()
            yield cls(quality, descriptors, extents, file.fileno())

    def thumbnail(self, number: int) -> bytes:
        return os.pread(self.file, *self.extents[number])
