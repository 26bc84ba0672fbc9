"""A 2D texture that is drawn on and cut in cm, then mapped onto a garment or a face."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from models.arrays import Floats
from orchestration.demo.people import Colour
from orchestration.demo.pictures.canvas import Pixels

Points = Sequence[tuple[float, float]] | Floats


class Panel:
    """Coordinates are in cm: x from the centre line, and y upwards, with `top` at the image's top."""

    def __init__(self, image: Image.Image, pixels_per_cm: float, top: float) -> None:
        self._image, self._alpha = image.copy(), Image.new("L", image.size, 255)
        self._pen = ImageDraw.Draw(self._image)
        self._scale, self._top = pixels_per_cm, top

    def uv(self, points: Points) -> Floats:
        top_centre = [self._image.width / 2, 0]
        return (np.asarray(points) - [0, self._top]) * [self._scale, -self._scale] + top_centre

    def texture(self) -> Pixels:
        return np.asarray(Image.merge("RGBA", (*self._image.split(), self._alpha)))

    def line(self, points: Points, colour: Colour, width: float = 0.4) -> None:
        self._pen.line(self.uv(points).ravel().tolist(), colour, round(width * self._scale))

    def band(self, y: float, colour: Colour, width: float = 0.4) -> None:
        self.line([(-100, y), (100, y)], colour, width)

    def fill(self, points: Points, colour: Colour) -> None:
        self._pen.polygon(self.uv(points).ravel().tolist(), colour)

    def cut(self, points: Points) -> None:
        ImageDraw.Draw(self._alpha).polygon(self.uv(points).ravel().tolist(), 0)


def oval(x: float, y: float, half_width: float, half_height: float) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 24)
    return np.column_stack([x + half_width * np.cos(turn), y + half_height * np.sin(turn)])


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + share * (b - a)) for a, b in zip(colour, other, strict=True))
    return red, green, blue
