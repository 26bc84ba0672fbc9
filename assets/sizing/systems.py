"""Finding the size system of each garment's labels."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import pyarrow as pa

from assets.sizing.inputs import SizeInputs, label_table, people_table
from crawlers.parsing.sizes import read_size
from models.sizing.standards import OFFSETS, girth_positions, number_span
from warehouse.sql import query

HERE = Path(__file__).parent
CERTAINTY = 0.85
"""With no wearers, a system is taken only if it is at least this likely."""
CURRENCIES = {
    "us": ["USD", "CAD"],
    "uk": ["GBP"],
    "au": ["AUD", "NZD"],
    "jp": ["JPY"],
    "eu": ["CHF", "CZK", "DKK", "NOK", "PLN", "SEK"],
}
"""The currencies that point to a system. The euro points to none: Germany, France and Italy all use it."""

Settings = Mapping[str, tuple[str | None, Mapping[str, str]]]
"""By source: its `size_system`, and its `size_systems` by brand."""


def find_systems(inputs: SizeInputs, settings: Settings) -> pa.Table:
    """The rows of `garment_systems`."""
    stated: list[Any] = [(source, None, system) for source, (system, _) in settings.items()]
    stated += [(source, *pair) for source, (_, brands) in settings.items() for pair in brands.items()]
    sizes = {*inputs.listed["size"].unique().to_pylist(), *inputs.taken["size"].unique().to_pylist()}
    labels = {size: label for size in sizes if (label := read_size(size)).numbers and not label.is_waist}
    numbered = [
        (size, label.system, bool(label.letters), min(label.numbers), max(label.numbers))
        for size, label in labels.items()
    ]
    readings = [
        (size, system, fmean(span))
        for size, label in labels.items()
        for system in (*OFFSETS, "waist")
        if not label.system and (span := number_span(label.numbers, system))
    ]
    # A person with no measurements is placed by the letters and the labels with a system that she wears.
    nothing = pa.nulls(len(inputs.garments), pa.string())
    unknown = pa.table(
        {"garment_id": inputs.garments["garment_id"], "size_system": nothing, "scale": nothing}
    )
    charted = np.column_stack([inputs.listed[f"{girth}_high"] for girth in ("bust", "waist", "hips")])
    text, number = pa.string(), pa.float64()
    return query(
        HERE / "systems.sql",
        {"certainty": CERTAINTY},
        garments=inputs.garments,
        listed=inputs.listed.append_column("chart_position", [np.fmin.reduce(girth_positions(charted), 1)]),
        taken=inputs.taken,
        people=people_table(inputs, unknown, label_table(inputs, unknown)),
        settings=_table(stated, source=text, brand=text, system=text),
        numbered=_table(
            numbered, size=text, named_system=text, has_letters=pa.bool_(), low=number, high=number
        ),
        readings=_table(readings, size=text, system=text, position=number),
        system_currencies=pa.table({"system": list(CURRENCIES), "currencies": list(CURRENCIES.values())}),
    )


def _table(rows: list[Any], **types: pa.DataType) -> pa.Table:
    return pa.Table.from_pylist([dict(zip(types, row, strict=True)) for row in rows], pa.schema(types))
