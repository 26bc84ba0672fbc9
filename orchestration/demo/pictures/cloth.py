"""A garment's flat pieces: the printed cloth, its neckline, seams and trims."""

from functools import lru_cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from orchestration.demo.people import Colour
from orchestration.demo.pictures.figure import STATURE_CM
from orchestration.demo.pictures.panel import Panel, mix, oval
from orchestration.demo.wardrobe import Piece

WAISTS_CM = {"empire waist": 112, "drop waist": 90}
NATURAL_WAIST_CM = 104
TIER_CM = 14

_PIXELS_PER_CM = 5
_TILE = 120  # pixels, or 24 cm
_CREAM, _BLACK, _LEATHER, _BRASS = (246, 240, 228), (12, 10, 14), (62, 40, 30), (214, 178, 96)
# Half-width and depth below the neck in cm, and an exponent: 1 is a V, 2 an ellipse, and more a box.
_NECKLINES = {
    "crew neck": (7.2, 6.5, 2),
    "scoop neck": (10, 14, 2.2),
    "v neck": (9, 17, 1.05),
    "boat neck": (13.5, 6.5, 2.4),
    "square neck": (9.5, 12.5, 12),
}
_BACK_NECK_CM = 3.5


def fabric(piece: Piece) -> Panel:
    """A panel in the garment's colour and print, with no seams or openings yet."""
    return Panel(_printed(piece.colour, piece.pattern), _PIXELS_PER_CM, STATURE_CM)


def seam_colour(piece: Piece) -> Colour:
    """A colour for seams that shows on the cloth."""
    return mix(piece.colour, _CREAM, 0.3) if max(piece.colour) < 100 else mix(piece.colour, _BLACK, 0.38)


def bodice(piece: Piece, neck_cm: float, hem_cm: float, front: bool) -> Panel:
    """The front or back panel of a dress, a top or a coat."""
    cut, panel, seam = piece.cut, fabric(piece), seam_colour(piece)
    waist = WAISTS_CM.get(cut.waist, NATURAL_WAIST_CM)
    _skirt_seams(panel, piece, waist, hem_cm)
    _waist_trim(panel, piece, waist, neck_cm, front)
    if not front:
        panel.line([(0, neck_cm), (0, waist)], seam, 0.5)
    elif cut.category == "outerwear":
        _open_front(panel, piece, neck_cm, hem_cm)
    half_width, depth, exponent = _NECKLINES[cut.neckline]
    depth, exponent = (depth, exponent) if front else (_BACK_NECK_CM, 2)
    across = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 41))
    dip = depth * (1 - np.abs(across) ** exponent) ** (1 / exponent)
    neckline = [(-half_width, STATURE_CM), *zip(half_width * across, neck_cm - dip, strict=True)]
    neckline.append((half_width, STATURE_CM))
    panel.line(neckline, seam, 1.8)
    panel.cut(neckline)
    return panel


def lower_piece(piece: Piece, hem_cm: float) -> Panel:
    """The panel of a skirt or of trousers."""
    panel = fabric(piece)
    _skirt_seams(panel, piece, NATURAL_WAIST_CM, hem_cm)
    panel.band(NATURAL_WAIST_CM - 1, mix(piece.colour, _BLACK, 0.2), 4.5)
    if piece.cut.category == "pants":
        panel.line([(0, 101), (0, 86)], seam_colour(piece))
        for side in (-1, 1):
            panel.line([(side * 10, 101), (side * 12, 95), (side * 18, 91)], seam_colour(piece))
        panel.fill(oval(0, NATURAL_WAIST_CM - 1.5, 0.9, 0.9), _BRASS)
    return panel


def _skirt_seams(panel: Panel, piece: Piece, waist: float, hem: float) -> None:
    panel.band(hem + 1.5, mix(piece.colour, seam_colour(piece), 0.6))
    if piece.cut.flare == "tiered skirt":
        for y in np.arange(waist - TIER_CM, hem + 3, -TIER_CM):
            panel.band(y, seam_colour(piece), 0.9)
    elif piece.cut.flare == "peplum hem":
        panel.band(min(waist, NATURAL_WAIST_CM) - 2, seam_colour(piece), 0.7)


