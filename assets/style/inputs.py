"""Turning the warehouse's tables into the arrays that the style map learns from."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from models.arrays import Floats, Ints
from models.style.features import body_features
from models.style.labels import read_label
from models.style.outfits import Outfits, garment_features
from warehouse.sql import query

MEASURES = ["height_cm", "bust_cm", "waist_cm", "hips_cm"]
_STATED = [*MEASURES, "weight_kg", "bra_band"]
_FITTED = ["fitted_bust_cm", "fitted_waist_cm", "fitted_hips_cm", "photo_count", "ffit_shape"]
_DESCRIPTORS = ["hsv", "words", "embedding"]

BODY_READS = {"bodies": ["body_id", *_STATED, "cup", "stated_shape", "is_customer", *_FITTED]}
OUTFIT_READS = BODY_READS | {
    "shape_types": ["body_id", "shape_type"],
    "images": ["image_id", "source", "origin", "duplicate_group", "is_canonical"],
    "image_links": ["image_id", "garment_id", "body_id", "category", "kind"],
    "outfit_regions": ["sha256", "category", "status", *_DESCRIPTORS],
}


def measured_bodies(bodies: pa.Table) -> tuple[pa.Table, Floats]:
    """The bodies whose proportions are known, and their 15 features."""
    measured = query(Path(__file__).with_name("measured.sql"), bodies=bodies)
    numbers = [measured[name].to_numpy().astype(float) for name in (*_STATED, "cup_code")]
    return measured, body_features(np.column_stack(numbers))


def shape_labels(texts: pa.ChunkedArray) -> Ints:
    """Each shape name's index in the paper's five labels, or UNKNOWN."""
    distinct = pc.unique(texts)
    numbers = np.array([read_label(text) for text in distinct.to_pylist()], int)
    return numbers[pc.index_in(texts, distinct).to_numpy()]


def read_outfits(
    bodies: pa.Table, shape_types: pa.Table, images: pa.Table, image_links: pa.Table, regions: ds.Dataset
) -> tuple[pa.Table, Outfits, pa.Table]:
    """The usable outfit photos as a table, the same photos as arrays, and the unusable ones as rejects."""
    measured, features = measured_bodies(bodies)
    found = query(
        Path(__file__).with_name("outfits.sql"),
        images=images,
        image_links=image_links,
        shape_types=shape_types,
        measured=_numbered(measured, "body_row"),
        regions=_numbered(regions.to_table(columns=["sha256", "category", "status"]), "region_row"),
    )
    usable = pc.field("reason").is_null()
    photos = found.filter(usable)
    people = photos["body_row"].to_numpy()
    outfits = Outfits(
        categories=photos["category"].to_numpy().astype(str),
        people=people,
        duplicate_groups=photos["group_number"].to_numpy(),
        shape_types=photos["shape_type"].to_numpy(),
        bodies=features[people],
        features=_region_features(regions, photos["region_row"].to_numpy()),
    )
    return photos, outfits, found.filter(~usable).select(["source", "origin", "reason"])


def _numbered(table: pa.Table, name: str) -> pa.Table:
    return table.append_column(name, pa.array(np.arange(len(table))))


def _region_features(regions: ds.Dataset, rows: Ints) -> dict[str, Floats]:
    """Each kind of feature (len(rows), F) for ascending row numbers, read in batches to save memory."""
    features: dict[str, Floats] = {}
    start = 0
    for batch in regions.to_batches(columns=_DESCRIPTORS, batch_readahead=1, fragment_readahead=1):
        first, last = np.searchsorted(rows, [start, start + len(batch)])
        if last > first:
            lists = batch.take(rows[first:last] - start).columns
            arrays = (column.flatten().to_numpy().reshape(last - first, -1) for column in lists)
            for kind, values in garment_features(*arrays).items():
                whole = features.setdefault(kind, np.empty((len(rows), values.shape[1]), np.float32))
                whole[first:last] = values
        start += len(batch)
    return features
