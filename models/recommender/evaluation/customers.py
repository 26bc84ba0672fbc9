"""Scoring the methods on customers who were never seen in training."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from models.arrays import Floats, Ints, sample_indices
from models.recommender.body_types import centres
from models.recommender.catalogue import Catalogue
from models.recommender.customers.fit_chances import MIN_REVIEWS, chances, learn_fit_weights
from models.recommender.customers.models import CustomerMethods, swaps
from models.recommender.customers.purchases import FITS, Purchases
from models.recommender.customers.rankers import Ranker
from models.recommender.evaluation.metrics import auc_by_body, mean_of_known, swap_half_interval
from models.recommender.evaluation.scenarios import Metric
from models.recommender.methods import Methods
from models.recommender.network import Model
from models.recommender.settings import TrainingSettings

SPLITS = 3
"""By customer, by time, and by customer and style."""
RIVALS = 200
"""Random styles that each liked purchase is ranked against, for per-body AUC."""
SEED_OFFSET = 1000
"""Keeps the test customers from being the validation customers, which the same seed would draw."""


def evaluate_on_customers(
    catalogue: Catalogue,
    settings: TrainingSettings,
    seed: int,
    device: torch.device,
    advance: Callable[[int], None],
) -> list[Metric]:
    """What each method learns from purchases, in each split that the data allows. `advance` counts splits."""
    purchases, styles = catalogue.purchases, catalogue.garments.style
    if not purchases.enough:
        advance(SPLITS)
        return []
    methods = Methods.of(catalogue, settings, device)
    splits = _splits(purchases, seed)
    if methods.features.wear.size:
        splits["unseen_customer_and_garment", "customer"] = purchases.split_by_customer_and_style(
            seed + SEED_OFFSET
        )
    advance(SPLITS - len(splits))
    rows = []
    for (scenario, split), (training, test) in splits.items():
        if training.enough and test.liked.sum() > 1:
            customers = CustomerMethods(methods, training)
            rankers: dict[str, Ranker] = {
                "dressform": customers.softmax(),
                "vibe_same_inputs": customers.triplet(),
                "mean_buyer": customers.softmax(correct=False),
            }
            for method, ranker in rankers.items():
                model = customers.model(ranker, customers.buyers)
                for subset in (None, "same size"):
                    row = Metric(method, scenario, split, "swap_accuracy", subset, None, 0)
                    rows.append(row.mean_of(swaps(model, styles, test, bool(subset)), swap_half_interval))
                for name, aucs in _aucs(model, styles, test, method):
                    rows.append(Metric(name, scenario, split, "per_body_auc", None, None, 0).mean_of(aucs))
        advance(1)
    return [row for row in rows if not np.isnan(row.value)]


def evaluate_fit_chances(reviews: Purchases, brands: Ints, seed: int, device: torch.device) -> list[Metric]:
    """The AUC of each of small, fit and large against the other two, and their mean."""
    rows = []
    for (scenario, split), (training, test) in _splits(reviews, seed).items():
        if len(training) < MIN_REVIEWS or not len(test):
            continue
        said = test.fit == np.arange(len(FITS))[:, None]
        for method, correct in (("fit_chances", True), ("garment_history", False)):
            weights = learn_fit_weights(training, brands, seed, device, correct)
            aucs = auc_by_body(chances(weights[test.style], test.traits).T, said, np.ones_like(said))
            for subset, value in ((None, mean_of_known(aucs)), *zip(FITS, aucs, strict=True)):
                rows.append(Metric(method, scenario, split, "fit_auc", subset, None, float(value)))
    return [row for row in rows if not np.isnan(row.value)]


def _splits(purchases: Purchases, seed: int) -> dict[tuple[str, str], tuple[Purchases, Purchases]]:
    """The training and test purchases, by `scenario` and `split`."""
    return {
        ("unseen_customer", "customer"): purchases.split_by_customer(seed + SEED_OFFSET),
        ("unseen_customer", "time"): purchases.split_by_time(),
    }


def _aucs(model: Model, styles: Ints, test: Purchases, method: str) -> Iterator[tuple[str, Floats]]:
    """How often each liked purchase outscores a random style that sold. `dressform` brings its control."""
    liked, vectors = test.take(test.liked), centres(model.garments, styles)
    rivals = vectors[sample_indices(np.bincount(test.style) > 0, RIVALS)]
    own = model.network(liked.bodies, liked.cups)
    controls = {"garment_only": np.broadcast_to(own.mean(0), own.shape)} if method == "dressform" else {}
    for name, bodies in ({method: own} | controls).items():
        leads = np.vecdot(bodies, vectors[liked.style])[:, None] - bodies @ rivals.T
        yield name, (1 + np.sign(leads.round(6))).mean(1) / 2
