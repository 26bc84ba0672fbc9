"""Lookups into the rows of `evaluation`, and the figures that the two papers report."""

from dataclasses import dataclass
from typing import Any

METHODS = {
    "dressform": "Dressform",
    "vibe_same_inputs": "ViBE, same inputs",
    "vibe": "ViBE",
    "mean_buyer": "Mean buyer",
    "fit_chances": "Fit chances",
    "garment_history": "Garment's history alone (control)",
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

MEASURES = {
    "accuracy": "The share of cases in which the answer was exactly right.",
    "within_one_size": "The share of cases in which the advice was at most one size from the size taken.",
    "confidence": "The mean confidence that was stated. If it is honest, it equals the accuracy beside it.",
    "agreement": "The share of questions on which the judges and the method agreed.",
    "share_versatile": "The share of garments that the judges said would suit most shapes.",
    "mean_rating": "The judges' mean rating of the outfits that were chosen for their shape, from 1 to 5.",
    "per_body_auc": "The chance that a garment that suits a person is ranked above one that does not.",
    "pooled_auc": "The same chance with all people's scores in one ranking, which flatters any method.",
    "ndcg_at_10": "How much of the best possible top ten a ranking achieves, where higher places count more.",
    "swap_accuracy": "How often two people's real choices outscore the same two garments swapped. "
    "Popularity cancels out, so 0.5 is chance.",
    "fit_auc": "The chance that a garment that a customer called small, fitting or large was thought "
    "likelier to be so than one that she did not. 0.5 is chance.",
}
"""One sentence on each metric of `evaluation` that the report's tables show."""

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

    def starting(self, column: str, prefix: str) -> "Figures":
        return Figures([row for row in self.rows if (row[column] or "").startswith(prefix)])

    def each(self, column: str) -> list[str]:
        """The distinct values of a column, sorted."""
        return sorted({row[column] for row in self.rows} - {None})

    def by_method(self) -> list[dict[str, Any]]:
        """The figures over all subsets, for the methods that are not ablations."""
        return [row for method in METHODS for row in self.where(method=method, subset=None).rows]

    def value(self, **values: str | None) -> float | None:
        return next((row["value"] for row in self.where(**{"subset": None} | values).rows), None)
