"""The style map's training data: outfit photos, their wearers and their features."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats, Ints


@dataclass(frozen=True)
class Outfits:
    """One row per photo and category. Every copy of a photo has the same duplicate group and wearer."""

    categories: NDArray[np.str_]
    people: Ints
    duplicate_groups: Ints
    shape_types: Ints
    bodies: Floats  # (photos, 15): the wearer's body features
    features: dict[str, Floats]  # (photos, F) garment features of each kind: handcrafted and learned

    def take(self, rows: Ints) -> "Outfits":
        columns = {name: column[rows] for name, column in vars(self).items() if name != "features"}
        return Outfits(**columns, features={kind: values[rows] for kind, values in self.features.items()})

    def by_category(self, groups: Ints, minimum: int) -> Iterator[tuple[str, Ints]]:
        """The rows of each category in which two or more shape types have `minimum` distinct `groups`."""
        for category in np.unique(self.categories).tolist():
            inside = self.categories == category
            first = np.unique(groups[inside], return_index=True)[1]
            types, counts = np.unique(self.shape_types[inside][first], return_counts=True)
            if (counts >= minimum).sum() > 1:
                yield category, np.flatnonzero(inside & np.isin(self.shape_types, types[counts >= minimum]))


def garment_features(hsv: Floats, words: Floats, embedding: Floats) -> dict[str, Floats]:
    """Both kinds of feature. Handcrafted is equation 2, square-rooted so that cosines compare it well."""
    return {"handcrafted": np.sqrt(np.hstack([hsv, words])), "learned": embedding}
