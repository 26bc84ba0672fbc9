"""The stage that finds the shape types."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.inputs import BODY_READS, MEASURES, measured_bodies
from models.style.features import NUMBERS
from models.style.labels import type_names
from models.style.settings import StyleSettings
from warehouse.sql import query
from warehouse.tables.style import SHAPE_CENTRES, SHAPE_TYPES

LEAST_BODIES = 2


@stage(
    SHAPE_TYPES,
    SHAPE_CENTRES,
    group="style",
    reads=BODY_READS,
    checks={"converged": "Affinity propagation settled on its exemplars."},
)
def shape_types(bodies: pa.Table, settings: StyleSettings, run: Run) -> Output:
    """Group everyone with a known bust, waist and hips into shape types, by affinity propagation."""
    measured, features = measured_bodies(bodies)
    if len(measured) < LEAST_BODIES:
        return Output(needs="Shape types need two or more people with a bust, waist and hips, or a photo.")

    from assets.style.figures import shape_chart
    from models.numbering import kept_numbers
    from models.style.shapes import find_shape_types

    clusters, metric = find_shape_types(features, settings.shape_types, settings.seed)
    previous = run.previous(SHAPE_TYPES)
    earlier = previous["shape_type"].take(pc.index_in(measured["body_id"], previous["body_id"]))
    numbers = kept_numbers(clusters.labels, earlier.fill_null(0).to_numpy())
    exemplars = features[clusters.exemplars]
    members = pa.table(
        {name: measured[name] for name in ("body_id", *MEASURES, "bra_band", "cup")}
        | {
            "shape_type": numbers[clusters.labels],
            "is_exemplar": np.isin(np.arange(len(measured)), clusters.exemplars),
            "distance": np.sqrt(metric(features, exemplars).min(axis=1)),
        }
    )
    centres = query(Path(__file__).with_name("shape_centres.sql"), members=members)
    order = np.argsort(numbers)
    medians = np.column_stack([centres[name].to_numpy() for name in MEASURES])
    added = {
        "shape_name": pa.array(type_names(numbers[order], medians)),
        "exemplar": _lists(exemplars[order, :NUMBERS].tolist()),
        "scale": _lists([metric.scale.tolist()] * len(numbers)),
    }
    centres = pa.table(dict(zip(centres.column_names, centres.columns, strict=True)) | added)
    named = members.join(centres.select(["shape_type", "shape_name"]), "shape_type")
    outcome = "settled" if clusters.converged else "never settled: try another `style.shape_types` or seed"
    return Output(
        {SHAPE_TYPES: named.select(SHAPE_TYPES.schema.names), SHAPE_CENTRES: centres},
        metadata={"shape types": len(numbers)},
        figures={"shape_types": shape_chart(centres)},
        checks={"converged": Check(clusters.converged, f"Affinity propagation {outcome}.")},
    )


def _lists(rows: list[list[float]]) -> pa.Array:
    """NaN becomes NULL."""
    return pa.array(rows, pa.list_(pa.float64()), from_pandas=True)
