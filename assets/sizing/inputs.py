"""What the size model reads of a catalogue: its women's garments, their sizes, and who took which."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from assets.runtime.arrow_arrays import lists, matrix
from assets.sizing.labels import label_span
from crawlers.parsing.sizes import read_size, size_rank
from models.sizing.standards import girth_positions, standard_girths
from warehouse.sql import query

HERE = Path(__file__).parent
STRETCH_CM = 9.0
"""A stretch garment has this much less ease than a woven one, which often leaves it smaller than the body."""
LOOSE_CM = 8.0
"""A garment that is described as loose has this much more."""
UNKNOWN_HEIGHT_CM = 165.0
"""Taken for somebody who gives no height, and who is then advised the regular length."""
GUESSED_SD_CM = 5.0
"""The uncertainty of girths that are guessed from the sizes that she took."""

READS = {
    "garments": [
        *("garment_id", "source", "brand", "style_id", "category", "currency", "audience"),
        *("name", "description", "active", "in_stock"),
    ],
    "wears": ["body_id", "garment_id", "size"],
    "purchases": ["body_id", "garment_id", "size", "fit", "rating", "returned", "return_reason"],
    "bodies": ["body_id", "height_cm", "fitted_height_cm", "girths_cm", "girth_covariance"],
}
"""The columns that `SizeInputs.of` uses."""

_LABELS = pa.schema(
    [(name, pa.string()) for name in ("size", "size_system", "name", "length", "kind")]
    + [(name, pa.float64()) for name in ("rank", "low", "high")]
)
_NO_CODES = pa.schema(
    {"scale": "string", "kind": "string", "rank": "double", "position": "double"}
).empty_table()


@dataclass(frozen=True)
class SizeInputs:
    """The results of garments.sql, listed.sql, taken.sql and reviews.sql, and the table `bodies`."""

    garments: pa.Table
    listed: pa.Table
    taken: pa.Table
    bodies: pa.Table
    reviews: pa.Table

    @classmethod
    def of(
        cls,
        categories: pa.Table,
        garments: pa.Table,
        garment_sizes: pa.Table,
        wears: pa.Table,
        purchases: pa.Table,
        bodies: pa.Table,
    ) -> "SizeInputs":
        garments = query(HERE / "garments.sql", garments=garments, categories=categories)
        ease = {"stretch_cm": STRETCH_CM, "loose_cm": LOOSE_CM}
        return cls(
            garments,
            query(HERE / "listed.sql", ease, garment_sizes=garment_sizes, garments=garments),
            query(HERE / "taken.sql", wears=wears, purchases=purchases, garments=garments),
            bodies,
            query(HERE / "reviews.sql", purchases=purchases, garments=garments),
        )


def label_table(inputs: SizeInputs, systems: pa.Table) -> pa.Table:
    """Each label as read in the system of a garment that has it, with its span on the standard chart."""
    pairs = query(
        "SELECT DISTINCT size, size_system FROM (SELECT garment_id, size FROM listed UNION ALL "
        "SELECT garment_id, size FROM taken) JOIN systems USING (garment_id)",
        listed=inputs.listed,
        taken=inputs.taken,
        systems=systems,
    )
    rows = []
    for pair in pairs.to_pylist():
        label = read_size(pair["size"])
        kind, span = label_span(label, pair["size_system"])
        read = {"name": label.name, "length": label.length, "kind": kind, "rank": size_rank(pair["size"])}
        rows.append(pair | read | dict(zip(("low", "high"), span or (), strict=False)))
    return pa.Table.from_pylist(rows, _LABELS)


def people_table(
    inputs: SizeInputs, systems: pa.Table, labels: pa.Table, own_codes: pa.Table = _NO_CODES
) -> pa.Table:
    """The rows of people.sql, with girths for everybody, and her `position` on the standard chart."""
    constants = {"usual_height": UNKNOWN_HEIGHT_CM, "guessed_sd": GUESSED_SD_CM}
    tables = {"bodies": inputs.bodies, "taken": inputs.taken, "systems": systems, "labels": labels}
    people = query(HERE / "people.sql", constants, own_codes=own_codes, **tables)
    girths = matrix(people["girths_cm"]).reshape(-1, 3)
    girths = np.where(np.isnan(girths), standard_girths(people["guessed_position"].to_numpy()), girths)
    people = people.drop_columns("girths_cm").append_column("girths_cm", lists(girths))
    return people.append_column("position", [girth_positions(girths).mean(1)])
