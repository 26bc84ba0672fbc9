"""Measuring every method, on wears and judgements that were held out."""

from __future__ import annotations

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.features import HERE
from assets.recommender.inputs import Inputs
from assets.recommender.training import model_version
from assets.runtime.arrow_arrays import categories_in, concat, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.recommender.settings import EvaluationSettings, TrainingSettings
from warehouse.sql import query
from warehouse.tables.recommender import RECOMMENDER_EVALUATION

if TYPE_CHECKING:
    from models.recommender.evaluation.scenarios import Metric


@stage(RECOMMENDER_EVALUATION, group="recommender", reads={"wears": ["body_id", "garment_id"]})
def recommender_evaluation(
    garment_features: pa.Table,
    body_features: pa.Table,
    typical_shape: pa.Table,
    body_types: pa.Table,
    wears: pa.Table,
    verdicts: pa.Table,
    training_purchases: pa.Table,
    labels: pa.Table,
    training: TrainingSettings,
    settings: EvaluationSettings,
    run: Run,
) -> Output:
    """Train every method, baseline and control on random splits, and score it on what was held out."""
    inputs = Inputs(
        garment_features, body_features, typical_shape, body_types, wears, verdicts, training_purchases
    )
    measured = [_evaluate(inputs, name, training, settings, run) for name in categories_in(body_types)]
    studies = query(HERE / "study_scores.sql", verdicts=verdicts, body_types=body_types, labels=labels)
    rows = with_constants(concat([*measured, studies]), model_version=model_version(run))
    if not any(map(len, measured)):
        return Output({RECOMMENDER_EVALUATION: rows}, unused="No category has enough wears to learn from.")
    from assets.recommender.figures import auc_by_method, versatility_curves

    means = rows.filter(pc.field("run").is_null() & (pc.field("scenario") == "unseen_both"))
    means = means.filter(pc.field("split") == "style")
    if not len(means):
        return Output({RECOMMENDER_EVALUATION: rows}, needs="Needs more people and styles to hold some out.")
    figures = {"auc_by_method": auc_by_method(means), "versatility": versatility_curves(means)}
    return Output({RECOMMENDER_EVALUATION: rows}, figures=figures)


def _evaluate(
    inputs: Inputs, name: str, training: TrainingSettings, settings: EvaluationSettings, run: Run
) -> pa.Table:
    category = inputs.category(name)
    if category.catalogue.missing_wears():
        return pa.table({})
    from models.recommender.evaluation.wears import evaluate_on_wears

    type_names = [f"type {number}" for number in sorted(pc.unique(category.wearers["body_type"]).to_pylist())]
    progress = partial(run.progress, f"evaluation of {name} methods")
    rows = evaluate_on_wears(
        category.catalogue, category.forms, type_names, training, settings, run.device, progress
    )
    return metric_rows(rows, name)


def metric_rows(metrics: list[Metric], category: str) -> pa.Table:
    """Rows of `evaluation`, without the `model_version`."""
    table = RECOMMENDER_EVALUATION.from_rows([asdict(row) | {"category": category} for row in metrics])
    return table.drop_columns("model_version")
