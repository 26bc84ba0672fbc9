"""Training the recommenders, and deciding which one is served."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.checks import CHECKS, MORE_DATA, describe_untrained, training_checks
from assets.recommender.inputs import WEARS_READ, Category, Inputs
from assets.recommender.served import layer_rows, live_model
from assets.runtime.arrow_arrays import categories_in, concat, lists, matrix, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.recommender.settings import TrainingSettings
from warehouse.schema import Table
from warehouse.tables.recommender import (
    BODY_EMBEDDINGS,
    GARMENT_EMBEDDINGS,
    SERVED_GARMENTS,
    SERVED_LAYERS,
    SERVED_MODELS,
    TRAINING_LOSSES,
)

if TYPE_CHECKING:
    from models.recommender.network import Model
    from models.recommender.selection import Selection

WEAK = (
    "No model did better than ignoring the body or the garment, so this ranking is little more than a guess."
)
_SHOWN = {
    "validation_auc": "validation AUC",
    "control_auc": "the controls' AUC",
    "validation_swap_accuracy": "validation swap accuracy",
}
"""The columns of `served_models` that Dagster shows, and their labels."""


@stage(
    SERVED_MODELS,
    SERVED_LAYERS,
    SERVED_GARMENTS,
    BODY_EMBEDDINGS,
    GARMENT_EMBEDDINGS,
    TRAINING_LOSSES,
    group="recommender",
    reads=WEARS_READ,
    checks=CHECKS,
)
def training(
    garment_features: pa.Table,
    body_features: pa.Table,
    typical_shape: pa.Table,
    body_types: pa.Table,
    wears: pa.Table,
    verdicts: pa.Table,
    training_purchases: pa.Table,
    settings: TrainingSettings,
    run: Run,
) -> Output:
    """Train each method on a category's wears and purchases, and serve the best if it beats the controls."""
    if not len(garment_features):
        return Output(unused="The home has no women's garments.")
    inputs = Inputs(
        garment_features, body_features, typical_shape, body_types, wears, verdicts, training_purchases
    )
    statuses, selections, untrained = [], {}, {}
    parts: dict[Table, list[pa.Table]] = defaultdict(list)
    for name in categories_in(garment_features):
        category = inputs.category(name)
        if missing := category.catalogue.missing_data():
            note = f"There is no {name} model yet: it needs {missing.need} ({missing.found}). {MORE_DATA}"
            statuses.append({"category": name, "status": "untrained", "note": note})
            untrained[name] = missing
            continue
        from models.recommender.selection import train_recommender

        run.say(f"training: {name}")
        body_model = typical_shape["body_model"][0].as_py()
        earlier_row, earlier = live_model(run, category, body_model)
        selection, kept = train_recommender(category.catalogue, settings, run.device, earlier)
        selections[name], models = selection, dict(selection.models)
        row = _model_status(category, selection) | {
            "model_version": model_version(run),
            "body_model": body_model,
        }
        if kept:
            row, models[earlier_row["method"]] = earlier_row | {"status": "kept"}, kept
        statuses.append(row)
        for table, rows in _rows(category, body_features, models, row["method"], selection):
            parts[table].append(rows)

    tables = {table: concat(rows) for table, rows in parts.items()}
    tables[SERVED_MODELS] = SERVED_MODELS.from_rows(statuses)
    needs = describe_untrained(untrained) if untrained else None
    if not len(wears) and not len(training_purchases):
        return Output(
            tables, unused="The home has no wears or purchases, so garments are ranked by fit alone."
        )
    if not selections:
        return Output(tables, needs=needs)
    from assets.recommender.figures import loss_curves

    return Output(
        tables,
        metadata=dict(_served_metadata(statuses)),
        figures={"losses": loss_curves({name: found.losses for name, found in selections.items()})},
        checks=training_checks(selections, [row["category"] for row in statuses if row["status"] == "kept"]),
        needs=needs,
    )


def model_version(run: Run) -> str:
    """A hash of the code, settings and data that `training` uses. Evaluation reports under the same one."""
    return training.fingerprint(run)[:12]


def _model_status(category: Category, selection: Selection) -> dict[str, Any]:
    """The category's row of `served_models`."""
    from models.recommender.selection import AUC, SWAP

    bounds, purchases = selection.models[selection.best].network.body_range, category.catalogue.purchases
    auc, swap = (selection.results.get(measure) for measure in (AUC, SWAP))
    values = {"validation_auc": auc.value, "control_auc": auc.control} if auc else {}
    if swap:
        values |= {"validation_swap_accuracy": swap.value, "customers": len(np.unique(purchases.customer))}
    return {
        "category": category.name,
        "method": selection.best,
        "status": "passed" if selection.passed else "weak",
        "note": None if selection.passed else WEAK,
        "low_cm": bounds.low,
        "high_cm": bounds.high,
    } | {name: value for name, value in values.items() if not np.isnan(value)}


def _served_metadata(statuses: list[dict[str, Any]]) -> Iterator[tuple[str, float | str]]:
    """What is served, which is the earlier model where one is kept. The check describes the rejected one."""
    for row in statuses:
        if row["status"] != "untrained":
            yield f"{row['category']}: served", f"{row['method']} {row['model_version']} ({row['status']})"
        for column, label in _SHOWN.items():
            if row.get(column) is not None:
                yield f"{row['category']}: {label}", round(row[column], 3)


def _rows(
    category: Category, body_features: pa.Table, models: dict[str, Model], served: str, selection: Selection
) -> Iterator[tuple[Table, pa.Table]]:
    name, others = category.name, body_features.filter(~pc.field("customer"))
    curves = dict(zip(("body_garment", "body_body"), selection.losses.T, strict=False))
    yield (
        TRAINING_LOSSES,
        with_constants(curves | {"epoch": np.arange(len(selection.losses)) + 1}, category=name),
    )
    yield SERVED_LAYERS, layer_rows(name, models[served].network)
    for method, model in models.items():
        garments = {
            "garment_id": category.garments["garment_id"],
            "embedding": lists(model.garments.astype(np.float32)),
        }
        yield GARMENT_EMBEDDINGS, with_constants(garments, category=name, method=method)
        if method == served:
            yield SERVED_GARMENTS, with_constants(garments, category=name)
        if len(bodies := body_features if method == served else others):
            vectors = lists(
                model.network(matrix(bodies["features"]), bodies["cup_inches"].to_numpy()).astype(np.float32)
            )
            columns = {"body_id": bodies["body_id"], "embedding": vectors}
            yield BODY_EMBEDDINGS, with_constants(columns, category=name, method=method)
