"""Taking forgotten people out of a history's tables, or out of a snapshot on its way in."""

import hashlib
from collections.abc import Callable, Collection
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.tables import RECORD_TABLES, REJECTS, Tables, as_table, people_in
from warehouse.privacy.tombstones import REMOVED, Tombstones
from warehouse.records import Person, Reject

_PEOPLE = {name for table in RECORD_TABLES for name, kind in table.references.items() if kind == "person"}
_PROSE = ("description", "value", "reason", "row")
_LABELS = ("name", "brand", "colour", "author", "licence", "stated_shape")
_ADDRESSES = ("key", "style", "garment", "better", "worse", "url", "page", "origin")


def without_forgotten(
    tables: Tables, source: str, tombstones: Tombstones, living: Collection[str]
) -> tuple[Tables, set[str]]:
    """The tables with no trace of anyone forgotten, and the hashes of the photos that were dropped.

    The people whose keys are in `living` were there when the others were forgotten, so they are
    namesakes, however alike.
    """
    if not tombstones:
        return tables, set()
    people = people_in(tables["people"])
    alike = {p.key for p in people if p.key not in living and tombstones.resembles(source, p)}
    others = {person.key for person in people} - alike

    def is_forgotten(key: str) -> bool:
        if tombstones.has_key(source, key) or tombstones.has_id(key):
            return True
        return key in alike or (key not in others and tombstones.resembles(source, Person(key)))

    kept = {}
    for name, table in tables.items():
        for column in {"key"} if name == "people" else _PEOPLE & set(table.column_names):
            table = _without(table, column, is_forgotten)
        kept[name] = table
    kept["photos"] = _without(kept["photos"], "origin", partial(tombstones.named_in, in_full=True))
    dropped = _shown(tables["photos"], is_forgotten)
    kept["photos"] = _without(
        kept["photos"], "sha256", lambda sha: sha in dropped or tombstones.has_photo(sha)
    )
    kept["judgements"] = _without(kept["judgements"], "judge", tombstones.has_name)
    kept["rejects"] = _without(kept["rejects"], "origin", tombstones.named_in)
    if strangers := sum(not tombstones.has_key(source, key) for key in alike):
        reason = f"{strangers} new descriptions of people were left out, since they match someone forgotten"
        notice = as_table(REJECTS, [Reject(source, None, None, reason)])
        kept["rejects"] = pa.concat_tables([kept["rejects"], notice])
    unnamed = {name: rows if name == "people" else _unnamed(rows, tombstones) for name, rows in kept.items()}
    return unnamed, _hashes(tables["photos"]) - _hashes(kept["photos"])


def _shown(photos: pa.Table, is_forgotten: Callable[[str], bool]) -> set[str]:
    """The photos that show a forgotten person, whoever else is in them."""
    return _hashes(photos.filter(_where(photos, "person", is_forgotten)))


def _hashes(photos: pa.Table) -> set[str]:
    return set(photos["sha256"].to_pylist())


def _distinct(table: pa.Table, column: str) -> list[str]:
    return pc.unique(table[column]).drop_null().to_pylist()


def _where(table: pa.Table, column: str, holds: Callable[[str], bool]) -> pa.ChunkedArray:
    return pc.is_in(table[column], pa.array(filter(holds, _distinct(table, column)), pa.string()))


def _without(table: pa.Table, column: str, is_unwanted: Callable[[str], bool]) -> pa.Table:
    return table.filter(pc.invert(_where(table, column, is_unwanted)))


def _unnamed(table: pa.Table, tombstones: Tombstones) -> pa.Table:
    """The table with forgotten names struck out. A product may well be called by a first name alone."""

    def pseudonym(address: str) -> str:
        named = tombstones.named_in(address, in_full=True)
        return REMOVED + hashlib.sha256(address.encode()).hexdigest()[:16] if named else address

    edits: dict[str, Callable[[str], str]] = dict.fromkeys(_PROSE, tombstones.redact)
    edits |= dict.fromkeys(_LABELS, partial(tombstones.redact, in_full=True))
    edits |= dict.fromkeys(_ADDRESSES, pseudonym)
    for position, column in enumerate(table.column_names):
        if column in edits:
            before = _distinct(table, column)
            after = pa.array(map(edits[column], before), pa.string())
            found = pc.index_in(table[column], pa.array(before, pa.string()))
            table = table.set_column(position, column, pc.take(after, found))
    return table
