"""Lookups into the rows of `evaluation`, and the figures that the two papers report."""

from dataclasses import dataclass
from typing import Any

METHODS = {
    "dressform": "Dressform",
    "vibe": "ViBE",
    "agnostic_embedding": "Body-agnostic embedding",
    "aware_cf": "Body-aware CF",
    "agnostic_cf": "Body-agnostic CF",
    "garment_only": "Garment alone (control)",
    "body_only": "Body type alone (control)",
    "style_map": "Style map",
    "plain_features": "Plain features",
    "acmr": "ACMR",
    "chance": "Chance",
    "densenet": "DenseNet",
    "gradient_boosting": "Gradient boosting",
    "ffit": "FFIT rules",
    "ratio_rules": "Ratio rules",
    "majority": "Commonest shape (control)",
}
"""Each method's name in the report, in the order shown. Any other recommender is an ablation."""

PAPERS = {
    # Hsiao and Grauman (CVPR 2020), table 2.
    "judged": {"vibe": 0.58, "agnostic_embedding": 0.55, "aware_cf": 0.52, "agnostic_cf": 0.51},
    # Hidayati and others (ACM MM 2018), table 3. The rules get the best of its seven calculators.
    "shape_label": {"densenet": 0.7683, "ffit": 0.3787, "ratio_rules": 0.3787},
}


@dataclass(frozen=True)
class Figures:
    rows: list[dict[str, Any]]

    def where(self, **values: str | None) -> "Figures":
        return Figures([row for row in self.rows if values.items() <= row.items()])

    def each(self, column: str) -> list[str]:
        """The distinct values of a column, sorted."""
        return sorted({row[column] for row in self.rows} - {None})

    def by_method(self) -> list[dict[str, Any]]:
        """The figures over all subsets, for the methods that are not ablations."""
        return [row for method in METHODS for row in self.where(method=method, subset=None).rows]

    def value(self, **values: str | None) -> float | None:
        return next((row["value"] for row in self.where(**{"subset": None} | values).rows), None)
