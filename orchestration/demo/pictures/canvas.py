"""A camera, lights and a depth buffer for textured surfaces. Lengths are in cm, with y up from the floor."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from models.arrays import Floats
from models.body.render import Indices, rasterise, vertex_normals

Pixels = NDArray[np.uint8]

SUPERSAMPLING = 1.5  # the smallest factor that hides jagged edges
DISTANCE_CM = 450  # from the camera to the subject, as in a catalogue shoot
_KEY_LIGHT, _FILL_LIGHT = np.array([-0.42, 0.45, 0.79]), np.array([0.8, 0.0, 0.6])
_INSIDE_BRIGHTNESS = 0.6  # the share of light that reaches a surface's inner side
_FAR = -1000.0


@dataclass(frozen=True)
class Surface:
    vertices: Floats
    faces: Indices
    uv: Floats  # (vertices, 2): each vertex's pixel in `texture`
    texture: Pixels  # RGBA; the surface is not drawn where it is transparent
    inside: bool = False  # draw the back faces instead of the front faces


@dataclass(frozen=True)
class Camera:
    size: tuple[int, int]  # the picture's width and height, in pixels
    span_cm: float  # the height that the picture covers, at the subject's distance
    aim: tuple[float, float]  # the x and y at the picture's centre
    turn: float = 0  # the subject's rotation about the vertical axis, in radians


def photograph(layers: list[list[Surface]], camera: Camera, backdrop: Image.Image) -> Image.Image:
    """Draw layers of surfaces, innermost first. Where two nearly touch, the outer one is shown."""
    width, height = (round(side * SUPERSAMPLING) for side in camera.size)
    colour = np.zeros((height, width, 4), np.uint8)
    depth = np.full((height, width), _FAR, np.float32)
    for place, layer in enumerate(layers):
        for surface in layer:
            _draw(surface, camera, colour, depth, depth_bias_cm=1.5 * place)
    # Opacity was premultiplied by the transparent black around the subject.
    small = cv2.resize(colour, camera.size, interpolation=cv2.INTER_AREA)
    shadow = _contact_shadow(cv2.resize(depth, camera.size, interpolation=cv2.INTER_NEAREST), camera)
    subject = cv2.multiply(small[..., :3], cv2.merge([shadow] * 3), dtype=cv2.CV_8U)
    behind = cv2.multiply(np.asarray(backdrop), cv2.merge([255 - small[..., 3]] * 3), scale=1 / 255)
    return Image.fromarray(cv2.add(subject, behind))


def _draw(surface: Surface, camera: Camera, colour: Pixels, depth: Floats, depth_bias_cm: float) -> None:
    cos, sin = np.cos(camera.turn), np.sin(camera.turn)
    turned = surface.vertices @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    scale = len(depth) / camera.span_cm * DISTANCE_CM / (DISTANCE_CM - turned[:, 2:])
    points = (turned[:, :2] - camera.aim) * scale * [1, -1] + np.divide(depth.shape[::-1], 2)
    x, y = points.T[:, surface.faces.T]
    away = (x[1] - x[0]) * (y[2] - y[0]) > (x[2] - x[0]) * (y[1] - y[0])
    left, top = np.maximum(np.floor(points.min(0)), 0).astype(int)
    right, bottom = np.minimum(np.ceil(points.max(0)), depth.shape[::-1]).astype(int)

    normals = vertex_normals(turned, surface.faces) * (-1 if surface.inside else 1)
    light = 0.53 + 0.43 * np.maximum(normals @ _KEY_LIGHT, 0) + 0.15 * np.maximum(normals @ _FILL_LIGHT, 0)
    raster = rasterise(
        np.column_stack([points - [left, top], turned[:, 2] + depth_bias_cm]),
        surface.faces[away == surface.inside],
        (right - left, bottom - top),
        np.column_stack([surface.uv, light * (_INSIDE_BRIGHTNESS if surface.inside else 1)]),
    )
    u, v, lit = cv2.split(raster.values)
    texels = cv2.remap(surface.texture, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    box = np.s_[top:bottom, left:right]
    seen = (texels[..., 3] > 127) & (raster.depth > depth[box])
    shaded = cv2.multiply(texels, cv2.merge([lit] * 4), dtype=cv2.CV_8U)
    shaded[..., 3] = 255
    cv2.copyTo(shaded, seen.view(np.uint8), colour[box])
    np.copyto(depth[box], raster.depth, where=seen)


def _contact_shadow(depth: Floats, camera: Camera) -> Floats:
    """A brightness (height, width) that is lower where a pixel is behind its neighbours, as under a hem."""
    reach = (round(5 * camera.size[1] / camera.span_cm) | 1,) * 2
    present = (depth > _FAR).astype(np.float32)
    around = cv2.blur(depth * present, reach) / (cv2.blur(present, reach) + np.float32(1e-6))
    return 1 - np.clip(0.07 * (around - depth), 0, 0.22) * present
