"""A body as a mesh file."""

from numpy.typing import ArrayLike
from trimesh import Trimesh

from models.body.model import BodyModel
from models.errors import ModelError

SUFFIXES = (".obj", ".ply", ".stl", ".glb")


def mesh_file(model: BodyModel, betas: ArrayLike, suffix: str) -> bytes:
    """The bytes of a mesh file of a body standing at the origin, in metres, with y up, facing +z."""
    if suffix.lower() not in SUFFIXES:
        raise ModelError(f"A mesh file's name ends in one of {', '.join(SUFFIXES)}.")
    vertices = model.posed(betas)[0][0]
    vertices[:, 1] -= vertices[:, 1].min()
    content = Trimesh(vertices, model.faces, process=False).export(file_type=suffix.lower()[1:])
    return content.encode() if isinstance(content, str) else content
