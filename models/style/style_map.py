"""The style map of one category: from garment features to the shape types that wear them."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.utils.extmath import randomized_svd

from models.arrays import Floats, Ints
from models.style.affinity import Clusters, find_clusters, nearest
from models.style.densities import Densities
from models.style.propagation import propagation_matrix, selection_matrix
from models.style.settings import StyleSettings

AXES_SAMPLE = 4000  # photos; enough to place the leading principal axes
PHOTOS_PER_AXIS = 4  # later axes of a small sample are noise, and blur the densities


def l2_normalise(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def style_distance(these: Floats, those: Floats) -> Floats:
    """Squared distance between unit rows."""
    return np.maximum(2 - 2 * these @ those.T, 0)


@dataclass(frozen=True)
class Projection:
    """Centres F features and keeps their D principal components, as unit rows."""

    centre: Floats  # (F,)
    axes: Floats  # (F, D)

    @classmethod
    def fit(cls, features: Floats, settings: StyleSettings) -> "Projection":
        sample = features[np.random.default_rng(settings.seed).permutation(len(features))[:AXES_SAMPLE]]
        centre = sample.mean(axis=0)
        width = min(settings.dimensions, max(2, len(sample) // PHOTOS_PER_AXIS))
        return cls(centre, randomized_svd(sample - centre, width, n_iter=2, random_state=settings.seed)[2].T)

    def __call__(self, features: Floats) -> Floats:
        return l2_normalise((features @ self.axes - self.centre @ self.axes).astype(np.float64))


@dataclass(frozen=True)
class StyleClusters:
    """C style clusters, each with its propagation and selection as one matrix."""

    exemplars: Floats  # (C, D)
    matrices: Floats  # (C, D, D)

    @classmethod
    def fit(
        cls, points: Floats, shape_types: Ints, clusters: Clusters, settings: StyleSettings
    ) -> "StyleClusters":
        grams = {k: points[shape_types == k].T @ points[shape_types == k] for k in np.unique(shape_types)}
        matrices = []
        for cluster in range(len(clusters.exemplars)):
            inside = clusters.labels == cluster
            extended = np.sum([grams[k] for k in np.unique(shape_types[inside])], axis=0)
            propagate = propagation_matrix(points[inside], extended, settings.propagation)
            matrices.append(propagate @ selection_matrix(points[inside] @ propagate, settings.selection))
        return cls(points[clusters.exemplars], np.stack(matrices))

    def __call__(self, points: Floats) -> Floats:
        """The propagated and selected features (n, D), normalised, as their length reflects only a count."""
        labels = nearest(points, self.exemplars, style_distance)
        refined = np.empty_like(points)
        for cluster, matrix in enumerate(self.matrices):
            refined[labels == cluster] = points[labels == cluster] @ matrix
        return l2_normalise(refined)


@dataclass(frozen=True)
class StyleMap:
    """A fitted map: features are projected, refined by their style cluster, then scored for each type."""

    projection: Projection
    styles: StyleClusters
    densities: Densities

    def log_odds(self, features: Floats) -> Floats:
        """Each shape type's log odds for any garments, as (photos, K)."""
        return self.densities.log_odds(self.styles(self.projection(features)))

    def posteriors(self, features: Floats) -> Floats:
        return expit(self.log_odds(features))

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = vars(self.projection) | vars(self.styles) | vars(self.densities)
        np.savez(file := io.BytesIO(), **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "StyleMap":
        saved = np.load(io.BytesIO(data))
        return cls(
            Projection(saved["centre"], saved["axes"]),
            StyleClusters(saved["exemplars"], saved["matrices"]),
            Densities(saved["shape_types"], saved["means"], saved["whiteners"], float(saved["sharpness"])),
        )


def fit_style_map(features: Floats, shape_types: Ints, settings: StyleSettings) -> tuple[StyleMap, Clusters]:
    """Fit to garment features (photos, F) and their wearers' shape types (photos,), of two or more types."""
    projection = Projection.fit(features, settings)
    points = projection(features)
    clusters = find_clusters(points, style_distance, seed=settings.seed)
    styles = StyleClusters.fit(points, shape_types, clusters, settings)
    return StyleMap(projection, styles, Densities.fit(styles(points), shape_types)), clusters
