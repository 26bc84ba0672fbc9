"""Customers who state a shape, as inputs and labels for the shape classifiers."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from assets.bodies.shopper import estimate_girths
from assets.style.inputs import MEASURES, shape_labels
from models.arrays import Floats, Ints
from models.style.features import body_features
from warehouse.sql import query

_SAMPLE = "FROM people WHERE is_customer AND height_cm IS NOT NULL ORDER BY md5(body_id) LIMIT $most"


def customer_bodies(people: pa.Table, most: int) -> tuple[Floats, Ints]:
    """The 15 features and the stated label of a sample of the customers among `people`.

    Their stored girths were estimated from the stated shape too, which would leak the label. So they are
    estimated again without it.
    """
    customers = query(_SAMPLE, {"most": most}, people=people)
    unlabelled = query("SELECT * REPLACE (NULL::VARCHAR AS stated_shape) FROM customers", customers=customers)
    rows = query(Path(__file__).with_suffix(".sql"), customers=customers, girths=estimate_girths(unlabelled))
    numbers = [
        rows[name].to_numpy().astype(float) for name in (*MEASURES, "weight_kg", "bra_band", "cup_inches")
    ]
    return body_features(np.column_stack(numbers)), shape_labels(rows["stated_shape"])
