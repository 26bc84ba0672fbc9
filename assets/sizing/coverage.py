"""The stages for analysts: whom the range serves, which sizes are short, and how each garment runs."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from assets.runtime.arrow_arrays import concat, of_category
from assets.runtime.stage import Output, stage
from assets.sizing.macros import macros_text, query_with_size_macros
from warehouse.sql import query
from warehouse.tables.sizing import GARMENT_FIT, SIZE_COVERAGE, SIZE_DEMAND

HERE = Path(__file__).parent
MEASUREMENTS = ["height_cm", "bust_cm", "waist_cm", "hips_cm"]
ENOUGH_CUSTOMERS = 200
"""From this many customers on, coverage is measured on them, and not on the synthetic population."""
MAX_CUSTOMERS = 2000
"""A sample of this many gives a share to within about 0.02."""
MAX_PAIRS = 2_000_000
"""Of bodies and garments in one category. Beyond it, counts are scaled up from a sample of the garments."""

_READS = {
    "garments": ["garment_id", "source", "style_id", "category", "audience", "active", "in_stock"],
    "sources": ["source", "role"],
    "people": ["body_id", "is_customer"],
}


@stage(
    SIZE_COVERAGE,
    SIZE_DEMAND,
    group="recommender",
    reads=_READS
    | {"population": ["population_id", *MEASUREMENTS], "served_models": ["category", "low_cm", "high_cm"]},
    extra=macros_text,
)
def size_coverage(
    served_sizes: pa.Table,
    size_profiles: pa.Table,
    garments: pa.Table,
    sources: pa.Table,
    people: pa.Table,
    population: pa.Table,
    served_models: pa.Table,
) -> Output:
    """Count the garments that come in each body's size, and compare the sizes needed with those in stock."""
    from models.recommender.network import BodyRange

    customers = query(
        "SELECT body_id, NULL::INTEGER AS population_id, COLUMNS('^(height|bust|waist|hips)_cm$') "
        "FROM size_profiles JOIN people USING (body_id) WHERE is_customer ORDER BY md5(body_id) LIMIT $most",
        {"most": MAX_CUSTOMERS},
        size_profiles=size_profiles,
        people=people,
    )
    bodies = customers
    if len(customers) < ENOUGH_CUSTOMERS:
        bodies = population.append_column("body_id", pa.nulls(len(population), pa.string()))
    most = {"most": max(MAX_PAIRS // max(len(bodies), len(customers), 1), 20)}
    offered = query(HERE / "offered.sql", most, garments=garments, sources=sources)
    sizes = served_sizes.join(offered.select(["garment_id"]), "garment_id", join_type="left semi")

    measurements = np.column_stack([bodies[name] for name in MEASUREMENTS])
    is_far = {
        model["category"]: BodyRange(np.array(model["low_cm"]), np.array(model["high_cm"])).is_far(
            measurements
        )
        for model in served_models.drop_null().to_pylist()
    }
    coverage, demand = [SIZE_COVERAGE.empty()], [SIZE_DEMAND.empty()]
    for category in sorted(offered["category"].unique().to_pylist()):
        tables = {"sizes": of_category(sizes, category), "offered": of_category(offered, category)}
        in_range = ~is_far.get(category, np.ones(len(bodies), bool))
        judged = bodies.append_column("in_range", pa.array(in_range))
        coverage.append(query_with_size_macros(HERE / "coverage.sql", bodies=judged, **tables))
        demand.append(query_with_size_macros(HERE / "demand.sql", customers=customers, **tables))
    return Output({SIZE_COVERAGE: concat(coverage), SIZE_DEMAND: concat(demand)})


@stage(
    GARMENT_FIT,
    group="recommender",
    reads=_READS
    | {
        "garments": [*_READS["garments"], "name", "brand"],
        "purchases": ["body_id", "garment_id", "fit", "return_reason"],
        "bodies": ["body_id", "height_cm", "girths_cm"],
    },
)
def garment_fit(
    garment_shifts: pa.Table, garments: pa.Table, sources: pa.Table, purchases: pa.Table, bodies: pa.Table
) -> Output:
    """Say how each purchased garment runs, and for which bodies it fits worst."""
    if not len(purchases):
        return Output(unused="The home has no purchases.")
    tables = {"garments": garments, "sources": sources, "purchases": purchases, "bodies": bodies}
    return Output({GARMENT_FIT: query(HERE / "garment_fit.sql", shifts=garment_shifts, **tables)})
