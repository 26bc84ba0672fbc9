"""Training the recommenders, and deciding which one is served."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from assets.recommender.inputs import WEARS_READ, Category, Inputs
from assets.recommender.served import layer_rows, live_model
from assets.runtime.arrow_arrays import categories_in, concat, lists, matrix, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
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

_MORE = 'Add wears, or add the ViBE release as a source with role = "train".'
WEAK = (
    "No model did better than ignoring the body or the garment, so this ranking is little more than a guess."
)


@stage(
    SERVED_MODELS,
    SERVED_LAYERS,
    SERVED_GARMENTS,
    BODY_EMBEDDINGS,
    GARMENT_EMBEDDINGS,
    TRAINING_LOSSES,
    group="recommender",
    reads=WEARS_READ,
    checks={
        "model_quality": "The new model beats both controls on held-out people and styles.",
        "convergence": "ViBE's loss has fallen, and has settled.",
        "embedding_collapse": "ViBE's garments have not all gathered at one point.",
    },
)
def training(
    garment_features: pa.Table,
    body_features: pa.Table,
    typical_shape: pa.Table,
    body_types: pa.Table,
    wears: pa.Table,
    verdicts: pa.Table,
    settings: TrainingSettings,
    run: Run,
) -> Output:
    """Train `dressform` and ViBE for each category, and serve the better one if it beats the controls."""
    if not len(garment_features):
        return Output(needs="Needs garments, and people who are shown wearing them.")
    inputs = Inputs(garment_features, body_features, typical_shape, body_types, wears, verdicts)
    statuses, selections = [], {}
    parts: dict[Table, list[pa.Table]] = defaultdict(list)
    for name in categories_in(garment_features):
        category = inputs.category(name)
        if lacking := category.catalogue.missing_data():
            note = f"There is no {name} model yet: it needs {lacking}. {_MORE}"
            statuses.append({"category": name, "status": "untrained", "note": note})
            continue
        from models.recommender.selection import train_recommender

        run.say(f"training: {name}")
        body_model = typical_shape["body_model"][0].as_py()
        earlier_row, earlier = live_model(run, category, body_model)
        selection, kept = train_recommender(category.catalogue, settings, run.device, earlier)
        selections[name], models = selection, selection.models
        row = _model_status(name, selection) | {"model_version": model_version(run), "body_model": body_model}
        if kept:
            row, models[earlier_row["method"]] = earlier_row | {"status": "kept"}, kept
        statuses.append(row)
        for table, rows in _rows(category, body_features, models, row["method"], selection):
            parts[table].append(rows)

    tables = {table: concat(rows) for table, rows in parts.items()}
    needs = " ".join(row["note"] for row in statuses if row["status"] == "untrained")
    tables[SERVED_MODELS] = SERVED_MODELS.from_rows(statuses)
    if not selections:
        return Output(tables, needs=needs)
    from assets.recommender.figures import loss_curves

    return Output(
        tables,
        metadata={
            f"{name}: validation AUC of {method}": round(auc, 3)
            for name, selection in selections.items()
            for method, auc in selection.validation.items()
            if not np.isnan(auc)
        },
        figures={"losses": loss_curves({name: found.vibe.losses for name, found in selections.items()})},
        checks=_checks(selections, [row["category"] for row in statuses if row["status"] == "kept"]),
        needs=needs or None,
    )


def model_version(run: Run) -> str:
    """A hash of the code, settings and data that `training` uses. Evaluation reports under the same one."""
    return training.fingerprint(run)[:12]


def _model_status(category: str, selection: Selection) -> dict[str, Any]:
    """The category's row of `served_models`."""
    bounds = selection.models[selection.best].network.body_range
    aucs = {"validation_auc": selection.validation[selection.best], "control_auc": selection.control_auc}
    return {
        "category": category,
        "method": selection.best,
        "status": "passed" if selection.passed else "weak",
        "note": None if selection.passed else WEAK,
        "low_cm": bounds.low,
        "high_cm": bounds.high,
    } | {name: auc for name, auc in aucs.items() if not np.isnan(auc)}


def _rows(
    category: Category, body_features: pa.Table, models: dict[str, Model], served: str, selection: Selection
) -> list[tuple[Table, pa.Table]]:
    name, losses = category.name, selection.vibe.losses
    curve = {"epoch": np.arange(len(losses)) + 1, "body_garment": losses[:, 0], "body_body": losses[:, 1]}
    rows = [
        (TRAINING_LOSSES, with_constants(curve, category=name)),
        (SERVED_LAYERS, layer_rows(name, models[served].network)),
    ]
    for method, model in models.items():
        garments = {"garment_id": category.garments["garment_id"], "embedding": lists(model.garments)}
        bodies = {
            "body_id": body_features["body_id"],
            "embedding": lists(model.network(matrix(body_features["features"]))),
        }
        rows.append((GARMENT_EMBEDDINGS, with_constants(garments, category=name, method=method)))
        rows.append((BODY_EMBEDDINGS, with_constants(bodies, category=name, method=method)))
        if method == served:
            rows.append((SERVED_GARMENTS, with_constants(garments, category=name)))
    return rows


def _checks(selections: dict[str, Selection], kept: list[str]) -> dict[str, Check]:
    from models.recommender.vibe.health import COLLAPSED, has_converged, mean_distance

    weak = [name for name, found in selections.items() if not found.passed]
    quality = [_quality(name, found, name in kept) for name, found in selections.items()]
    moving = [name for name, found in selections.items() if not has_converged(found.vibe.losses)]
    spreads = {name: mean_distance(found.vibe.garments) for name, found in selections.items()}
    collapsed = [name for name, spread in spreads.items() if spread < COLLAPSED]
    unsettled = (
        f"ViBE has not settled for {', '.join(moving)}. Raise training.epochs, or lower its learning_rate."
    )
    distances = ", ".join(f"{name} {spread:.2f}" for name, spread in spreads.items())
    return {
        "model_quality": Check(not weak, " ".join(quality), weak),
        "convergence": Check(not moving, unsettled if moving else "ViBE's loss has settled.", moving),
        "embedding_collapse": Check(
            not collapsed,
            f"Mean distance between ViBE's garments: {distances}. Under {COLLAPSED} it tells none apart.",
            collapsed,
        ),
    }


def _quality(category: str, found: Selection, earlier_stays: bool) -> str:
    auc = found.validation[found.best]
    scores = f"{category}: {found.best} scores {auc:.3f} against the controls' {found.control_auc:.3f}"
    if found.passed:
        return f"{scores}."
    outcome = "The earlier model stays." if earlier_stays else f"It is served with a warning. {_MORE}"
    return f"{scores}, so no model beats them. {outcome}"
