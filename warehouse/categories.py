"""The garment categories. Settings, parsers, macros and pages all take them from here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal


@dataclass(frozen=True)
class CategorySpec:
    """One category. Its fields are the columns of the published table `categories`."""

    category: str
    heading: str
    """The heading that pages put over a list of such garments."""
    outfit_search: str | None = None
    """The word that finds celebrities' outfit photos. None leaves the category out of the style map."""
    ease_cm: tuple[float | None, float | None, float | None] = (6, 6, 7)
    """How much larger than the body a woven garment is at bust, waist and hips. None if not covered."""


CATEGORY_SPECS = (
    CategorySpec("dress", "Dresses", outfit_search="dress"),
    CategorySpec("top", "Tops", outfit_search="top", ease_cm=(8, 10, None)),
    CategorySpec("outerwear", "Outerwear", outfit_search="jacket", ease_cm=(12, 14, None)),
    CategorySpec("pants", "Pants", outfit_search="pants", ease_cm=(None, 2, 5)),
    CategorySpec("skirt", "Skirts", outfit_search="skirt", ease_cm=(None, 2, 5)),
    CategorySpec("jumpsuit", "Jumpsuits"),
)
CATEGORIES = tuple(spec.category for spec in CATEGORY_SPECS)
HEADINGS = {spec.category: spec.heading for spec in CATEGORY_SPECS}
CATEGORY_CHOICES = f"{', '.join(CATEGORIES[:-1])} or {CATEGORIES[-1]}"

# Pydantic checks settings against the Literal. A type checker cannot evaluate one that is computed.
if TYPE_CHECKING:
    Category = str
else:
    Category = Literal[CATEGORIES]
