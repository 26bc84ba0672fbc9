"""Learning what customers will say of how each garment fits, and measuring that."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.inputs import purchase_arrays
from assets.runtime.arrow_arrays import codes, lists
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.arrays import Ints
from models.recommender.settings import TrainingSettings
from warehouse.tables.recommender import SERVED_FIT_CHANCES

if TYPE_CHECKING:
    from models.recommender.customers.purchases import Purchases


@stage(
    SERVED_FIT_CHANCES,
    group="recommender",
    reads={"garment_features": ["garment_id", "category", "style_id", "brand"]},
)
def fit_chances(
    garment_features: pa.Table, training_purchases: pa.Table, settings: TrainingSettings, run: Run
) -> Output:
    """Learn the chance that a body finds each garment small, true to size or large, from reviews."""
    if not pc.count(training_purchases["fit"]).as_py():
        return Output(unused="No purchase says how its garment fits.")
    from models.device import torch_device
    from models.recommender.customers.fit_chances import MIN_REVIEWS, learn_fit_weights

    reviews, brands = fit_reviews(garment_features, training_purchases)
    if len(reviews) < MIN_REVIEWS:
        return Output(
            needs=f"fit_chances needs {MIN_REVIEWS} purchases with a `fit`, and there are {len(reviews)}."
        )
    styles = codes(garment_features["style_id"])
    weights = learn_fit_weights(reviews, brands, settings.seed, torch_device(run.device))[styles]
    columns = {name: garment_features[name] for name in ("garment_id", "category")}
    columns |= {"small_weights": lists(weights[:, 0]), "large_weights": lists(weights[:, 1])}
    columns["reviews"] = np.bincount(reviews.style, minlength=len(brands))[styles]
    return Output({SERVED_FIT_CHANCES: pa.table(columns)})


def fit_reviews(garment_features: pa.Table, training_purchases: pa.Table) -> tuple[Purchases, Ints]:
    """The purchases that say how their garment fits, in all categories, and each style's brand."""
    style_ids = garment_features["style_id"]
    purchases = purchase_arrays(training_purchases, pc.unique(style_ids))
    brands = codes(garment_features["brand"])[np.unique(codes(style_ids), return_index=True)[1]]
    return purchases.take(purchases.fit >= 0), brands
