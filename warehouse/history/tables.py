"""The stored tables of a source's history. There is one for each record type, with the record's fields."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from datetime import date
from operator import attrgetter
from typing import Annotated, Any, get_args, get_origin

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.records import Person, Snapshot
from warehouse.schema import Column, Table
from warehouse.tables.catalogue import CRAWL_RUNS

Tables = dict[str, pa.Table]

_SQL_TYPES: dict[object, str] = {float: "DOUBLE", int: "INTEGER", bool: "BOOLEAN", date: "DATE"}
_LAST_SEEN = Column("last_seen", "TIMESTAMPTZ", "When the source last showed it.")
# The columns that accept.sql adds to a record's own fields.
_HISTORY_COLUMNS = {
    "people": (
        Column("listed", "BOOLEAN", "Whether the source still lists this person."),
        Column("is_customer", "BOOLEAN", "True for a customer, who is matched by her key alone."),
    ),
    "garments": (
        Column("valid_from", "TIMESTAMPTZ", "When this version was first seen. Each version is a row."),
        _LAST_SEEN,
        Column("offered", "BOOLEAN", "False from when the source stopped offering it."),
        Column("retracted", "BOOLEAN", "True if today's parser no longer finds it on the same page."),
        Column("sizes_in_stock", "VARCHAR[]", "The sizes in stock, sorted; NULL if the source does not say."),
    ),
    "wears": (
        Column("content_hash", "VARCHAR", "Hash of the product page on which this wearer was last seen."),
        Column("first_seen", "TIMESTAMPTZ", "When the source first showed it."),
        _LAST_SEEN,
    ),
}


def _column(name: str, hint: Any) -> Column:
    """A record's field as a column. A key's `references` is `person` or `garment`."""
    required = get_args(hint)[0] if type(None) in get_args(hint) else hint
    marker = get_args(required)[1] if get_origin(required) is Annotated else None
    return Column(
        name,
        _SQL_TYPES.get(required, "VARCHAR"),
        "A field of the record.",
        references=marker if marker in ("person", "garment") else None,
        person="key" if marker == "person" else None if marker == "garment" else marker,
    )


def _table(name: str, record: Any) -> Table:
    columns = [_column(field.name, field.type) for field in fields(record)]
    return Table(name, record.__doc__, (), (*columns, *_HISTORY_COLUMNS.get(name, ())))


RECORD_TABLES = tuple(
    _table(field.name, get_args(field.type)[0])
    for field in fields(Snapshot)
    if get_origin(field.type) is list and field.name != "reread"
)
_BY_NAME = {table.name: table for table in RECORD_TABLES}
PEOPLE, GARMENTS, REJECTS = _BY_NAME["people"], _BY_NAME["garments"], _BY_NAME["rejects"]
COUNTS = Table(
    "counts",
    "One row per recent accepted crawl and thing counted in it.",
    (),
    (
        Column("counted_at", "TIMESTAMPTZ", "When the crawl began."),
        Column("what", "VARCHAR", "What was counted, in the words of the guard's message."),
        Column("amount", "BIGINT", "How many there were."),
    ),
)
_OFFLINE = Column("offline", "BOOLEAN", "True if it only read the archive.")
RUNS = Table("runs", CRAWL_RUNS.grain, (), (*CRAWL_RUNS.columns[1:], _OFFLINE))


def as_table(table: Table, records: Sequence[Any]) -> pa.Table:
    """Records as rows of their stored table. The columns that accept.sql adds are NULL."""
    columns = [
        list(map(attrgetter(name), records))
        if records and hasattr(records[0], name)
        else [None] * len(records)
        for name in table.schema.names
    ]
    return pa.table(columns, schema=table.schema)


def person_columns(kind: str) -> list[tuple[str, str]]:
    """The table and the name of each stored column that holds a person in this way."""
    return [
        (table.name, each.name) for table in RECORD_TABLES for each in table.columns if each.person == kind
    ]


def without_people(tables: Tables, keys: Collection[str]) -> Tables:
    """A source's tables without these people, and without every record that refers to one of them."""
    kept = tables | {"people": without(tables["people"], "key", keys)}
    for name, column in person_columns("key"):
        kept[name] = without(kept[name], column, keys)
    return kept


def without(rows: pa.Table, column: str, values: Collection[str]) -> pa.Table:
    """The rows whose value in a text column is none of these."""
    return rows.filter(pc.invert(pc.is_in(rows[column], pa.array(values, pa.string())))) if values else rows


def people_in(rows: pa.Table) -> list[Person]:
    return [Person(**row) for row in rows.select([field.name for field in fields(Person)]).to_pylist()]
