"""A posed body, scaled to one height so that a garment's levels can be given in cm."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats
from models.body.model_file import OPEN_MODEL, read_model
from models.body.render import Indices

STATURE_CM = 165


@dataclass(frozen=True)
class Figure:
    vertices: Floats
    joints: Floats

    @classmethod
    def scaled(cls, vertices: Floats, joints: Floats) -> "Figure":
        """Convert the body model's metres to cm, scaled to `STATURE_CM` with the soles on the floor."""
        floor = np.array([0, vertices[:, 1].min(), 0], np.float32)
        scale = STATURE_CM / np.ptp(vertices[:, 1])
        return cls((vertices - floor) * scale, (joints - floor) * scale)


@dataclass(frozen=True)
class Template:
    """The open body model's mean body, at rest."""

    vertices: Floats
    faces: Indices
    weights: Floats
    landmarks: dict[str, Floats]

    def moved_by(self, joints: tuple[int, ...], least: float = 0.5) -> NDArray[np.bool_]:
        """A mask (vertices,) of those whose skinning weights for these joints add up to `least` or more."""
        return self.weights[:, joints].sum(1) >= least


@cache
def template() -> Template:
    arrays = read_model(OPEN_MODEL)
    vertices = 100 * arrays["v_template"]
    landmarks = dict(zip(arrays["vertex_names"].tolist(), vertices[arrays["vertex_ids"]], strict=True))
    return Template(vertices, arrays["f"], arrays["weights"], landmarks)


@cache
def edges_of(joints: tuple[int, ...], least: float = 0.5) -> Indices:
    """The edges (edges, 2) of the part of the body that these joints move."""
    faces = template().faces
    edges = np.concatenate([faces[:, :2], faces[:, 1:], faces[:, [2, 0]]])
    # A closed mesh has each edge once in each direction.
    return edges[(edges[:, 0] < edges[:, 1]) & template().moved_by(joints, least)[edges].all(1)]
