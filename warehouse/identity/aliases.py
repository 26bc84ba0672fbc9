"""The durable alias table, and the user's overrides in aliases.csv.

An alias is one source's key for a person. Its id and a body's id are the same hash with another
prefix, and a body takes the hash of its oldest alias, so a merge always keeps the older id.
"""

import hashlib
from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from crawlers.importers.tables.table import read_table
from crawlers.source import Limits
from warehouse.history.store import Shelf
from warehouse.home import Home
from warehouse.identity.matching import Acquaintances, Description
from warehouse.privacy.erase import people_in
from warehouse.records import Reject
from warehouse.schema import Column, Table

OVERRIDES = "aliases.csv"

ALIASES = Table(
    "aliases",
    "One row per description of a person that has ever been seen.",
    ("round", "position"),
    (
        Column("alias", "VARCHAR", "A hash of the source and its key."),
        Column("founder", "VARCHAR", "The first alias of the person that it was matched to."),
        Column("round", "INTEGER", "Counts the runs that met new people."),
        Column("position", "INTEGER", "Its place within that run."),
    ),
    published=False,
)


def alias_shelf(home: Home) -> Shelf:
    return Shelf(home.store / "aliases", (ALIASES,))


def alias_of(source: str, key: str) -> str:
    return hashlib.sha256(f"{source}/{key}".encode()).hexdigest()[:16]


def update_aliases(home: Home, people: pa.Table, sources: pa.Table) -> pa.Table:
    """Match each description that is new, and keep the answer: it is never decided again."""
    shelf = alias_shelf(home)
    stored = shelf.read()["aliases"]
    founders = dict(zip(stored["alias"].to_pylist(), stored["founder"].to_pylist(), strict=True))
    aliases = list(map(alias_of, people["source"].to_pylist(), people["key"].to_pylist()))
    if all(alias in founders for alias in aliases):
        return stored

    keyed_sources = set(sources.filter(pc.field("keyed"))["source"].to_pylist())
    known, strangers = Acquaintances(), []
    columns = (people["source"].to_pylist(), people_in(people), people["listed"].to_pylist())
    for alias, source, person, listed in zip(aliases, *columns, strict=True):
        description = Description(alias, source, person, source in keyed_sources, listed)
        if alias in founders:
            known.add(description, founders[alias])
        else:
            strangers.append(description)
    # The fullest descriptions go first, so that a bare name cannot join two namesakes.
    strangers.sort(key=lambda stranger: (-stranger.stated, stranger.source, stranger.person.key))
    this_round = (pc.max(stored["round"]).as_py() or 0) + 1
    rows = []
    for position, stranger in enumerate(strangers):
        known.add(stranger, founder := known.founder_of(stranger))
        rows.append({"alias": stranger.alias, "founder": founder, "round": this_round, "position": position})
    stored = pa.concat_tables([stored, ALIASES.from_rows(rows)])
    shelf.save({"aliases": stored})
    return stored


def with_bodies(aliases: pa.Table, home: Home, limits: Limits) -> tuple[pa.Table, list[Reject]]:
    """The aliases with their `body_id`, once the overrides are applied from top to bottom."""
    order = aliases["alias"].to_pylist()
    group = dict(zip(order, aliases["founder"].to_pylist(), strict=True))
    rejects = _override(group, home, limits) if (home.root / OVERRIDES).exists() else []
    oldest: dict[str, str] = {}
    bodies = [f"b_{oldest.setdefault(group[alias], alias)}" for alias in order]
    return aliases.append_column("body_id", pa.array(bodies, pa.string())), rejects


def _override(group: dict[str, str], home: Home, limits: Limits) -> list[Reject]:
    members = defaultdict(set)
    for alias, label in group.items():
        members[label].add(alias)
    rejects = []
    columns = {"id": ("alias id",), "same_as": ("body id",)}
    table = read_table(home.root / OVERRIDES, OVERRIDES, columns, ("id",), limits)
    for row in table.rows:
        moved, target = row.cells.get("id", ""), row.cells.get("same_as")
        if unknown := [cell for cell in (moved, target) if cell is not None and cell[2:] not in group]:
            rejects.append(Reject(row.origin, None, unknown[0], "no person has this alias_id or body_id"))
            continue
        label = group[target[2:]] if target else row.origin
        whole_body = moved.startswith("b_") and target
        for alias in list(members[group[moved[2:]]]) if whole_body else [moved[2:]]:
            members[group[alias]].discard(alias)
            members[label].add(alias)
            group[alias] = label
    return rejects
