"""Zero-shot classification of a product photo with SigLIP.

The prompts' embeddings ship in `prompts.npz`, so no text tower is loaded. After changing PROMPTS, run
`python -m models.images.outfit.build --prompts`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import softmax

from models.arrays import Floats
from models.images.decode import Pixels
from models.images.outfit.phrases import ITEMS, LOGIT_SCALE, NOT_CLOTHES, SWIMWEAR
from models.images.outfit.siglip import Siglip

FILE = Path(__file__).with_name("prompts.npz")
OTHER = "other"  # not a garment, or an outfit in which it is unclear which piece is for sale
MIN_PROBABILITY = 0.8  # a garment in the wrong list is worse than one that is listed in `rejects`
MIN_CONTRAST = 2.0  # standard deviation in levels of 255: SigLIP would name a garment even in a blank picture

_GARMENTS = ITEMS | {"jumpsuit": ["a jumpsuit", "a romper", "overalls"]}
_TWO_PIECES = [
    f"a person wearing {upper} and {lower}"
    for upper in ("a blouse", "a t-shirt", "a sweater", "a jacket", "a coat")
    for lower in ("pants", "jeans", "shorts", "a skirt")
] + ["a person wearing a jacket and a dress", "a person wearing a coat and a dress"]
_THINGS = [
    "jewellery",
    "a hat",
    "a scarf",
    "a belt",
    "socks",
    "sunglasses",
    "a gift card",
    "a logo",
    "cosmetics",
]
PROMPTS = {
    **{name: category for category, names in _GARMENTS.items() for name in names},
    "a person wearing a dress": "dress",
    "a person wearing a jumpsuit": "jumpsuit",
    **dict.fromkeys([*_TWO_PIECES, *_THINGS, *NOT_CLOTHES, *SWIMWEAR], OTHER),
}
"""What a photo may show, and the category that this means."""


def wordings() -> dict[str, list[str]]:
    """Each prompt, and the sentences whose embeddings are averaged for it."""
    return {prompt: [prompt.removeprefix("a "), f"a photo of {prompt}."] for prompt in PROMPTS}


def categories_shown(photos: Sequence[Pixels], siglip: Siglip) -> list[str | None]:
    """Each photo's category, or None unless one has a probability of MIN_PROBABILITY."""
    embeddings = np.concatenate(
        [siglip.embed(each, np.ones((1, len(each)))) for each in siglip.tokens(photos)]
    )
    by_prompt = softmax(LOGIT_SCALE * embeddings @ _prompt_embeddings().T, axis=1)  # (photos, prompts)
    names = list(_GARMENTS)
    by_category = by_prompt @ np.equal.outer(list(PROMPTS.values()), names)  # (photos, categories)
    return [
        names[row.argmax()] if row.max() >= MIN_PROBABILITY and photo.std() >= MIN_CONTRAST else None
        for photo, row in zip(photos, by_category, strict=True)
    ]


@cache
def _prompt_embeddings() -> Floats:
    with np.load(FILE) as file:
        embedded = dict(zip(file["phrases"].tolist(), file["embeddings"].astype(np.float32), strict=True))
    return np.stack([embedded[prompt] for prompt in PROMPTS])
