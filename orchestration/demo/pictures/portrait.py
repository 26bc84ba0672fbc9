"""Skin, a face, hair and shoes. The pose network needs a face to tell left from right."""

from functools import cache, lru_cache
from random import Random

import numpy as np
from PIL import Image

from models.arrays import Floats
from models.body.skeleton import ANKLES, HEAD, TOES
from orchestration.demo.people import Colour, Person
from orchestration.demo.pictures.canvas import Surface
from orchestration.demo.pictures.figure import Figure, edges_of, template
from orchestration.demo.pictures.loft import ANGLES, Tube, hang, levels, loft, slices
from orchestration.demo.pictures.panel import Panel, mix, oval

_PIXELS_PER_CM = 8
_SHOE_CM = 6
_LEATHER = np.full((1, 1, 4), (74, 52, 44, 255), np.uint8)
_INK = (30, 20, 20)
# Where the hair ends below the eyes, how far it stands off the head, and how deep its waves are, in cm.
_HAIRSTYLES = {
    "long": (32, 1.1, 0),
    "waves": (24, 1.6, 0.5),
    "bob": (12, 1.5, 0),
    "curls": (11, 3.2, 0.55),
    "bun": (2, 0.7, 0),
}


def body(figure: Figure, person: Person) -> list[Surface]:
    rest = template()
    face = _face(person.skin, person.hair)
    shod = (figure.vertices[:, 1] < _SHOE_CM - 2)[rest.faces].all(1)
    y = levels(_SHOE_CM, 0)
    shoes = [
        loft(slices(figure.vertices[edges_of(foot)], y) + 0.35, y) for foot in zip(ANKLES, TOES, strict=True)
    ]
    return [
        Surface(
            figure.vertices, rest.faces[~shod], face.uv(_from_eyes(rest.vertices)[:, :2]), face.texture()
        ),
        *(Surface(shoe.vertices, shoe.faces, shoe.flat, _LEATHER) for shoe in shoes),
    ]


def hair(figure: Figure, person: Person) -> list[Surface]:
    """Her hair, built on the mean head and moved onto hers by the affine map between the two heads."""
    head = np.flatnonzero(template().moved_by((HEAD,), 0.9))[::20]
    rest = np.column_stack([_from_eyes(template().vertices[head]), np.ones(len(head))])
    affine = np.linalg.lstsq(rest, figure.vertices[head])[0]
    tube = _hair_shape(person.hairstyle)
    vertices = tube.vertices @ affine[:3] + affine[3]
    panel = _strands(person.hair)
    behind = panel.texture()
    parting = 1.5 if person.hairstyle in ("bob", "waves") else 0
    side = np.array([(2.5, 5.2), (5, 3.2), (6.3, 0), (6.5, -5), (6.2, -10), (7, -14), (30, -15), (30, -50)])
    panel.cut([(parting, 6.4), *side, *side[::-1] * [-1, 1]])
    uv = panel.uv(tube.flat)
    return [
        Surface(vertices, tube.faces, uv, behind, inside=True),
        Surface(vertices, tube.faces, uv, panel.texture()),
    ]


def _from_eyes(points: Floats) -> Floats:
    return points - [0, template().landmarks["leye"][1], 0]


@cache
def _hair_shape(hairstyle: str) -> Tube:
    length, volume, wave = _HAIRSTYLES[hairstyle]
    head = _from_eyes(template().vertices)[edges_of((HEAD,))]
    crown = head[..., 1].max() + volume
    y = levels(crown + 5 * (hairstyle == "bun"), -length)
    reach = hang(slices(head, y - volume * np.clip(y / crown, 0, 1)), y, -0.04)
    reach += volume * np.sqrt(np.clip((crown - y) / 6, 0, 1)) - 3 * np.clip(
        (4 - length - y) / 4, 0, 1
    ) ** 2 * (length > 5)
    if hairstyle == "bun":
        reach += np.sqrt(np.maximum(3.4**2 - (y - crown - 1.6) ** 2, 0)) * (y > crown - 0.5)
    ripples = wave * np.sin((1.7 if hairstyle == "curls" else 0.7) * y + 2 * np.sin(9 * ANGLES))
    return loft(reach, y, ripples * (y < crown - 2))


def _strands(colour: Colour) -> Panel:
    panel = Panel(Image.new("RGB", (32 * _PIXELS_PER_CM, 56 * _PIXELS_PER_CM), colour), _PIXELS_PER_CM, 20)
    random = Random(0)
    for x in np.linspace(-13, 13, 44):
        tone = mix(colour, *random.choice((((255, 235, 200), 0.1), (_INK, 0.3))))
        panel.line([(0.1 * x, 13), (0.6 * x, 8), (0.92 * x, 2), (x, -6), (x, -36)], tone, 0.25)
    return panel


@lru_cache(maxsize=8)
def _face(skin: Colour, hair: Colour) -> Panel:
    panel = Panel(Image.new("RGB", (16 * _PIXELS_PER_CM, 20 * _PIXELS_PER_CM), skin), _PIXELS_PER_CM, 8)
    eye = float(template().landmarks["leye"][0])
    mouth = float(_from_eyes(template().landmarks["nose"])[1]) - 3.5
    for side in (-1, 1):
        for size in (1, 0.8, 0.6):
            panel.fill(
                oval(side * 4, -3.4, 2 * size, 1.5 * size), mix(skin, (214, 92, 92), 0.2 - 0.15 * size)
            )
        panel.fill(oval(side * eye, 0.1, 1.55, 0.68), _INK)
        panel.fill(oval(side * eye, -0.12, 1.3, 0.48), (244, 240, 236))
        panel.fill(oval(side * eye, 0, 0.62, 0.62), (52, 34, 28))
        brow = np.array([(-1.7, 1.6), (0.6, 2.05), (2.1, 1.5)]) + np.array([eye, 0])
        panel.line(brow * [side, 1], mix(hair, _INK, 0.5), 0.4)
    lips = mix(skin, (176, 48, 62), 0.62)
    panel.fill(oval(0, mouth, 2.3, 0.85), lips)
    panel.line([(-2.5, mouth + 0.4), (-1, mouth), (1, mouth), (2.5, mouth + 0.4)], mix(lips, _INK, 0.45), 0.2)
    return panel
