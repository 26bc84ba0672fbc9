"""Whole pictures: a person in her clothes, a garment alone, and the edited copies that shops make."""

from collections.abc import Sequence
from io import BytesIO
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from orchestration.demo.people import Colour, Person
from orchestration.demo.pictures import portrait
from orchestration.demo.pictures.canvas import Camera, photograph
from orchestration.demo.pictures.figure import STATURE_CM, Figure
from orchestration.demo.pictures.garments import dress
from orchestration.demo.pictures.panel import mix
from orchestration.demo.wardrobe import Piece

PERSON_SIZE, GARMENT_SIZE = (352, 528), (432, 432)
_ROOM_CM = 204  # the picture's height: room for the tallest, with a margin
_BACKDROP = (247, 245, 241)
_WALLS = (226, 220, 210), (208, 216, 218), (222, 208, 204), (206, 212, 200), (214, 210, 222), (232, 226, 214)
# One scale for each category, so that length shows. The longest fits the centre that ResNet-50 crops to.
_FRAMES_CM = {"dress": 162, "top": 108}


def person_picture(
    figure: Figure, person: Person, pieces: Sequence[Piece], on_location: bool, random: Random
) -> Image.Image:
    """A full-length photo of her in `pieces`: before a random wall if `on_location`, else in a studio."""
    span = _ROOM_CM * STATURE_CM / person.height
    aim = (random.uniform(-1, 1) * (10 if on_location else 2), 0.455 * span)
    camera = Camera(PERSON_SIZE, span, aim, turn=random.uniform(-0.2, 0.2))
    layers = [portrait.body(figure, person) + portrait.hair(figure, person)]
    layers += [dress(figure, piece) for piece in pieces]
    backdrop = _wall(random) if on_location else Image.new("RGB", PERSON_SIZE, (232, 227, 220))
    return photograph(
        layers, camera, _with_shadow(backdrop, feet=0.5 - aim[0] / span * PERSON_SIZE[1] / PERSON_SIZE[0])
    )


def garment_picture(form: Figure, piece: Piece, view: str) -> Image.Image:
    """A catalogue photo of the garment's front or back, on an invisible dress form."""
    surfaces = dress(form, piece, front=view == "front", hollow=True)
    heights = np.concatenate([surface.vertices[:, 1] for surface in surfaces])
    aim = (0, (heights.min() + heights.max()) / 2)
    camera = Camera(GARMENT_SIZE, _FRAMES_CM[piece.cut.category], aim, turn=0 if view == "front" else np.pi)
    return photograph([surfaces], camera, Image.new("RGB", GARMENT_SIZE, _BACKDROP))


def edited(picture: Image.Image, edit: str) -> Image.Image:
    match edit:
        case "resized":
            return ImageOps.scale(picture, 0.7)
        case "recompressed":
            return Image.open(BytesIO(jpeg(picture, quality=45)))
        case "bordered":
            return ImageOps.expand(ImageOps.scale(picture, 0.85), 14, (40, 38, 36))
    return ImageOps.mirror(ImageOps.scale(picture, 0.9))


def jpeg(picture: Image.Image, quality: int = 90) -> bytes:
    file = BytesIO()
    picture.save(file, "JPEG", quality=quality, comment="Synthetic: drawn by the Dressform demo.")
    return file.getvalue()


def _wall(random: Random) -> Image.Image:
    width, height = PERSON_SIZE
    paint: Colour = random.choice(_WALLS)
    wall = Image.new("RGB", PERSON_SIZE, paint)
    pen = ImageDraw.Draw(wall)
    skirting, bay = height * random.uniform(0.78, 0.86), random.randint(90, 170)
    top, arch = random.randint(20, 110), random.choice((4, bay // 2))
    for left in range(-random.randrange(bay), width, bay):
        box = (left + 12, top, left + bay - 12, skirting - 30)
        pen.rounded_rectangle(box, arch, mix(paint, (0, 0, 0), 0.05), corners=(True, True, False, False))
    pen.rectangle((0, skirting - 10, width, skirting), mix(paint, (255, 255, 255), 0.5))
    pen.rectangle((0, skirting, width, height), mix(random.choice(_WALLS), (150, 140, 130), 0.4))
    return wall


def _with_shadow(backdrop: Image.Image, feet: float) -> Image.Image:
    """The backdrop with a shadow on the floor. `feet` is its place, as a share of the picture's width."""
    width, height = (side // 4 for side in backdrop.size)
    shade = Image.radial_gradient("L").resize((width, height)).point(lambda level: level // 14)
    ImageDraw.Draw(shade).ellipse((feet * width - 15, 0.94 * height, feet * width + 21, 0.975 * height), 70)
    backdrop.paste(
        (40, 34, 30),
        mask=shade.filter(ImageFilter.GaussianBlur(2)).resize(backdrop.size, Image.Resampling.BILINEAR),
    )
    return backdrop
