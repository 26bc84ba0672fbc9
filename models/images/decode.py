"""Decodes a photo file's bytes to upright sRGB pixels. Every stage and command reads photos through it."""

import io
import math
import struct
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from models.errors import ModelError

Pixels = NDArray[np.uint8]  # (height, width, 3), RGB

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
MAX_MEGAPIXELS = 100.0
SIDEWAYS = {5, 6, 7, 8}  # the EXIF orientations that swap width and height

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `decode` applies the user's limit, which may exceed Pillow's


class PhotoError(ModelError):
    """A file cannot be used as a photo. The message is the reason."""


@dataclass(frozen=True)
class Photo:
    """A decoded photo. `pixels` may be scaled down; `width` and `height` are the file's, when upright."""

    pixels: Pixels
    width: int
    height: int
    jpeg_step: float = 1.0  # the mean quantisation step, which grows with compression; 1 in other formats


def decode(data: bytes, side: int | None = None, max_megapixels: float = MAX_MEGAPIXELS) -> Photo:
    """Decode a photo so that its longer side is at most `side`, or raise `PhotoError`.

    Transparent pixels become white, and an animation gives its first frame.
    """
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        width, height = image.size
        if width * height > max_megapixels * 1e6:
            raise PhotoError(
                f"the photo has {width} x {height} pixels, over the limit of {max_megapixels:g} megapixels"
            )
        scale = min(1.0, side / max(width, height)) if side else 1.0
        # A JPEG decodes straight to a fraction of its size, whose last row and column are partly padding.
        _, box = image.draft(None, (math.ceil(width * scale), math.ceil(height * scale))) or (None, None)
        image.load()
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        profile = image.info.get("icc_profile")
        orientation = _orientation(image)
        steps = getattr(image, "quantization", {}).get(0, [1])
        image = _in_srgb(_opaque(image).resize(size, Image.Resampling.BILINEAR, box), profile)
    except UnidentifiedImageError:
        raise PhotoError(f"the file is not a photo in one of {', '.join(FORMATS)}") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError, struct.error) as error:
        raise PhotoError(f"the photo is damaged or cut short ({str(error).strip()})") from None
    if orientation in SIDEWAYS:
        width, height = height, width
    return Photo(np.asarray(_upright(image, orientation)), width, height, max(1.0, sum(steps) / len(steps)))


def decode_stored(data: bytes, side: int | None = None) -> Photo:
    """Decode a photo of the `images` table, which has already passed the user's pixel limit."""
    return decode(data, side, math.inf)


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation that remains to be applied. Broken EXIF data counts as upright."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, struct.error):
        return 1


def _upright(image: Image.Image, orientation: int) -> Image.Image:
    if orientation == 1:
        return image
    image.info = {}
    image.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(image)


def _opaque(image: Image.Image) -> Image.Image:
    """Convert to 8-bit RGB, CMYK or grey, with any transparency composited over white."""
    if image.mode.startswith("I"):  # Pillow would clip 16 bits, and not scale them
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    transform = _colour_transform(profile, image.mode) if profile else None
    if transform:
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _colour_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """From an embedded profile to sRGB. Like a browser, this ignores a profile that is broken."""
    try:
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        if "sRGB" in ImageCms.getProfileDescription(source):
            return None
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
