"""The tables of a source's ledger: its records under its own keys, with when they were seen."""

from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, get_args

import pyarrow as pa

from warehouse.records import Garment, Judgement, Person, Photo, Reject, Size, Wear
from warehouse.schema import Column, Table
from warehouse.tables.catalogue import CRAWL_RUNS

Tables = dict[str, pa.Table]

_TYPES: dict[object, str] = {float: "DOUBLE", int: "INTEGER", bool: "BOOLEAN"}
_LAST_SEEN = Column("last_seen", "TIMESTAMPTZ", "When the source last showed it.")
_SEEN = (Column("first_seen", "TIMESTAMPTZ", "When the source first showed it."), _LAST_SEEN)


def _of(record: Any, name: str, grain: str, *extra: Column) -> Table:
    columns = [
        Column(field.name, _TYPES.get((*get_args(field.type), field.type)[0], "VARCHAR"), "As in the record.")
        for field in fields(record)
    ]
    return Table(name, grain, (), (*columns, *extra), published=False)


PEOPLE = _of(
    Person,
    "people",
    "One row per key that the source has ever described a person under.",
    Column("listed", "BOOLEAN", "Whether the source still shows her."),
)
GARMENTS = _of(
    Garment,
    "garments",
    "One row per garment and version of its evidence.",
    Column("valid_from", "TIMESTAMPTZ", "When this version was first seen."),
    _LAST_SEEN,
    Column("offered", "BOOLEAN", "False from when the source stopped offering it."),
    Column("retracted", "BOOLEAN", "True if today's parser does not find it in its own evidence."),
)
SIZES = _of(Size, "sizes", "One row per cell of each garment's latest chart.")
WEARS = _of(
    Wear,
    "wears",
    "One row per person and garment.",
    Column("evidence", "VARCHAR", "That of the garment when it last showed her."),
    *_SEEN,
)
PHOTOS = _of(Photo, "photos", "One row per photo and what it shows.")
JUDGEMENTS = _of(Judgement, "judgements", "One row per vote.")
REJECTS = _of(Reject, "rejects", "One row per thing that was left out.")
COUNTS = Table(
    "counts",
    "One row per recent accepted crawl and thing counted in it.",
    (),
    (
        Column("counted_at", "TIMESTAMPTZ", "When the crawl began."),
        Column("what", "VARCHAR", "What was counted, in the words of the guard's message."),
        Column("amount", "BIGINT", "How many there were."),
    ),
    published=False,
)
RUNS = Table(
    "runs",
    CRAWL_RUNS.grain,
    (),
    (*CRAWL_RUNS.columns[1:], Column("offline", "BOOLEAN", "True if it only read the archive.")),
    published=False,
)

RECORD_TABLES = (PEOPLE, GARMENTS, SIZES, WEARS, PHOTOS, JUDGEMENTS, REJECTS)


def as_table(table: Table, records: Sequence[Any]) -> pa.Table:
    """Records as rows of a ledger's table. The ledger's own columns are NULL."""
    return pa.table(
        [
            list(map(attrgetter(name), records))
            if records and hasattr(records[0], name)
            else [None] * len(records)
            for name in table.schema.names
        ],
        schema=table.schema,
    )
