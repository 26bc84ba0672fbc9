"""The stages that measure the shape classifiers and the style map."""

import hashlib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
from numpy.typing import NDArray

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.customers import customer_bodies
from assets.style.inputs import BODY_READS, OUTFIT_READS, measured_bodies, read_outfits, shape_labels
from models.style.labels import UNKNOWN
from models.style.settings import StyleSettings
from warehouse.schema import Table
from warehouse.store.results import digest
from warehouse.tables.style import CUSTOMER_SHAPE_EVALUATION, SHAPE_EVALUATION, STYLE_EVALUATION

MIN_LABELLED = 20  # distinct bodies with a stated shape: four to test in each of five folds
MIN_CUSTOMERS, MAX_CUSTOMERS = 100, 10_000  # a fifth are tested: 2,000 give an accuracy to within 0.02
_NEEDS_PHOTOS = "Testing the style map needs three or more outfit photos of one category for two shape types."


@stage(SHAPE_EVALUATION, group="style", reads=BODY_READS)
def shape_evaluation(bodies: pa.Table, settings: StyleSettings) -> Output:
    """Measure how often each shape classifier gives the label that a profile states, over five folds."""
    measured, features = measured_bodies(bodies)
    stated = shape_labels(measured["stated_shape"])
    known = stated != UNKNOWN
    features, stated = features[known], stated[known]
    if len(np.unique(np.nan_to_num(features), axis=0)) < MIN_LABELLED or len(np.unique(stated)) < 2:
        return Output(unused=f"The classifiers need {MIN_LABELLED} people who state a shape, not all alike.")

    from models.style.classifiers import compare_classifiers

    accuracy = compare_classifiers(
        features, stated, shape_labels(measured["ffit_shape"])[known], settings.seed
    )
    version = _version("shapes", settings, features, stated)
    return _accuracies(SHAPE_EVALUATION, accuracy, "shape_label", "five_fold", version)


@stage(CUSTOMER_SHAPE_EVALUATION, group="style")
def customer_shape_evaluation(people: pa.Table, settings: StyleSettings) -> Output:
    """Measure how often each shape classifier gives the shape that a held-out customer states."""
    stating = people.filter(shape_labels(people["stated_shape"]) != UNKNOWN)
    features, stated = customer_bodies(stating, MAX_CUSTOMERS)
    if len(np.unique(np.nan_to_num(features), axis=0)) < MIN_CUSTOMERS or len(np.unique(stated)) < 2:
        return Output(unused=f"Fewer than {MIN_CUSTOMERS} customers state a shape, a height and their size.")

    from models.style.classifiers import compare_classifiers

    accuracy = compare_classifiers(features, stated, None, settings.seed, tested_folds=1)
    version = _version("customer-shapes", settings, features, stated)
    return _accuracies(CUSTOMER_SHAPE_EVALUATION, accuracy, "customer_shape", "customer", version)


def _accuracies(
    table: Table, accuracy: dict[str, list[float]], scenario: str, split: str, version: str
) -> Output:
    """Each classifier's accuracy in each fold, and its mean, as rows of `evaluation`."""
    shared = {"category": "all", "scenario": scenario, "split": split, "metric": "accuracy"}
    means = {method: float(np.mean(folds)) for method, folds in accuracy.items()}
    rows = [
        shared | {"model_version": version, "method": method, "run": fold, "value": value}
        for method, folds in accuracy.items()
        for fold, value in [(None, means[method]), *enumerate(folds)]
    ]
    metadata = {f"accuracy: {method}": round(mean, 3) for method, mean in means.items()}
    return Output({table: table.from_rows(rows)}, metadata=metadata)


@stage(
    STYLE_EVALUATION,
    group="style",
    reads=OUTFIT_READS,
    checks={"beats_chance": "In each category, the map ranks unseen people's photos better than chance."},
)
def style_evaluation(
    bodies: pa.Table,
    shape_types: pa.Table,
    images: pa.Table,
    image_links: pa.Table,
    outfit_regions: ds.Dataset,
    settings: StyleSettings,
    run: Run,
) -> Output:
    """Measure mean average precision in both directions, against ACMR, plain features and chance."""
    _, outfits, _ = read_outfits(bodies, shape_types, images, image_links, outfit_regions)
    if len(np.unique(outfits.shape_types)) < 2:  # there are no photos, or `style_map` has already warned
        return Output(unused=_NEEDS_PHOTOS)

    from assets.style.figures import precision_chart
    from models.style.evaluation import SPLITS
    from models.style.metrics import evaluate_style_map

    categories = np.unique(outfits.categories).tolist()
    advance = run.progress("style_evaluation", len(SPLITS) * len(categories))
    rows, kinds = evaluate_style_map(outfits, settings, advance)
    if not any(row["split"] in SPLITS for row in rows):
        return Output(needs=_NEEDS_PHOTOS)
    inputs = outfits.categories, outfits.people, outfits.shape_types, outfits.bodies
    version = _version("styles", settings, *inputs, *outfits.features.values())
    table = STYLE_EVALUATION.from_rows([row | {"model_version": version} for row in rows])
    return Output(
        {STYLE_EVALUATION: table},
        metadata={f"features: {split} split": kind for split, kind in kinds.items()},
        figures={"style_precision": precision_chart(table)},
        checks={"beats_chance": _beats_chance(rows, categories)},
    )


def _beats_chance(rows: list[dict[str, Any]], categories: list[str]) -> Check:
    """Passes if the low end of the map's interval is above chance, for unseen people in each category."""
    figures: dict[tuple[str, str], float] = {
        (row["category"], row["method"]): row["low" if "low" in row else "value"]
        for row in rows
        if (row["split"], row["scenario"], row["metric"]) == ("celebrity", "styles_for_shape", "map")
    }
    weak = [c for c in categories if figures.get((c, "style_map"), 0) <= figures.get((c, "chance"), 0)]
    passed = f"The map clearly beats chance in {len(categories) - len(weak)} of {len(categories)} categories."
    advice = " The rest need more people's photos, or hold no pattern." if weak else ""
    return Check(not weak, passed + advice, weak)


def _version(kind: str, settings: StyleSettings, *arrays: NDArray[Any]) -> str:
    contents = [hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in arrays]
    return f"{kind}-{digest([settings.model_dump(), contents])[:12]}"
