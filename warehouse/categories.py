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


CATEGORY_SPECS = (
    CategorySpec("dress", "Dresses", outfit_search="dress"),
    CategorySpec("top", "Tops", outfit_search="top"),
    CategorySpec("outerwear", "Outerwear", outfit_search="jacket"),
    CategorySpec("pants", "Pants", outfit_search="pants"),
    CategorySpec("skirt", "Skirts", outfit_search="skirt"),
    CategorySpec("jumpsuit", "Jumpsuits"),
)
CATEGORIES = tuple(spec.category for spec in CATEGORY_SPECS)
CATEGORY_CHOICES = f"{', '.join(CATEGORIES[:-1])} or {CATEGORIES[-1]}"

# Pydantic checks settings against the Literal. A type checker cannot evaluate one that is computed.
if TYPE_CHECKING:
    Category = str
else:
    Category = Literal[CATEGORIES]
