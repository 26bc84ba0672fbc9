"""What the recommenders learn from: garments, bodies, attributes and agreed judgements."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.runtime.arrow_arrays import by_category, codes, concat, index_of, lists, matrix, with_constants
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
_FITTED = [f"fitted_{name}" for name in MEASUREMENTS]
_DESCRIBED = ["garment_id", "category", "source", "style_id", "name", "brand", "colour", "description"]


@stage(
    GARMENT_FEATURES,
    group="recommender",
    reads={
        "garments": _DESCRIBED,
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
        "bodies": ["body_id", *MEASUREMENTS, *_FITTED, "betas", "body_model", "photo_count"],
        "population": [*MEASUREMENTS, "betas"],
    },
)
def body_features(bodies: pa.Table, population: pa.Table) -> Output:
    """Describe each body by her measurements, and by what her photos add to those."""
    known = query(HERE / "body_features.sql", bodies=bodies)
    if not len(known):
        return Output(needs="Needs people with at least two of bust, waist and hips, or with photos.")
    from models.recommender.body_types import residual_betas

    measurements, betas = matrix(known["measurements"]), matrix(known["betas"])
    drawn = np.column_stack([population[name].to_numpy() for name in MEASUREMENTS])
    all_betas = np.r_[betas, matrix(population["betas"]).reshape(-1, betas.shape[1])]
    typical, residuals = residual_betas(np.r_[measurements, drawn], all_betas)
    # Without a photo her betas follow from her measurements, so the residual is zero, as it is in SQL.
    added = residuals[: len(known)] * known["photographed"].to_numpy()[:, None]
    shape = {"coefficient": np.arange(betas.shape[1]) + 1, "weights": lists(typical.T)}
    features = pa.table({"body_id": known["body_id"], "features": lists(np.c_[measurements, added])})
    body_model = known["body_model"][0].as_py()
    return Output({BODY_FEATURES: features, TYPICAL_SHAPE: with_constants(shape, body_model=body_model)})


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
    for category, own in by_category(garment_features):
        phrases, holds = frequent_phrases(own["text"].to_pylist(), codes(own["style_id"]))
        garments, which = holds.nonzero()
        attributes = pa.array(phrases, pa.string()).take(which)
        found = {"garment_id": own["garment_id"].take(garments), "attribute": attributes}
        parts.append(with_constants(found, category=category))
    return Output({GARMENT_ATTRIBUTES: concat(parts)})


@stage(VERDICTS, group="recommender")
def verdicts(judgements: pa.Table) -> pa.Table:
    """Reduce the judges' votes to one consensus answer a question, and drop questions with none."""
    return query(HERE / "verdicts.sql", judgements=judgements)
