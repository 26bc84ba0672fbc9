"""Every recommender on the ViBE release: ten runs, the judged triplets, size advice, and shuffled labels."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from duckdb import DuckDBPyConnection

from assets.recommender.inputs import Inputs
from benchmarks.harness import print_rows
from benchmarks.release import release_home
from models.recommender.catalogue import indicator
from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import random_split
from models.recommender.methods import METHODS, Methods
from models.recommender.settings import TrainingSettings
from warehouse.home import Home

CATEGORIES = ("dress", "top")
RUNS = 10
_FIGURES = """
SELECT category, method, scenario, split, metric, subset,
    format('{:.3f}', value), format('{:.3f} to {:.3f}', low, high)
FROM evaluation WHERE is_current AND run IS NULL ORDER BY ALL
"""


def print_evaluation(connection: DuckDBPyConnection) -> None:
    found = {tuple(row[:6]): row[6:] for row in connection.sql(_FIGURES).fetchall()}

    def value(
        category: str,
        method: str,
        metric: str = "per_body_auc",
        split: str = "style",
        subset: str | None = None,
    ) -> str:
        return found.get((category, method, "unseen_both", split, metric, subset), ["-"])[0]

    columns = {
        "per-body": ("per_body_auc", "style"),
        "pooled": ("pooled_auc", "style"),
        "swap": ("swap_accuracy", "style"),
        "NDCG@10": ("ndcg_at_10", "style"),
        "the paper's": ("pooled_auc", "colourway"),
    }
    print_rows(
        ["Method", *(f"{category}: {name}" for category in CATEGORIES for name in columns)],
        (
            [method, *(value(c, method, *kind) for c in CATEGORIES for kind in columns.values())]
            for method in METHODS
        ),
    )
    subsets = sorted({key[5] for key in found if key[5] and key[2] == "unseen_both"})
    print_rows(
        ["dressform", *CATEGORIES],
        ([s, *(value(c, "dressform", subset=s) for c in CATEGORIES)] for s in subsets),
    )
    ablations = sorted({key[1] for key in found if "_without_" in key[1]})
    print_rows(
        ["Ablation", *CATEGORIES], ([name, *(value(c, name) for c in CATEGORIES)] for name in ablations)
    )
    judged = ([key[1], key[3], *figure] for key, figure in found.items() if key[2] == "judged")
    print_rows(["Method", "Trained on", "Value", "95% interval"], judged)


def shuffled_aucs(home: Home, category: str, seed: int) -> dict[str, float]:
    """Per-body AUC when each style is given the wearers of another, anew in every run."""
    catalogue = Inputs.stored(home.results).category(category).catalogue
    methods = Methods.of(catalogue, TrainingSettings(), torch.device("cpu")).unjudged()
    styles, random = catalogue.garments.style, np.random.default_rng(seed)
    by_style = (catalogue.wears @ indicator(styles).T).sign()
    aucs: dict[str, list[float]] = {}
    for run in range(RUNS):
        shuffled = replace(
            methods.catalogue, wears=by_style[:, random.permutation(by_style.shape[1])[styles]]
        )
        split = random_split(shuffled, "style", seed, run)
        for name, (model,) in replace(methods, catalogue=shuffled).all([split]):
            aucs.setdefault(name, []).append(HeldOut.of(shuffled, split).auc(model))
    return {name: float(np.mean(values)) for name, values in aucs.items()}


def auc_split_by_product(home: Home, category: str, seed: int) -> float:
    """`dressform`'s per-body AUC when a design that is listed again may be on both sides of a split."""
    catalogue = Inputs.stored(home.results).category(category).catalogue
    as_listed = replace(catalogue, garments=replace(catalogue.garments, style=catalogue.garments.product))
    splits = [random_split(as_listed, "style", seed, run) for run in range(RUNS)]
    models = Methods.of(catalogue, TrainingSettings(), torch.device("cpu")).dressform(splits)
    return float(
        np.mean(
            [HeldOut.of(catalogue, split).auc(model) for split, model in zip(splits, models, strict=True)]
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the splits")
    seed = parser.parse_args().seed
    with TemporaryDirectory() as folder:
        home = release_home(Path(folder), overrides={"evaluation": {"seed": seed, "runs": RUNS}})
        with home.connect() as connection:
            print_evaluation(connection)
        by_product = [f"{auc_split_by_product(home, category, seed):.3f}" for category in CATEGORIES]
        print_rows(["Split by product_id", *CATEGORIES], [["dressform", *by_product]])
        shuffled = [shuffled_aucs(home, category, seed) for category in CATEGORIES]
    print_rows(
        ["Labels shuffled", *CATEGORIES], ([m, *(f"{each[m]:.3f}" for each in shuffled)] for m in METHODS)
    )


if __name__ == "__main__":
    main()
