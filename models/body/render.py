"""A scanline rasteriser in NumPy, and pictures of plain mannequins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from models.arrays import Floats

if TYPE_CHECKING:
    from models.body.model import BodyModel
Indices = NDArray[np.integer]

CLAY = (196, 200, 208)  # a neutral grey, so that a mannequin suggests no skin tone
LIGHT = np.array([0.35, 0.45, 0.82])
FRAME_M = 2.0  # every mannequin stands in a frame of this height, so that sizes compare
SUPERSAMPLING = 2


@dataclass(frozen=True)
class Raster:
    face: Indices
    """(height, width): the nearest face, or -1. Index per-face colours with it."""
    depth: Floats
    values: Floats
    """(height, width, channels): the vertices' values, interpolated; 0 off the mesh."""

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.face >= 0


def rasterise(points: Floats, faces: Indices, size: tuple[int, int], values: Floats | None = None) -> Raster:
    """Draw both sides of every face into an image of `size`, as (width, height).

    points: (vertices, 3), pixel x and y, and a z that grows towards the viewer. values: (vertices, channels).
    """
    width, height = size
    face, row, column = _fragments(points, faces, size)
    x, y, z = (points[:, axis].astype(np.float32)[faces.T] for axis in range(3))
    dx, dy = x[1:] - x[0], y[1:] - y[0]
    area = dx[0] * dy[1] - dx[1] * dy[0]
    area[area == 0] = np.inf
    across = column.astype(np.float32) + 0.5 - x[0][face]
    down = row.astype(np.float32) + 0.5 - y[0][face]
    second = np.clip(across * (dy[1] / area)[face] - down * (dx[1] / area)[face], 0, 1)
    third = np.clip(down * (dx[0] / area)[face] - across * (dy[0] / area)[face], 0, 1)
    fragment_depth = z[0][face] + second * (z[1] - z[0])[face] + third * (z[2] - z[0])[face]

    pixel = row * width + column
    depth = np.full(width * height, -np.inf, np.float32)
    np.maximum.at(depth, pixel, fragment_depth)
    seen = np.flatnonzero(fragment_depth == depth[pixel])
    nearest = np.full(width * height, -1)
    nearest[pixel[seen]] = face[seen]
    values = np.zeros((len(points), 0), np.float32) if values is None else values.astype(np.float32)
    a, b, c = (values.take(corner[face[seen]], axis=0) for corner in faces.T)
    image = np.zeros((width * height, values.shape[1]), np.float32)
    image[pixel[seen]] = a + second[seen, None] * (b - a) + third[seen, None] * (c - a)
    return Raster(
        nearest.reshape(height, width),
        depth.reshape(height, width),
        image.reshape(height, width, values.shape[1]),
    )


def _fragments(points: Floats, faces: Indices, size: tuple[int, int]) -> tuple[Indices, Indices, Indices]:
    """Face, row and column of every pixel centre inside a face."""
    x, y = points[:, 0][faces.T], points[:, 1][faces.T]
    face, row = _runs(y.min(0), y.max(0), size[1])
    x, above = x.take(face, axis=1), y.take(face, axis=1) - (row + 0.5)
    x_next, above_next = np.roll(x, 1, 0), np.roll(above, 1, 0)
    crosses = (above <= 0) != (above_next <= 0)
    crossing = (x_next * above - x * above_next) / np.where(crosses, above - above_next, 1)
    left, right = np.where(crosses, crossing, np.inf).min(0), np.where(crosses, crossing, -np.inf).max(0)
    span, column = _runs(left, right, size[0])
    return face[span], row[span], column


def _runs(start: Floats, end: Floats, limit: int) -> tuple[Indices, Indices]:
    """Each pixel whose centre lies in each interval: the interval's index, and the pixel's."""
    first, last = (np.ceil(np.clip(edge - 0.5, 0, limit)).astype(np.int64) for edge in (start, end))
    counts = np.maximum(last - first, 0)
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - counts.cumsum() + counts)[owner]


def vertex_normals(vertices: Floats, faces: Indices) -> Floats:
    a, b, c = (vertices.take(corner, axis=0) for corner in faces.T)
    by_face = np.cross(b - a, c - a)
    sums = np.stack([np.bincount(faces.ravel(), np.repeat(n, 3), len(vertices)) for n in by_face.T], 1)
    return sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-20)


def shade(points: Floats, vertices: Floats, faces: Indices, size: tuple[int, int]) -> Image.Image:
    """Plain clay on white. `points` are the `vertices` in the picture, as `rasterise` takes them."""
    light = 0.42 + 0.58 * np.clip(vertex_normals(vertices, faces) @ LIGHT, 0, 1)
    large = (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING)
    raster = rasterise(points * SUPERSAMPLING, faces, large, light[:, None])
    pixels = np.where(raster.mask[..., None], raster.values * np.array(CLAY, np.float32), 255)
    return Image.fromarray(pixels.astype(np.uint8)).reduce(SUPERSAMPLING)


def mannequin(
    model: "BodyModel", betas: ArrayLike, height: int = 360, turn_degrees: float = 0
) -> Image.Image:
    """A standing mannequin of one shape, in a picture half as wide as it is high."""
    pose = model.standing.copy()
    pose[0, 1] = np.radians(turn_degrees)
    vertices = model.posed(betas, pose)[0][0]
    scale = height / FRAME_M
    origin = [height / 4, 0.98 * height + scale * vertices[:, 1].min(), 0]
    return shade(vertices * [scale, -scale, scale] + origin, vertices, model.faces, (height // 2, height))
