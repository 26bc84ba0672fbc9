"""The stage that finds the shape types."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.inputs import BODY_READS, MEASURES, measured_bodies, shape_labels
from models.style.labels import type_names
from models.style.settings import StyleSettings
from warehouse.sql import query
from warehouse.tables.style import SHAPE_CENTRES, SHAPE_TYPES

MIN_BODIES = 2


@stage(
    SHAPE_TYPES,
    SHAPE_CENTRES,
    group="style",
    reads=BODY_READS,
    checks={"converged": "Affinity propagation converged."},
)
def shape_types(bodies: pa.Table, settings: StyleSettings, run: Run) -> Output:
    """Group everyone with a known bust, waist and hips into shape types, by affinity propagation."""
    measured, features = measured_bodies(bodies)
    if len(measured) < MIN_BODIES:
        return Output(unused="Shape types need two or more people with a bust, waist and hips, or a photo.")

    from assets.style.figures import shape_chart
    from models.style.shapes import fit_shape_types

    previous = run.previous(SHAPE_TYPES)
    earlier = previous["shape_type"].take(pc.index_in(measured["body_id"], previous["body_id"]))
    types = fit_shape_types(features, earlier.fill_null(0).to_numpy(), settings.shape_types, settings.seed)
    members = pa.table(
        {name: measured[name] for name in ("body_id", *MEASURES, "bra_band", "cup")}
        | {"shape_type": types.numbers, "is_exemplar": types.is_exemplar, "distance": types.distances}
    )
    centres = query(Path(__file__).with_name("shape_centres.sql"), members=members)
    medians = np.column_stack([centres[name].to_numpy() for name in MEASURES])
    names = type_names(types.numbers, shape_labels(measured["ffit_shape"]), medians)
    centres = centres.append_column("shape_name", [names])
    centres = centres.append_column("exemplar", _nullable_lists(types.exemplars.tolist()))
    centres = centres.append_column("scale", _nullable_lists([types.scale.tolist()] * len(centres)))
    named = members.join(centres.select(["shape_type", "shape_name"]), "shape_type")
    outcome = "converged" if types.converged else "did not converge: try another `style.shape_types` or seed"
    return Output(
        {SHAPE_TYPES: named.select(SHAPE_TYPES.schema.names), SHAPE_CENTRES: centres},
        metadata={"shape types": len(centres)},
        figures={"shape_types": shape_chart(centres)},
        checks={"converged": Check(types.converged, f"Affinity propagation {outcome}.")},
    )


def _nullable_lists(rows: list[list[float]]) -> pa.Array:
    return pa.array(rows, pa.list_(pa.float64()), from_pandas=True)  # NaN becomes NULL
