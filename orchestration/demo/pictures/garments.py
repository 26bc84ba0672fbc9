"""3D garments, made by widening horizontal slices of a body according to the garment's cut."""

import numpy as np

from models.arrays import Floats
from models.body import skeleton
from models.body.skeleton import ELBOWS, HIPS, KNEES, NECK, PELVIS, SHOULDERS, WRISTS
from orchestration.demo.pictures import cloth
from orchestration.demo.pictures.canvas import Surface
from orchestration.demo.pictures.cloth import NATURAL_WAIST_CM, TIER_CM, WAISTS_CM
from orchestration.demo.pictures.figure import Figure, edges_of
from orchestration.demo.pictures.loft import ANGLES, Tube, hang, levels, loft, slices
from orchestration.demo.pictures.panel import Panel
from orchestration.demo.wardrobe import Cut, Piece

_TRUNK = (PELVIS, NECK, *HIPS, *KNEES, *skeleton.SPINE, *skeleton.COLLARS)
_HEMS_CM = {"cropped": 98, "hip": 86, "tunic": 73, "mini": 65, "knee": 48, "midi": 30, "maxi": 10}
_ARMPIT_CM, _CROTCH_CM, _ANKLE_CM = 122, 75, 8
# The ease in cm, then the most that cloth narrows and how much it flares below the waist, per cm of drop.
_SILHOUETTES = {
    "pencil skirt": (0.5, 0.5, 0),
    "fitted cut": (0.5, 0.5, 0),
    "straight cut": (1.0, 0.02, 0.02),
    "boxy cut": (1.6, 0, 0.02),
    "tiered skirt": (0.7, 0.1, 0.09),
    "pleated skirt": (0.6, 0.3, 0.12),
    "flared skirt": (0.6, 0.3, 0.22),
    "swing hem": (0.8, 0.1, 0.17),
    "peplum hem": (0.5, 0.5, 0.33),
}
# Length from the shoulder, then the ease at the shoulder, halfway and the cuff, all in cm.
_SLEEVES = {
    "cap sleeves": (7, 0.6, 0.9, 1.3),
    "short sleeves": (18, 0.6, 0.9, 1.3),
    "puff sleeves": (20, 2.2, 3.8, 0.5),
    "bell sleeves": (44, 0.6, 1.0, 5.5),
    "long sleeves": (51, 0.6, 0.8, 0.8),
}
# The most that a trouser leg narrows per cm of drop, and how many cm it widens below the knee.
_LEGS = {"slim leg": (0.3, 0), "straight leg": (0.07, 0), "bootcut leg": (0.2, 4.5), "wide leg": (0.02, 1.5)}


def dress(figure: Figure, piece: Piece, front: bool = True, hollow: bool = False) -> list[Surface]:
    """The surfaces of one garment, seen from the front or the back. `hollow` shows its inside too."""
    cut = piece.cut
    if cut.category == "pants":
        return _trousers(figure, piece)
    hem = _HEMS_CM[cut.length.split()[0]]
    if cut.category == "skirt":
        return [_textured(_trunk(figure, cut, NATURAL_WAIST_CM + 1, hem), cloth.lower_piece(piece, hem))]
    neck = float(figure.joints[NECK, 1])
    trunk = _trunk(figure, cut, neck + 1, hem)
    surfaces = [_textured(trunk, cloth.bodice(piece, neck, hem, front))]
    if hollow:
        yoke = trunk.faces[trunk.vertices[trunk.faces[:, 0], 1] > _ARMPIT_CM - 6]
        shown = slice(yoke.max() + 1)
        far_side = cloth.bodice(piece, neck, hem, not front)
        surfaces.append(
            _textured(Tube(trunk.vertices[shown], yoke, trunk.flat[shown]), far_side, inside=True)
        )
    if cut.sleeves in _SLEEVES:
        surfaces += _sleeves(figure, piece)
    return surfaces


def _textured(tube: Tube, panel: Panel, inside: bool = False) -> Surface:
    return Surface(tube.vertices, tube.faces, panel.uv(tube.flat), panel.texture(), inside)


