"""Taking forgotten people out of one source's tables, whether stored or on their way in.

What happens to each column follows from its `person` in the table's declaration.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.tables import RECORD_TABLES, Tables, people_in, person_columns, without, without_people
from warehouse.identity.names import folded
from warehouse.privacy.text import candidates
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Person

PUBLISHED_ID = re.compile("[abij]_[0-9a-f]{16}")  # b_0123456789abcdef
# The fields of a reject that is about a wearer, such as "model note", "waist" or "size worn".
_ABOUT_A_WEARER = re.compile(r"model|note|person|judge|height|bust|waist|hips?|weight|bra\b|worn")


class Erased(NamedTuple):
    tables: Tables
    lookalikes: int
    """How many people were left out for a likeness to somebody forgotten, and not for having her key."""


def without_forgotten(tables: Tables, source: str, tombstones: Tombstones, stored: Tables) -> Erased:
    """A source's tables with no trace of anyone forgotten. `stored` is its history so far."""
    if not tombstones:
        return Erased(tables, 0)
    garments = pa.concat_tables([tables["garments"], stored["garments"]])
    keys = _forgotten_keys(
        tables, source, tombstones.in_source(source, stored["people"], garments.slice(0, 0))
    )
    kept = without_people(tables, keys)
    known = pa.concat_tables([kept["people"], without(stored["people"], "key", keys)])
    scoped = tombstones.in_source(source, known, garments)

    votes = garments_by(tables, "judge")
    judges = {judge for judge in votes if scoped.has_judge(source, judge, votes[judge])}
    # A photo of her goes whoever else is in it, and wherever else it is used.
    her_photos = set(_distinct(tables["photos"].filter(_is_in(tables["photos"]["person"], keys)), "sha256"))
    unwanted: dict[str, Callable[[str], bool]] = {
        "judge": judges.__contains__,
        "photo": lambda sha256: sha256 in her_photos or scoped.has_photo(sha256),
        "quote": scoped.named_in,
    }
    for kind, is_unwanted in unwanted.items():
        for name, column in person_columns(kind):
            kept[name] = without(kept[name], column, list(filter(is_unwanted, _distinct(kept[name], column))))
    for name, column in person_columns("text"):
        kept[name] = edited(kept[name], column, scoped.without_notes)
    kept["rejects"] = _without_her_rejects(kept, tables, source, scoped)
    lookalikes = {key for key in keys if not (tombstones.has_key(source, key) or tombstones.has_id(key))}
    return Erased(kept, len(lookalikes))


def garments_by(
    tables: Tables, kind: str, keys: Collection[str] | None = None, source: str = ""
) -> dict[str, set[str]]:
    """For each person (`kind` is "key") or judge that records name, the garments that those records name.

    `keys` limits it to some people, and `source` to one source where the tables hold several.
    """
    found: dict[str, set[str]] = defaultdict(set)
    references = {table.name: table.references for table in RECORD_TABLES}
    for name, column in person_columns(kind):
        rows = tables[name].filter(
            pc.is_valid(tables[name][column]) if keys is None else _is_in(tables[name][column], keys)
        )
        rows = rows.filter(pc.field("source") == source) if source else rows
        garment_columns = [each for each, target in references[name].items() if target == "garment"]
        garment_columns += ["sku"] if "sku" in rows.column_names else []
        for key, *garments in zip(
            *(rows[each].to_pylist() for each in (column, *garment_columns)), strict=True
        ):
            found[key].update(filter(None, garments))
    return found


def edited(rows: pa.Table, column: str, edit: Callable[[str], str]) -> pa.Table:
    """The rows with each distinct text of a column edited. A text of which nothing is left becomes NULL."""
    before = _distinct(rows, column)
    after = pa.array([(edit(value) or None) if value else value for value in before], pa.string())
    positions = pc.index_in(rows[column], pa.array(before, pa.string()))
    return rows.set_column(rows.column_names.index(column), column, pc.take(after, positions))


def _forgotten_keys(tables: Tables, source: str, tombstones: Tombstones) -> set[str]:
    """The keys of forgotten people, among those that the tables describe or merely refer to."""
    described = set(_distinct(tables["people"], "key"))
    keys = described.union(*(_distinct(tables[name], column) for name, column in person_columns("key")))
    buyers = set(_distinct(tables["purchases"], "person"))
    models = {*_distinct(tables["wears"], "person"), *_distinct(tables["photos"], "person")} - buyers
    customers = keys - models if buyers else set()
    suspects = {key for key in keys if key not in customers or tombstones.may_be_customer(source, key)}
    garments = garments_by(tables, "key", suspects)
    people = people_in(tables["people"].filter(_is_in(tables["people"]["key"], suspects)))
    return {key for key in keys - described if PUBLISHED_ID.fullmatch(key) and tombstones.has_id(key)} | {
        person.key
        for person in [*people, *map(Person, suspects - described)]
        if tombstones.resembles(source, person, garments[person.key], by_name=person.key not in customers)
    }


def _without_her_rejects(kept: Tables, before: Tables, source: str, tombstones: Tombstones) -> pa.Table:
    """A reject that does not say whom it is about may be of one of her rows or photos, or quote her name."""
    rejects = kept["rejects"]
    for name, rows in before.items():
        for column in {"row", "origin"} & set(rows.column_names) if name != "rejects" else ():
            if kept[name].num_rows < rows.num_rows:
                gone = set(_distinct(rows, column)) - set(_distinct(kept[name], column))
                rejects = without(rejects, "origin", gone)

    def quotes_her(value: str) -> bool:
        names = (folded(value), *(each.name for each in candidates(value)))
        return (
            tombstones.has_id(value)
            or tombstones.has_judge(source, value)
            or any(map(tombstones.has_name, names))
        )

    about_wearers = _is_in(
        rejects["field"], list(filter(_ABOUT_A_WEARER.search, _distinct(rejects, "field")))
    )
    quoted = list(filter(quotes_her, _distinct(rejects.filter(about_wearers), "value")))
    return rejects.filter(pc.invert(pc.and_(about_wearers, _is_in(rejects["value"], quoted))))


def _distinct(rows: pa.Table, column: str) -> list[str]:
    return pc.unique(rows[column]).drop_null().to_pylist()


def _is_in(column: pa.ChunkedArray, values: Collection[str]) -> pa.ChunkedArray:
    return pc.is_in(column, pa.array(values, pa.string()))
