"""Converts the stored tables into one category's arrays, for training and evaluation."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.features import HERE
from assets.runtime.arrow_arrays import Column, codes, index_of, matrix, of_category
from models.arrays import Floats, Ints
from warehouse.sql import query
from warehouse.store.results import Results
from warehouse.tables.catalogue import WEARS
from warehouse.tables.recommender import (
    BODY_FEATURES,
    BODY_TYPES,
    GARMENT_FEATURES,
    TRAINING_PURCHASES,
    TYPICAL_SHAPE,
    VERDICTS,
)

if TYPE_CHECKING:
    from scipy import sparse

    from models.recommender.catalogue import Catalogue
    from models.recommender.customers.purchases import Purchases
    from models.recommender.garments import Garments

WEARS_READ = {"wears": ["body_id", "garment_id"]}
BODY_WIDTH = 14
"""Four measurements and ten betas."""
STATED_SHAPES = 8
"""So many of the shapes that customers state most often help to describe a garment's buyers."""


@dataclass(frozen=True)
class Category:
    name: str
    catalogue: Catalogue
    garments: pa.Table
    """The `garment_id` and `style_id` of each of the catalogue's garments."""
    wearers: pa.Table
    """The `body_id` and `body_type` of the catalogue's first bodies. Bodies that were only judged follow."""
    forms: list[tuple[str, str | None]]
    """The scenario and subset under which each judged pair is reported."""


@dataclass(frozen=True)
class Inputs:
    """The tables that every recommender learns from."""

    garment_features: pa.Table
    body_features: pa.Table
    typical_shape: pa.Table
    body_types: pa.Table
    wears: pa.Table
    verdicts: pa.Table
    training_purchases: pa.Table = field(default_factory=TRAINING_PURCHASES.empty)

    @classmethod
    def stored(cls, results: Results) -> Inputs:
        return cls(
            *map(
                results.read,
                (
                    GARMENT_FEATURES,
                    BODY_FEATURES,
                    TYPICAL_SHAPE,
                    BODY_TYPES,
                    WEARS,
                    VERDICTS,
                    TRAINING_PURCHASES,
                ),
            )
        )

    def category(self, name: str) -> Category:
        from models.recommender.catalogue import Catalogue

        garments = of_category(self.garment_features, name)
        garment_ids, typed = garments["garment_id"], of_category(self.body_types, name)
        worn = self.wears.filter(index_of(self.wears["garment_id"], garment_ids) >= 0)
        wearers = typed.filter(index_of(typed["body_id"], worn["body_id"]) >= 0)
        pairs = query(
            HERE / "judged_pairs.sql",
            {"width": BODY_WIDTH},
            verdicts=self.verdicts,
            body_features=self.body_features,
            garments=garments.select(["garment_id"]),
        )
        subjects = pc.unique(pa.concat_tables([wearers.select(["body_id"]), pairs.select(["body_id"])])[0])
        bodies = np.zeros((len(subjects), BODY_WIDTH))
        for table in (self.body_features, pairs):
            rows = index_of(table["body_id"], subjects)
            bodies[rows[rows >= 0]] = matrix(table["features"]).reshape(-1, BODY_WIDTH)[rows >= 0]
        types = np.unique(wearers["body_type"].to_numpy(), return_inverse=True)[1]
        better, worse = (index_of(pairs[side], garment_ids) for side in ("better_id", "worse_id"))
        catalogue = Catalogue(
            bodies=bodies,
            types=np.pad(types, (0, len(subjects) - len(types)), constant_values=-1),
            typical_betas=matrix(self.typical_shape["weights"]).T,
            garments=_garments(name, garments),
            wears=wear_matrix(self.wears, subjects, garment_ids),
            pairs=np.column_stack([index_of(pairs["body_id"], subjects), better, worse]),
            purchases=purchase_arrays(
                of_category(self.training_purchases, name), pc.unique(garments["style_id"])
            ),
        )
        forms = list(zip(pairs["scenario"].to_pylist(), pairs["subset"].to_pylist(), strict=True))
        return Category(name, catalogue, garments.select(["garment_id", "style_id"]), wearers, forms)


def purchase_arrays(rows: pa.Table, style_ids: Column) -> Purchases:
    """Rows of `training_purchases` as arrays. A style's number is its index in `style_ids`."""
    from models.recommender.customers.purchases import FITS, Purchases

    def numbers(column: Column) -> Floats:
        return np.array(column.cast(pa.float64()).to_numpy(zero_copy_only=False))

    def code(name: str) -> Ints:
        return index_of(rows[name], pc.unique(rows[name]).drop_null())

    shapes = code("stated_shape")
    commonest = np.argsort(-np.bincount(shapes[shapes >= 0]), kind="stable")[:STATED_SHAPES]
    reasons = index_of(rows["return_reason"], pa.array(["too_small", "too_large"]))
    return Purchases(
        customer=code("body_id"),
        style=index_of(rows["style_id"], style_ids),
        bodies=matrix(rows["measurements"]).reshape(-1, 4),
        cups=numbers(rows["cup_inches"]),
        size=code("size"),
        fit=index_of(rows["fit"], pa.array(FITS)),
        rating=numbers(rows["rating"]),
        returned=rows["returned"].to_numpy(),
        day=numbers(rows["date"].cast(pa.int32())),
        context=np.c_[numbers(rows["age"]), shapes[:, None] == commonest, reasons == 0, reasons == 1],
    )


def wear_matrix(wears: pa.Table, body_ids: Column, garment_ids: Column) -> sparse.csr_array:
    from scipy import sparse

    body, garment = index_of(wears["body_id"], body_ids), index_of(wears["garment_id"], garment_ids)
    known = (body >= 0) & (garment >= 0)
    ones = np.ones(known.sum(), np.float32)
    return sparse.csr_array((ones, (body[known], garment[known])), shape=(len(body_ids), len(garment_ids)))


def _garments(category: str, rows: pa.Table) -> Garments:
    from models.recommender.garments import Garments

    pictured = matrix(rows["photo"].drop_null())
    photos = np.zeros((len(rows), pictured.shape[1]), np.float32)
    photos[rows["photo"].is_valid().to_numpy()] = pictured
    text, name, colour, listed = (rows[column].to_pylist() for column in ("text", "name", "colour", "listed"))
    styles, sources = codes(rows["style_id"]), codes(rows["source"])
    cut, products = matrix(rows["cut"]), codes(rows["product_id"])
    return Garments(category, styles, sources, text, name, colour, listed, cut, photos, products)
