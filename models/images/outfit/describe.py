"""Takes a photo to a `Region`: the category check, mask and style features of one garment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from models.errors import ModelError
from models.images.decode import MAX_MEGAPIXELS, Pixels, decode, decode_stored
from models.images.landmarks import POSE_SIDE, Pose, mask_png
from models.images.outfit.foreground import foreground
from models.images.outfit.histograms import Floats, hsv_histogram, word_histogram
from models.images.outfit.phrases import CATEGORIES, NOT_CLOTHES, SWIMWEAR, log_shares
from models.images.outfit.siglip import SQUARE, Siglip, load_siglip
from models.images.outfit.worn import PERSON_GRID, Outfit, person_box
from models.images.settings import ImageSettings

LEAST_PERSON = 400  # pixels
LEAST_GARMENT = 0.02  # of the person's pixels
LEAST_CONTRAST = 2.0  # levels of 255: SigLIP would name a garment even in a blank picture
ADVICE = {
    "several_people": "The photo shows several people. Crop it to one.",
    "cut_off": "The {category} lies outside the photo. Use one that shows all of it.",
    "swimwear_or_underwear": "The photo seems to show swimwear or underwear, which Dressform leaves out.",
    "no_garment": "No dress, top, outerwear, pants or skirt can be made out in the photo. Use a clearer one.",
    "other_category": "The photo does not seem to show the category `{category}`. Name another, or none.",
    "unsupported_category": "The style map does not cover the category `{category}`.",
}


@dataclass(frozen=True)
class Region:
    status: str
    """`ok`, `no_person`, or a key of `ADVICE`. Only `ok` has a mask and features."""
    category: str | None = None
    category_score: float | None = None
    mask: NDArray[np.bool_] = field(default_factory=lambda: np.zeros((0, 0), bool))
    hsv: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    words: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    embedding: Floats = field(default_factory=lambda: np.zeros(0, np.float32))

    def to_row(self) -> dict[str, Any]:
        row = {"status": self.status, "category_score": self.category_score}
        if self.status != "ok":
            return row
        features = {"hsv": self.hsv, "words": self.words, "embedding": self.embedding}
        return row | features | {"mask": mask_png(self.mask)}


def describe_outfits(rows: Sequence[Mapping[str, Any]], settings: ImageSettings, device: str) -> list[Region]:
    """Describe rows of `poses` with a `photo` and a `category` added. Each distinct photo is encoded once."""
    poses = {row["photo"]: Pose.from_row(row) for row in rows}
    photos = {data: decode_stored(data, POSE_SIDE).pixels for data in poses if not _pose_problem(poses[data])}
    outfits = {}
    if photos:
        siglip = load_siglip(settings.weights, device)
        tokens = siglip.tokens(
            [pixels[person_box(poses[data])] for data, pixels in photos.items()], PERSON_GRID
        )
        outfits = {
            data: Outfit(pixels, poses[data], siglip, seen)
            for (data, pixels), seen in zip(photos.items(), tokens, strict=True)
        }
    return [
        Region(problem)
        if (problem := _pose_problem(poses[row["photo"]]))
        else _worn_region(outfits[row["photo"]], row["category"], settings)
        for row in rows
    ]


def describe_photo(
    data: bytes,
    category: str | None,
    settings: ImageSettings,
    pose_weights: Path | None = None,
    device: str = "cpu",
    max_megapixels: float = MAX_MEGAPIXELS,
) -> Region:
    """Describe a garment, worn or alone: the one of `category`, or else the most prominent.

    Nothing is stored. A photo that cannot be used raises `ModelError`.
    """
    from models.images.pose import detect

    pixels = decode(data, POSE_SIDE, max_megapixels).pixels
    pose = detect(pixels, pose_weights, device)
    siglip = load_siglip(settings.weights, device)
    problem = _pose_problem(pose)
    if problem == "no_person":
        region = _unworn_region(pixels, category, siglip, settings)
    elif problem:
        region = Region(problem)
    else:
        outfit = Outfit(pixels, pose, siglip, siglip.tokens([pixels[person_box(pose)]], PERSON_GRID)[0])
        region = _worn_region(outfit, category or outfit.most_prominent(), settings)
    if region.status != "ok":
        raise ModelError(ADVICE[region.status].format(category=region.category))
    return region


def _pose_problem(pose: Pose) -> str | None:
    """Why the photo cannot be used, if so. A seated or cut-off person may still show a garment."""
    if pose.mask.sum() < LEAST_PERSON:
        return "no_person"
    return pose.status if pose.status == "several_people" else None


def _worn_region(outfit: Outfit, category: str, settings: ImageSettings) -> Region:
    if category not in CATEGORIES:
        return Region("unsupported_category", category)
    score, mask = outfit.scores[category], outfit.garment(category)
    problems = {
        "swimwear_or_underwear": outfit.is_swimwear,
        "cut_off": not outfit.reaches(category),
        "other_category": score < settings.category_threshold,
        "no_garment": mask.sum() < LEAST_GARMENT * outfit.person.sum(),
    }
    if any(problems.values()):
        return Region(max(problems, key=problems.__getitem__), category, score)
    features = _features(
        outfit.pixels[outfit.box], mask[outfit.box], outfit.siglip, outfit.tokens, PERSON_GRID
    )
    return Region("ok", category, score, mask, *features)


def _unworn_region(pixels: Pixels, category: str | None, siglip: Siglip, settings: ImageSettings) -> Region:
    if category and category not in CATEGORIES:
        return Region("unsupported_category", category)
    if pixels.std((0, 1)).max() < LEAST_CONTRAST:
        return Region("no_garment")
    tokens = siglip.tokens([pixels])[0]
    *shares, swimwear, nothing = np.exp(
        log_shares(siglip.embed(tokens, np.ones((1, len(tokens)))), SWIMWEAR, NOT_CLOTHES)[0]
    )
    if max(swimwear, nothing) > sum(shares):
        return Region("swimwear_or_underwear" if swimwear > nothing else "no_garment")
    category = category or CATEGORIES[np.argmax(shares)]
    # Unworn, a short dress and a long top look alike, so the category that the user names is trusted more.
    score = float(np.sqrt(shares[CATEGORIES.index(category)] / max(shares)))
    if score < settings.category_threshold**2:
        return Region("other_category", category, score)
    mask = foreground(pixels)
    return Region("ok", category, score, mask, *_features(pixels, mask, siglip, tokens, SQUARE))


def _features(
    pixels: Pixels, mask: NDArray[np.bool_], siglip: Siglip, tokens: Tensor, grid: tuple[int, int]
) -> tuple[Floats, Floats, Floats]:
    patches = cv2.resize(mask.astype(np.float32), grid[::-1], interpolation=cv2.INTER_AREA)
    embedding = siglip.embed(tokens, patches.reshape(1, -1))[0]
    return hsv_histogram(pixels, mask), word_histogram(pixels, mask), embedding
