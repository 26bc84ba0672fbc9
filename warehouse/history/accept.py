"""Merging a snapshot into a source's history. Nothing is saved here, since the guard may refuse it."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from warehouse.history.tables import GARMENTS, RECORD_TABLES, REJECTS, Tables, as_table, without_people
from warehouse.privacy.erase import edited, without_forgotten
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Reject, Snapshot
from warehouse.sql import session


@dataclass(frozen=True)
class Proposal:
    records: Tables
    """The history's tables as they would be with the snapshot accepted."""
    amounts: dict[str, int]
    """How many products, prices, photos and so on the source would then have."""
    changes: dict[str, int]
    """How many garments would be `new`, `changed` and `gone`."""
    unread: int
    """The products that would stay active only because their pages could not be read."""
    dropped_photos: set[str]
    """The hashes of the photos that came in with forgotten people, men or children."""


def propose(
    source: str, old: Tables, snapshot: Snapshot, seen_at: datetime, tombstones: Tombstones
) -> Proposal:
    new = _without_forgotten(_as_tables(snapshot), source, tombstones, old)
    run = {"source": source, "seen_at": seen_at, "complete": snapshot.complete}
    with session(
        this_run=pa.Table.from_pylist([run | {"authoritative": snapshot.authoritative}]),
        reread=new.pop("reread"),
        gone=pa.table({"item": pa.array(snapshot.gone, pa.string())}),
        failed=pa.table({"item": pa.array(snapshot.failed, pa.string())}),
        **{f"old_{name}": rows for name, rows in old.items()},
        **{f"new_{name}": rows for name, rows in new.items()},
    ) as connection:
        connection.execute(_sql("accept"))
        for name in new:
            connection.execute(f"CREATE TABLE IF NOT EXISTS {name} AS FROM new_{name}")
        (changes,) = connection.table("changes").to_arrow_table().to_pylist()
        # Counted before men and children are taken out, so that learning an audience is never a loss.
        amounts = _amounts(connection, snapshot.authoritative)
        connection.execute(_sql("audience"))
        excluded = connection.table("excluded_people").to_arrow_table()["key"].to_pylist()
        records = without_people({name: connection.table(name).to_arrow_table() for name in new}, excluded)
    dropped = {photo.sha256 for photo in snapshot.photos} - set(records["photos"]["sha256"].to_pylist())
    return Proposal(records, amounts, changes, changes.pop("unread"), dropped)


def amounts_in(records: Tables) -> dict[str, int]:
    """Everything that the guard may count in a stored history."""
    with session(**records) as connection:
        return _amounts(connection, authoritative=True)


def _amounts(connection: DuckDBPyConnection, authoritative: bool) -> dict[str, int]:
    counted = connection.sql(_sql("amounts"), params={"authoritative": authoritative})
    return dict(counted.to_arrow_table().to_pylist()[0])


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")


def _without_forgotten(new: Tables, source: str, tombstones: Tombstones, old: Tables) -> Tables:
    if not tombstones:
        return new
    kept, lookalikes = without_forgotten(new, source, tombstones, old)
    scoped = tombstones.in_source(source, old["people"], old["garments"])
    kept["reread"] = edited(kept["reread"], "description", scoped.without_notes)
    if lookalikes:
        reason = f"{lookalikes} new descriptions of people were left out, since they match someone forgotten"
        notice = as_table(REJECTS, [Reject(source, None, None, reason)])
        kept["rejects"] = pa.concat_tables([kept["rejects"], notice])
    return kept


def _as_tables(snapshot: Snapshot) -> Tables:
    """The snapshot's records, each once. Of two with one key, the first is kept."""
    distinct = replace(
        snapshot,
        people=list({person.key: person for person in reversed(snapshot.people)}.values()),
        garments=list({garment.key: garment for garment in reversed(snapshot.garments)}.values()),
        wears=list({(wear.person, wear.garment): wear for wear in reversed(snapshot.wears)}.values()),
        photos=list(set(snapshot.photos)),
    )
    reread = {(garment.key, garment.content_hash): garment for garment in snapshot.reread}
    tables = {table.name: as_table(table, getattr(distinct, table.name)) for table in RECORD_TABLES}
    return tables | {"reread": as_table(GARMENTS, list(reread.values()))}
