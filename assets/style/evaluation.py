"""The stages that measure the shape classifiers and the style map."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
from numpy.typing import NDArray

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.inputs import BODY_READS, OUTFIT_READS, measured_bodies, read_outfits
from models.style.arrays import Integers
from models.style.labels import UNKNOWN, read_label
from models.style.settings import StyleSettings
from warehouse.store.results import digest
from warehouse.tables.style import SHAPE_EVALUATION, STYLE_EVALUATION

if TYPE_CHECKING:
    from models.style.evaluation import Result

Row = dict[str, Any]
LEAST_LABELLED = 20  # different bodies: four to test in each of five folds
ALL = "all"
_NEEDS_PHOTOS = "Testing the style map needs three or more outfit photos of one category for two shape types."


@stage(SHAPE_EVALUATION, group="style", reads=BODY_READS)
def shape_evaluation(bodies: pa.Table, settings: StyleSettings) -> Output:
    """Measure how often each shape classifier gives the label that a profile states, over five folds."""
    measured, features = measured_bodies(bodies)
    stated = _labels(measured["stated_shape"])
    known = stated != UNKNOWN
    features, stated = features[known], stated[known]
    if len(np.unique(np.nan_to_num(features), axis=0)) < LEAST_LABELLED or len(np.unique(stated)) < 2:
        return Output(
            needs=f"The classifiers need {LEAST_LABELLED} people who state a shape, not all the same."
        )

    from models.style.classifiers import compare_classifiers

    accuracy = compare_classifiers(features, stated, _labels(measured["ffit_shape"])[known], settings.seed)
    shared = {"category": ALL, "scenario": "shape_label", "split": "five_fold", "metric": "accuracy"}
    shared["model_version"] = _version("shapes", settings, features, stated)
    means = {method: float(np.mean(folds)) for method, folds in accuracy.items()}
    rows = [
        shared | {"method": method, "run": fold, "value": value}
        for method, folds in accuracy.items()
        for fold, value in [(None, means[method]), *enumerate(folds)]
    ]
    metadata = {f"accuracy: {method}": round(mean, 3) for method, mean in means.items()}
    return Output({SHAPE_EVALUATION: SHAPE_EVALUATION.from_rows(rows)}, metadata=metadata)


def _labels(texts: pa.ChunkedArray) -> Integers:
    distinct = pc.unique(texts)
    numbers = np.array([read_label(text) for text in distinct.to_pylist()], int)
    return numbers[pc.index_in(texts, distinct).to_numpy()]


@stage(
    STYLE_EVALUATION,
    group="style",
    reads=OUTFIT_READS,
    checks={
        "beats_chance": "In each category, the map ranks the photos of unseen people better than chance."
    },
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
    if len(np.unique(outfits.shape_types)) < 2:
        return Output(needs=_NEEDS_PHOTOS)

    from assets.style.figures import precision_chart
    from models.style.evaluation import METHODS, SPLITS, choose_features, evaluate
    from models.style.precision import DIRECTIONS

    arrays = (
        outfits.categories,
        outfits.people,
        outfits.shape_types,
        outfits.bodies,
        *outfits.features.values(),
    )
    version = _version("styles", settings, *arrays)
    advance = run.progress("style_evaluation", len(SPLITS) * len(np.unique(outfits.categories)))
    rows: list[Row] = []
    metadata = {}
    for split in SPLITS:
        kind, validation = choose_features(outfits, split, settings)
        metadata[f"features: {split} split"] = kind
        results = []
        for result in evaluate(outfits, split, kind, settings):
            results.append(result)
            advance(int(result.method == METHODS[0]))
        rows += [row | {"split": split} for row in _precision_rows(results)]
        rows += [
            {"category": ALL, "method": f"style_map_{tried}", "split": f"{split}_validation"}
            | {"scenario": direction, "metric": "map", "value": value}
            for tried, values in validation.items()
            for direction, value in zip(DIRECTIONS, values, strict=True)
        ]
    table = STYLE_EVALUATION.from_rows([row | {"model_version": version} for row in rows])
    if not any(row["split"] in SPLITS for row in rows):
        return Output(needs=_NEEDS_PHOTOS)
    return Output(
        {STYLE_EVALUATION: table},
        metadata=metadata,
        figures={"style_precision": precision_chart(table)},
        checks={"beats_chance": _beats_chance(rows, np.unique(outfits.categories).tolist())},
    )


def _precision_rows(results: Sequence["Result"]) -> Iterator[Row]:
    """Each type's average precision, then their mean in each category, and the mean of the categories."""
    from models.style.precision import DIRECTIONS, margin

    groups: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        for category in (result.category, ALL):
            groups.setdefault((category, result.method), []).append(result)
        for direction, column in np.argwhere(~np.isnan(result.by_type)):
            yield (
                {"category": result.category, "method": result.method, "scenario": DIRECTIONS[direction]}
                | {"metric": "average_precision", "subset": str(result.shape_types[column])}
                | {"value": result.by_type[direction, column]}
            )
    for (category, method), group in groups.items():
        means = np.mean([np.nanmean(result.by_type, axis=1) for result in group], axis=0)
        margins = margin(np.mean([result.left_out for result in group], axis=0))
        for direction, mean, half in zip(DIRECTIONS, means, margins, strict=True):
            interval = {} if method == "chance" else {"low": max(mean - half, 0), "high": min(mean + half, 1)}
            row = {"category": category, "method": method, "scenario": direction, "metric": "map"}
            yield row | {"value": mean} | interval


def _beats_chance(rows: list[Row], categories: list[str]) -> Check:
    figures: dict[tuple[str, str], float] = {
        (row["category"], row["method"]): row["low" if "low" in row else "value"]
        for row in rows
        if (row["split"], row["scenario"], row["metric"]) == ("celebrity", "styles_for_shape", "map")
    }
    weak = [c for c in categories if figures.get((c, "style_map"), 0) <= figures.get((c, "chance"), 0)]
    message = (
        f"The map clearly beats chance in {len(categories) - len(weak)} of {len(categories)} categories."
    )
    return Check(
        not weak, message + (" The rest need more people's photos, or hold no pattern." if weak else ""), weak
    )


def _version(kind: str, settings: StyleSettings, *arrays: NDArray[Any]) -> str:
    contents = [hashlib.sha256(np.ascontiguousarray(array).data).hexdigest() for array in arrays]
    return f"{kind}-{digest([settings.model_dump(), contents])[:12]}"
