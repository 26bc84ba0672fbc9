"""The text prompts for SigLIP's zero-shot labels. Their embeddings ship, so no text tower is loaded."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from models.arrays import Floats

FILE = Path(__file__).with_name("phrases.npz")
LOGIT_SCALE = 117.3  # SigLIP's own, from cosines to logits

ITEMS = {
    "dress": ["a dress"],
    "outerwear": ["a coat", "a jacket", "a blazer", "a cardigan", "a vest", "a cape"],
    "pants": ["pants", "jeans", "leggings", "shorts", "tights"],
    "skirt": ["a skirt"],
    "top": ["a blouse", "a shirt", "a sweater", "a t-shirt", "a top", "a sweatshirt"],
}
"""The paper's Table 1."""
CATEGORIES = tuple(ITEMS)
REST_OF_PERSON = [
    *("bare legs", "bare arms", "hands", "a face", "hair"),
    *("a handbag", "shoes", "boots", "a scarf", "a belt"),
]
SWIMWEAR = ["a bikini", "a swimsuit", "underwear", "lingerie", "a bra and briefs"]
NOT_CLOTHES = [
    *("a landscape", "a street", "a room", "an animal", "food", "a document", "a face"),
    *("a handbag", "shoes", "an object", "nothing"),
]


def _outfits() -> dict[str, set[str]]:
    """Whole outfits, each with the categories in it."""
    below = {name: {"pants"} for name in ("pants", "jeans", "shorts")}
    below |= {"a skirt": {"skirt"}, "a skirt and tights": {"skirt", "pants"}}
    inner = {"a dress": {"dress"}, "a long dress": {"dress"}, "a dress and tights": {"dress", "pants"}}
    inner |= {f"{top} and {name}": {"top", *worn} for top in ITEMS["top"][:4] for name, worn in below.items()}
    outfits = inner | {name: {"swimwear"} for name in SWIMWEAR}
    for outer in ITEMS["outerwear"][:3]:
        outfits |= {f"{outer} over {name}": {"outerwear", *worn} for name, worn in inner.items()}
        outfits |= {f"{outer} and {name}": {"outerwear", *worn} for name, worn in below.items()}
    return outfits


OUTFITS = _outfits()


def wordings() -> dict[str, list[str]]:
    """Each phrase, and the sentences whose embeddings are averaged for it."""
    things = [name for names in (*ITEMS.values(), REST_OF_PERSON, SWIMWEAR, NOT_CLOTHES) for name in names]
    return {name: [name.removeprefix("a "), f"a photo of {name}."] for name in things} | {
        f"wearing {name}": [f"a photo of a person wearing {name}"] for name in OUTFITS
    }


def log_shares(embeddings: Floats, *others: list[str]) -> Floats:
    """(n, 5 + others): the log probability that each shows a category, or one of the other lists' things."""
    logits = np.stack([logsumexp(_logits(embeddings, names)) for names in (*ITEMS.values(), *others)], -1)
    return logits - logsumexp(logits)[..., None]


def outfit_odds(embedding: Floats) -> dict[str, float]:
    """The log odds that a whole person wears each category, and `swimwear`."""
    logits = _logits(embedding, [f"wearing {name}" for name in OUTFITS])
    odds = {}
    for category in (*CATEGORIES, "swimwear"):
        worn = np.array([category in categories for categories in OUTFITS.values()])
        prior = np.log(worn.sum() / (~worn).sum())
        odds[category] = float(logsumexp(logits[worn]) - logsumexp(logits[~worn]) - prior)
    return odds


def logsumexp(logits: ArrayLike) -> Floats:
    """Over the last axis. SciPy's has more overhead than these small arrays have work."""
    return np.logaddexp.reduce(np.asarray(logits), axis=-1)


def _logits(embeddings: Floats, phrases: list[str]) -> Floats:
    return LOGIT_SCALE * embeddings @ np.stack([_embedded()[phrase] for phrase in phrases], axis=1)


@cache
def _embedded() -> dict[str, Floats]:
    with np.load(FILE) as file:
        return dict(zip(file["phrases"].tolist(), file["embeddings"].astype(np.float32), strict=True))