def _waist_trim(panel: Panel, piece: Piece, waist: float, neck: float, front: bool) -> None:
    seam = seam_colour(piece)
    match piece.cut.waist:
        case "belted waist":
            panel.band(waist, _LEATHER, 4.4)
            if front:
                corners = [
                    (2.6 * x, waist + 2.2 * y) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
                ]
                panel.line(corners, _BRASS, 0.9)
        case "empire waist":
            panel.band(waist, seam, 2.4)
        case "drop waist":
            panel.band(waist, seam, 3)
        case "shirred waist":
            for y in np.arange(-4.5, 5, 1.5):
                panel.band(waist + y, seam, 0.6)
        case "wrap waist":
            panel.band(waist, seam, 2)
            if front:
                panel.line([(-7, neck - 6), (8, waist), (3, waist - 60)], seam, 0.8)
                for side in (-1, 1):
                    panel.line(oval(8 + 2.8 * side, waist + 0.8, 2.8, 1.6), seam, 1)
                    panel.line([(8, waist), (8.5 + 2.2 * side, waist - 15 + side)], seam, 1.6)


def _open_front(panel: Panel, piece: Piece, neck: float, hem: float) -> None:
    for side in (-1, 1):
        outline = [(6, neck + 2), (11.5, neck - 6), (9.5, neck - 8), (13, neck - 10), (3, 106)]
        lapel = np.array(outline) * [side, 1]
        panel.fill(lapel, mix(piece.colour, _BLACK, 0.22))
        panel.line(lapel, seam_colour(piece))
        panel.line([(side * 9, max(hem + 5, 90)), (side * 17, max(hem + 5, 90))], seam_colour(piece), 1.6)
    for y in np.arange(108, max(hem + 3, 70), -9):
        panel.fill(oval(-5.2, y, 1, 1), _BRASS)
    edge = np.array([(7, neck + 4), (5.5, neck - 14), (2.5, 108), (3.5, 0)])
    panel.cut(np.concatenate([edge, edge[::-1] * [-1, 1]]))


@lru_cache(maxsize=4)
def _printed(colour: Colour, pattern: str) -> Image.Image:
    tile = Image.new("RGB", (_TILE, _TILE), colour)
    pen, ink = ImageDraw.Draw(tile), mix(colour, _CREAM, 0.85)
    if pattern == "striped":
        for y in range(0, _TILE, 20):
            pen.rectangle((0, y, _TILE, y + 5), ink)
    elif pattern == "gingham":
        for row, column in np.ndindex(8, 8):
            tint = mix(colour, _CREAM, 0.28 * (row % 2 + column % 2))
            pen.rectangle((15 * column, 15 * row, 15 * column + 15, 15 * row + 15), tint)
    elif pattern == "spotted":
        for row, column in np.ndindex(6, 4):
            pen.circle((30 * column + 15 * (row % 2) + 7, 20 * row + 10), 4, ink)
    elif pattern == "floral":
        _scatter_flowers(pen, colour, ink)
    return Image.fromarray(np.tile(np.asarray(tile), (STATURE_CM * _PIXELS_PER_CM // _TILE + 1, 4, 1)))


def _scatter_flowers(pen: ImageDraw.ImageDraw, colour: Colour, ink: Colour) -> None:
    random = Random(0)
    for row, column in np.ndindex(3, 3):
        x, y = (40 * cell + random.uniform(11, 29) for cell in (column, row))
        radius, petal = random.uniform(4, 6), random.choice((ink, ink, mix(colour, (250, 190, 180), 0.8)))
        for angle in random.uniform(0, 1) + np.linspace(0, 2 * np.pi, 5, endpoint=False):
            pen.circle((x + radius * np.cos(angle), y + radius * np.sin(angle)), 0.62 * radius, petal)
        pen.circle((x, y), 2.2, _BRASS)
        pen.ellipse((40 * column, 40 * row, 40 * column + 8, 40 * row + 4), mix(colour, (190, 214, 170), 0.6))
