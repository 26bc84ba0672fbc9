"""Measuring the ranking and `fit_chances` on customers who were held out."""

import pyarrow as pa

from assets.recommender.evaluation import metric_rows
from assets.recommender.fit_chances import fit_reviews
from assets.recommender.inputs import WEARS_READ, Inputs
from assets.recommender.training import model_version
from assets.runtime.arrow_arrays import categories_in, concat, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.recommender.settings import EvaluationSettings, TrainingSettings
from warehouse.tables.recommender import CUSTOMER_EVALUATION


@stage(CUSTOMER_EVALUATION, group="recommender", reads=WEARS_READ)
def customer_evaluation(
    garment_features: pa.Table,
    body_features: pa.Table,
    typical_shape: pa.Table,
    body_types: pa.Table,
    wears: pa.Table,
    verdicts: pa.Table,
    training_purchases: pa.Table,
    training: TrainingSettings,
    settings: EvaluationSettings,
    run: Run,
) -> Output:
    """Train on some customers' purchases, and score the ranking and `fit_chances` on other customers'."""
    if not len(training_purchases):
        return Output(unused="The home has no purchases by customers whose proportions are known.")
    from models.device import torch_device
    from models.recommender.evaluation.customers import SPLITS, evaluate_fit_chances, evaluate_on_customers

    inputs = Inputs(
        garment_features, body_features, typical_shape, body_types, wears, verdicts, training_purchases
    )
    names, device = categories_in(training_purchases), torch_device(run.device)
    advance = run.progress("evaluation on customers", SPLITS * len(names))
    parts = [
        metric_rows(
            evaluate_on_customers(inputs.category(name).catalogue, training, settings.seed, device, advance),
            name,
        )
        for name in names
    ]
    reviews, brands = fit_reviews(garment_features, training_purchases)
    parts.append(metric_rows(evaluate_fit_chances(reviews, brands, settings.seed, device), "all"))
    return Output({CUSTOMER_EVALUATION: with_constants(concat(parts), model_version=model_version(run))})
