"""Fitting the style map of every category."""

from dataclasses import dataclass

from models.arrays import Floats, Ints
from models.style.affinity import Clusters
from models.style.evaluation import choose_features
from models.style.outfits import Outfits
from models.style.settings import StyleSettings
from models.style.style_map import StyleMap, fit_style_map


@dataclass(frozen=True)
class CategoryFit:
    model: StyleMap
    clusters: Clusters
    posteriors: Floats  # (photos, K): each shape type's probability for each training photo


def fit_style_maps(
    outfits: Outfits, categories: dict[str, Ints], settings: StyleSettings
) -> tuple[str, dict[str, CategoryFit]]:
    """The kind of feature that validates best, and a map fitted with it to each category's rows."""
    kind, _ = choose_features(outfits, "celebrity", settings)
    fits = {}
    for category, rows in categories.items():
        model, clusters = fit_style_map(outfits.features[kind][rows], outfits.shape_types[rows], settings)
        fits[category] = CategoryFit(model, clusters, model.posteriors(outfits.features[kind][rows]))
    return kind, fits
