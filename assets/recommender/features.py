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
    TRAINING_PURCHASES,
    TYPICAL_SHAPE,
    VERDICTS,
)

HERE = Path(__file__).parent
MEASUREMENTS = ["height_cm", "bust_cm", "waist_cm", "hips_cm"]
_DESCRIBED = ["garment_id", "category", "source", "style_id", "name", "brand", "colour", "description"]


@stage(
    GARMENT_FEATURES,
    group="recommender",
    reads={
        "garments": [*_DESCRIBED, "product_id", "audience"],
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
    shown = shown.filter(pc.field("garment_id").isin(described["garment_id"].combine_chunks()))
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
            "height_cm",
            "fitted_height_cm",
            "girths_cm",
            "cup_inches",
            "betas",
            "body_model",
            "photo_count",
            "is_customer",
        ],
        "wears": ["body_id"],
        "population": [*MEASUREMENTS, "betas"],
    },
)
def body_features(bodies: pa.Table, wears: pa.Table, population: pa.Table) -> Output:
    """Describe each body by her measurements, and by what her photos add to those."""
    known = query(HERE / "body_features.sql", bodies=bodies, wears=wears)
    if not len(bodies):
        return Output(unused="The home has no people.")
    if not len(known):
        return Output(needs="Needs people with a girth, a weight, a bra size, a usual size or photos.")
    from models.recommender.body_types import residual_betas

    measurements, betas = matrix(known["measurements"]), matrix(known["betas"])
    drawn = np.column_stack([population[name].to_numpy() for name in MEASUREMENTS])
    all_betas = np.r_[betas, matrix(population["betas"]).reshape(-1, betas.shape[1])]
    typical, residuals = residual_betas(np.r_[measurements, drawn], all_betas)
    # Without a photo her betas follow from her measurements, so the residual is zero, as it is in SQL.
    added = residuals[: len(known)] * known["photographed"].to_numpy()[:, None]
    shape = {"coefficient": np.arange(betas.shape[1]) + 1, "weights": lists(typical.T)}
    features = known.select(["body_id", "cup_inches", "customer"]).append_column(
        "features", lists(np.c_[measurements, added])
    )
    body_model = known["body_model"][0].as_py()
    return Output({BODY_FEATURES: features, TYPICAL_SHAPE: with_constants(shape, body_model=body_model)})


@stage(
    GARMENT_ATTRIBUTES,
    group="recommender",
    reads={"garment_features": ["garment_id", "category", "style_id", "title", "text"]},
)
def garment_attributes(garment_features: pa.Table) -> Output:
    """Find the necklines, sleeves, cuts and fabrics that each garment's name and description mention."""
    if not len(garment_features):
        return Output(unused="The home has no women's garments.")
    from models.recommender.attributes import frequent_phrases

    parts = []
    for category, own in by_category(garment_features):
        texts = pc.binary_join_element_wise(own["title"], own["text"], "\n")
        phrases, holds = frequent_phrases(texts.to_pylist(), codes(own["style_id"]))
        garments, which = holds.nonzero()
        attributes = pa.array(phrases, pa.string()).take(which)
        found = {"garment_id": own["garment_id"].take(garments), "attribute": attributes}
        parts.append(with_constants(found, category=category))
    return Output({GARMENT_ATTRIBUTES: concat(parts)})


@stage(
    TRAINING_PURCHASES,
    group="recommender",
    reads={
        "garment_features": ["garment_id", "category", "style_id"],
        "people": ["body_id", "age", "stated_shape"],
    },
)
def training_purchases(
    purchases: pa.Table, garment_features: pa.Table, body_features: pa.Table, people: pa.Table
) -> Output:
    """Join each purchase to its customer's body, and keep one for each customer and style."""
    tables = {"garment_features": garment_features, "body_features": body_features, "people": people}
    rows = query(HERE / "training_purchases.sql", purchases=purchases, **tables)
    needs = "Purchases teach nothing until customers have a weight, a bra size, a usual size or a girth."
    return Output({TRAINING_PURCHASES: rows}, needs=needs if len(purchases) and not len(rows) else None)


@stage(VERDICTS, group="recommender")
def verdicts(judgements: pa.Table) -> pa.Table:
    """Reduce the judges' votes to one consensus answer a question, and drop questions with none."""
    return query(HERE / "verdicts.sql", judgements=judgements)
