"""What the recommenders learn from: garments, bodies, attributes and agreed judgements."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.runtime.arrow_arrays import (
    categories_in,
    codes,
    concat,
    index_of,
    lists,
    matrix,
    of_category,
    with_constants,
)
from assets.runtime.stage import Output, stage
from warehouse.sql import query
from warehouse.tables.recommender import (
    BODY_FEATURES,
    GARMENT_ATTRIBUTES,
    GARMENT_FEATURES,
    TYPICAL_SHAPE,
    VERDICTS,
)

HERE = Path(__file__).parent
MEASUREMENTS = ["height_cm", "bust_cm", "waist_cm", "hips_cm"]


@stage(
    GARMENT_FEATURES,
    group="recommender",
    reads={
        "garments": [
            "garment_id",
            "category",
            "source",
            "style_id",
            "name",
            "brand",
            "colour",
            "description",
        ],
        "garment_sizes": ["garment_id", "size", "size_rank", "dimension", "min_cm", "max_cm", "basis"],
        "images": ["image_id", "duplicate_group"],
        "image_links": ["image_id", "garment_id"],
    },
)
def garment_features(
    garments: pa.Table,
    garment_sizes: pa.Table,
    images: pa.Table,
    image_links: pa.Table,
    image_features: ds.Dataset,
) -> pa.Table:
    """Gather each garment's text, chart and photo features."""
    described = query(HERE / "garment_features.sql", garments=garments, garment_sizes=garment_sizes)
    shown = query(
        HERE / "garment_photos.sql", images=images, image_links=image_links, described=image_features
    )
    if not len(shown):
        return described
    from scipy import sparse

    pictured = pc.unique(shown["garment_id"])
    rows = codes(shown["garment_id"])
    means = sparse.csc_array((1 / np.bincount(rows)[rows], (rows, codes(shown["sha256"]))), dtype=np.float32)
    photos = image_features.to_table().filter(pc.field("sha256").isin(shown["sha256"]))
    features = means[:, index_of(photos["sha256"], pc.unique(shown["sha256"]))] @ matrix(photos["features"])
    return described.append_column(
        "photo", lists(features).take(pc.index_in(described["garment_id"], pictured))
    )


@stage(
    BODY_FEATURES,
    TYPICAL_SHAPE,
    group="recommender",
    reads={
        "bodies": [
            "body_id",
            *MEASUREMENTS,
            *(f"fitted_{name}" for name in MEASUREMENTS),
            "betas",
            "body_model",
            "photo_count",
        ],
        "population": [*MEASUREMENTS, "betas"],
    },
)
def body_features(bodies: pa.Table, population: pa.Table) -> Output:
    """Describe each body by her measurements, and by what her photos add to those."""
    known = query(HERE / "body_features.sql", bodies=bodies)
    if not len(known):
        return Output(needs="Needs people with at least two of bust, waist and hips, or with photos.")
    measurements, betas = matrix(known["measurements"]), matrix(known["betas"])
    drawn = np.column_stack([population[name].to_numpy() for name in MEASUREMENTS])
    inputs = np.c_[np.r_[measurements, drawn], np.ones(len(known) + len(drawn))]
    outputs = np.r_[betas, matrix(population["betas"]).reshape(-1, betas.shape[1])]
    typical = np.linalg.lstsq(inputs, outputs, rcond=None)[0]
    # With no photo her betas say nothing that her measurements do not, and SQL must find the same.
    added = (betas - inputs[: len(known)] @ typical) * known["photographed"].to_numpy()[:, None]
    shape = {"coefficient": np.arange(betas.shape[1]) + 1, "weights": lists(typical.T)}
    return Output(
        {
            BODY_FEATURES: pa.table(
                {"body_id": known["body_id"], "features": lists(np.c_[measurements, added])}
            ),
            TYPICAL_SHAPE: with_constants(shape, body_model=known["body_model"][0].as_py()),
        }
    )


@stage(
    GARMENT_ATTRIBUTES,
    group="recommender",
    reads={"garment_features": ["garment_id", "category", "style_id", "text"]},
)
def garment_attributes(garment_features: pa.Table) -> Output:
    """Mine the design features that descriptions name most often, as readable phrases."""
    if not len(garment_features):
        return Output(needs="Needs garments with descriptions.")
    from models.recommender.attributes import frequent_phrases

    parts = []
    for category in categories_in(garment_features):
        own = of_category(garment_features, category)
        phrases, holds = frequent_phrases(own["text"].to_pylist(), codes(own["style_id"]))
        garments, which = holds.nonzero()
        found = {
            "garment_id": own["garment_id"].take(garments),
            "attribute": pa.array(phrases, pa.string()).take(which),
        }
        parts.append(with_constants(found, category=category))
    return Output({GARMENT_ATTRIBUTES: concat(parts)})


@stage(VERDICTS, group="recommender")
def verdicts(judgements: pa.Table) -> pa.Table:
    """Keep the judged questions on which the judges agree, by each form's rule."""
    return query(HERE / "verdicts.sql", judgements=judgements)
