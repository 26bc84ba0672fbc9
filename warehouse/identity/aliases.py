"""The durable alias table, and the user's overrides in aliases.csv.

An alias is one source's key for a person. Its id and a body's id are the same hash with another
prefix, and a body takes the hash of its oldest alias, so a merge always keeps the older id.
A customer is matched to nobody, so her id is the hash of her own alias and she is not in the table.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.tables import people_in
from warehouse.home import Home
from warehouse.identity.matching import Description, PeopleIndex
from warehouse.records import Reject
from warehouse.schema import Column, Table
from warehouse.sql import query
from warehouse.store.table_group import TableGroup

Override = tuple[str, str, str | None]
"""A row of aliases.csv: where it is, its `id` and its `same_as`."""

ALIASES = Table(
    "aliases",
    "One row per description of a person that has ever been seen.",
    ("round", "position"),
    (
        Column("alias", "VARCHAR", "A hash of the source and its key."),
        Column("canonical_id", "VARCHAR", "The first alias of the person that it was matched to."),
        Column("round", "INTEGER", "The number of the run that first saw it, of those that saw new people."),
        Column("position", "INTEGER", "Its place within that run."),
    ),
)


def alias_store(home: Home) -> TableGroup:
    return TableGroup(home.store / "aliases", (ALIASES,))


def alias_of(source: str, key: str) -> str:
    return hashlib.sha256(f"{source}/{key}".encode()).hexdigest()[:16]


def identify_people(
    home: Home, people: pa.Table, sources: pa.Table, overrides: Iterable[Override]
) -> tuple[pa.Table, list[Reject]]:
    """All sources' descriptions, each with its `alias`, `body_id` and `round`, and the overrides refused."""
    overrides = list(overrides)
    people = query(Path(__file__).with_name("descriptions.sql"), people=people)
    customers = people.filter(pc.field("is_customer"))["alias"]
    aliases = _update_aliases(home, people.filter(~pc.field("is_customer")), sources)
    aliases = aliases.filter(pc.invert(pc.is_in(aliases["alias"], customers.combine_chunks())))
    # Only the user's own word joins a customer to somebody else.
    named = pa.array([cell[2:] for _, *cells in overrides for cell in cells if cell], pa.string())
    overridden = sorted(customers.filter(pc.is_in(customers, named)).to_pylist())
    own = ALIASES.from_rows([{"alias": alias, "canonical_id": f"customer {alias}"} for alias in overridden])
    aliases, rejects = _with_body_ids(pa.concat_tables([aliases, own]), overrides)
    return query(Path(__file__).with_name("body_ids.sql"), people=people, aliases=aliases), rejects


def _update_aliases(home: Home, people: pa.Table, sources: pa.Table) -> pa.Table:
    """Match each description that is new, and keep the answer: it is never decided again."""
    stored = alias_store(home).read()["aliases"]
    canonical_ids = dict(zip(stored["alias"].to_pylist(), stored["canonical_id"].to_pylist(), strict=True))
    aliases = people["alias"].to_pylist()
    if all(alias in canonical_ids for alias in aliases):
        return stored

    keyed = set(sources.filter(pc.field("keyed"))["source"].to_pylist())
    removed = set(sources.filter(~pc.field("configured"))["source"].to_pylist())
    known, unmatched = PeopleIndex(), []
    columns = (people["source"].to_pylist(), people_in(people), people["listed"].to_pylist())
    for alias, source, person, listed in zip(aliases, *columns, strict=True):
        description = Description(alias, source, person, source in keyed, listed, source in removed)
        if alias in canonical_ids:
            known.add(description, canonical_ids[alias])
        else:
            unmatched.append(description)
    # The fullest descriptions go first, so that a bare name cannot join two namesakes.
    unmatched.sort(key=lambda new: (-new.stated, new.source, new.person.key))
    this_round = (pc.max(stored["round"]).as_py() or 0) + 1
    rows = []
    for position, new in enumerate(unmatched):
        known.add(new, canonical_id := known.canonical_id_of(new))
        rows.append(
            {"alias": new.alias, "canonical_id": canonical_id, "round": this_round, "position": position}
        )
    stored = pa.concat_tables([stored, ALIASES.from_rows(rows)])
    alias_store(home).save({"aliases": stored})
    return stored


def _with_body_ids(aliases: pa.Table, overrides: Iterable[Override]) -> tuple[pa.Table, list[Reject]]:
    """The aliases with their `body_id` once the overrides are applied in order, and the overrides refused."""
    order = aliases["alias"].to_pylist()
    group = dict(zip(order, aliases["canonical_id"].to_pylist(), strict=True))
    members, rejects = defaultdict(set), []
    for alias, label in group.items():
        members[label].add(alias)
    for origin, moved, target in overrides:
        if unknown := [cell for cell in (moved, target) if cell is not None and cell[2:] not in group]:
            rejects.append(Reject(origin, None, unknown[0], "no person has this alias_id or body_id"))
            continue
        label = group[target[2:]] if target else origin
        for alias in list(members[group[moved[2:]]]) if moved.startswith("b_") and target else [moved[2:]]:
            members[group[alias]].discard(alias)
            members[label].add(alias)
            group[alias] = label
    oldest: dict[str, str] = {}
    bodies = [f"b_{oldest.setdefault(group[alias], alias)}" for alias in order]
    return aliases.append_column("body_id", pa.array(bodies, pa.string())), rejects