def _trunk(figure: Figure, cut: Cut, top: float, hem: float) -> Tube:
    y = levels(top, hem)
    ease, taper, spread = _SILHOUETTES[cut.flare]
    ease += 0.9 * (cut.category == "outerwear")
    body = slices(figure.vertices[edges_of(_TRUNK, 0.35)], y)
    body = hang(body, y, 0.45) + np.interp(y, [_ARMPIT_CM - 8, _ARMPIT_CM + 8], [ease, min(ease, 0.6)])
    waist = WAISTS_CM.get(cut.waist, NATURAL_WAIST_CM)
    above = y[:, 0] >= waist
    reach = hang(body, y, 0.05 if cut.waist == "drop waist" else taper)
    if cut.category != "skirt" and cut.waist not in ("seamless waist", "drop waist"):
        reach += (body - reach) * np.interp(y, [waist, waist + 9], [1, 0])
    if cut.category == "skirt" or cut.waist != "seamless waist":
        reach[~above] = hang(body[~above], y[~above], taper)
    fall = np.maximum(waist - y, 0)
    if spread > 0.05:
        # A full skirt never narrows, and flares from the waist or the hips, whichever is wider.
        reach[~above] = hang(np.maximum(reach, body)[~above], y[~above], 0)
    reach += spread * fall * (1 - fall / 260)
    if cut.flare == "tiered skirt":
        reach += 1.6 * (fall % TIER_CM) / TIER_CM
    return loft(reach, y, _folds(cut, fall, spread, y))


def _folds(cut: Cut, fall: Floats, spread: float, y: Floats) -> Floats:
    if cut.flare == "pleated skirt":
        return np.minimum(0.05 * fall, 0.5 + 0.006 * fall) * np.sin(20 * ANGLES + np.pi / 4)
    waves = np.sin(13 * ANGLES + 1.5 * np.sin(3 * ANGLES) + y / 60) + 0.4 * np.sin(7 * ANGLES - y / 25)
    gathers = 0.16 * np.exp(-(((fall - 5) / 9) ** 2)) * (cut.waist != "seamless waist") * (y < _ARMPIT_CM - 8)
    return (np.minimum((0.003 + 0.13 * spread) * fall, 1.5) + gathers) * waves


def _sleeves(figure: Figure, piece: Piece) -> list[Surface]:
    length, *eases = _SLEEVES[piece.cut.sleeves]
    panel = cloth.fabric(piece)
    # Each sleeve is lofted upright, with the shoulder at this height, and then turned to lie along the arm.
    shoulder_cm = 100
    panel.band(shoulder_cm - length, cloth.seam_colour(piece), 2.4)
    texture, surfaces = panel.texture(), []
    for shoulder, elbow, wrist in zip(SHOULDERS, ELBOWS, WRISTS, strict=True):
        origin = figure.joints[shoulder]
        up = origin - figure.joints[elbow if length < 30 else wrist]
        up /= np.linalg.norm(up)
        across = np.cross(up, [0, 0, 1])
        across /= np.linalg.norm(across)
        frame = np.stack([across, up, np.cross(across, up)])
        arm = (figure.vertices[edges_of((shoulder, elbow), 0.3)] - origin) @ frame.T
        top = arm[..., 1].max() - 0.3
        y = levels(top, -length)
        ease = np.interp(-y, [-top, 0, 0.6 * length, length], [-0.6, *eases])
        ease += 0.6 * (piece.cut.category == "outerwear")
        tube = loft(hang(slices(arm, y), y, 0.25) + ease, y, 0.11 * (ease - 0.5) * np.sin(9 * ANGLES))
        uv = panel.uv(tube.flat + np.array([0, shoulder_cm]))
        surfaces.append(Surface(tube.vertices @ frame + origin, tube.faces, uv, texture))
    return surfaces


def _trousers(figure: Figure, piece: Piece) -> list[Surface]:
    y = levels(NATURAL_WAIST_CM + 1, _CROTCH_CM)
    seat = loft(
        slices(figure.vertices[edges_of(_TRUNK, 0.35)], y) + np.interp(y, [_CROTCH_CM, 87], [-3, 0.6]), y
    )
    surfaces = [_textured(seat, cloth.lower_piece(piece, _ANKLE_CM))]
    taper, widening = _LEGS[piece.cut.flare]
    y = levels(_CROTCH_CM + 12, _ANKLE_CM)
    for leg in zip(HIPS, KNEES, strict=True):
        reach = hang(slices(figure.vertices[edges_of(leg, 0.3)], y), y, taper)
        reach += np.interp(y, [_ANKLE_CM, 46, 80, 87], [0.7 + widening, 0.7, 0.7, 0])
        creases = 0.2 * np.sin(5 * ANGLES + y / 7) * (y < _CROTCH_CM)
        surfaces.append(_textured(loft(reach, y, creases), cloth.fabric(piece)))
    return surfaces
