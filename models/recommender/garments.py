"""Garment inputs to the recommenders. None of them describes a wearer, which would leak the label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.arrays import Floats, Ints, sample_indices
from models.recommender.attributes import frequent_words

COMPONENTS = 512
"""Principal components kept of the photo features. Up to this many garments, nothing is lost."""
COMPONENT_SAMPLE = 2048
BLOCK = 4096
"""Garments at a time, so that temporary arrays stay small."""


@dataclass(frozen=True)
class Garments:
    category: str
    style: Ints
    """Shared by all colourways and listings of one design, which a split keeps together."""
    source: Ints
    text: Sequence[str]
    name: Sequence[str]
    colour: Sequence[str]
    listed: Sequence[str]
    """The sizes and dimensions that its chart lists, as words."""
    cut: Floats
    """(garments, measures): the chart's measurements at one size in cm, NaN where not charted."""
    photos: Floats
    """(garments, 2048): ResNet features, zero without a photo. No columns if no garment has one."""
    listing: Ints | None = None
    """Shared by the colourways that a shop lists as one product. None if each style is listed once."""

    def __len__(self) -> int:
        return len(self.style)

    @property
    def product(self) -> Ints:
        """A shop picks its models for each product, so wears are learned by product and not by style."""
        return self.style if self.listing is None else self.listing

    @property
    def described(self) -> bool:
        """Whether any garment has text, a name, a photo or a chart. A file of orders alone gives none."""
        return any(self.text) or any(self.name) or self.photos.size > 0 or not np.isnan(self.cut).all()

    @cached_property
    def words(self) -> Floats:
        """ViBE's binary attributes."""
        return frequent_words(self.text, self.category)

    @cached_property
    def photo_components(self) -> Floats:
        """ViBE's photo features as principal components. A linear first layer is indifferent to rotation."""
        return _components(self.photos, power=1, whitening=0)

    @cached_property
    def photo_directions(self) -> Floats:
        """Photo features as unit vectors, for cosine similarity.

        A square root stops a few strong channels from deciding, and partial whitening does the same for
        the few directions, mostly colour, in which a catalogue varies most.
        """
        components = _components(self.photos, power=0.5, whitening=0.5)
        return components / np.maximum(np.linalg.norm(components, axis=1, keepdims=True), 1e-9)


def _components(photos: Floats, power: float, whitening: float) -> Floats:
    pictured = np.asarray(photos.any(1))
    if not pictured.any():
        return np.zeros((len(photos), 0), np.float32)
    sample = photos[sample_indices(pictured, COMPONENT_SAMPLE)] ** power
    mean = sample.mean(0)
    _, spread, axes = np.linalg.svd(sample - mean, full_matrices=False)
    kept = min(COMPONENTS, int((spread > 1e-4 * spread[0]).sum()))
    projection = axes[:kept].T / spread[:kept] ** whitening
    blocks = [(photos[at : at + BLOCK] ** power - mean) @ projection for at in range(0, len(photos), BLOCK)]
    return np.concatenate(blocks) * pictured[:, None]
