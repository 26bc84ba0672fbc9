"""The style map's cross-validation results, as rows of the `evaluation` table."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from models.style.evaluation import METHODS, SPLITS, Result, choose_features, evaluate
from models.style.outfits import Outfits
from models.style.precision import DIRECTIONS, jackknife_margin
from models.style.settings import StyleSettings

Row = dict[str, Any]
ALL = "all"  # the category of a row that averages over the categories


def evaluate_style_map(
    outfits: Outfits, settings: StyleSettings, advance: Callable[[int], None]
) -> tuple[list[Row], dict[str, str]]:
    """The rows, and the kind of feature chosen for each split. `advance` counts finished categories."""
    rows: list[Row] = []
    kinds = {}
    for split in SPLITS:
        kinds[split], validation = choose_features(outfits, split, settings)
        results = []
        for result in evaluate(outfits, split, kinds[split], settings):
            results.append(result)
            advance(int(result.method == METHODS[0]))
        rows += [row | {"split": split} for row in _precision_rows(results)]
        rows += [
            {"category": ALL, "method": f"style_map_{kind}", "split": f"{split}_validation"}
            | {"scenario": direction, "metric": "map", "value": value}
            for kind, values in validation.items()
            for direction, value in zip(DIRECTIONS, values, strict=True)
        ]
    return rows, kinds


def _precision_rows(results: Sequence[Result]) -> Iterator[Row]:
    """Each type's average precision, then their mean in each category, and the mean of the categories."""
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
        margins = jackknife_margin(np.mean([result.jackknife for result in group], axis=0))
        for direction, mean, half in zip(DIRECTIONS, means, margins, strict=True):
            interval = {} if method == "chance" else {"low": max(mean - half, 0), "high": min(mean + half, 1)}
            row = {"category": category, "method": method, "scenario": direction, "metric": "map"}
            yield row | {"value": mean} | interval
