"""Merging a snapshot into a source's history. Nothing is saved here, since the guard may refuse it."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from warehouse.history.tables import GARMENTS, RECORD_TABLES, Tables, as_table
from warehouse.privacy.erase import without_forgotten
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Snapshot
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
    forgotten_photos: set[str]
    """The hashes of the photos that came in with forgotten people."""


def propose(
    source: str, old: Tables, snapshot: Snapshot, seen_at: datetime, tombstones: Tombstones
) -> Proposal:
    new = _as_tables(snapshot)
    new, forgotten_photos = without_forgotten(new, source, tombstones, set(old["people"]["key"].to_pylist()))
    run = {"seen_at": seen_at, "complete": snapshot.complete, "authoritative": snapshot.authoritative}
    with session(
        this_run=pa.Table.from_pylist([run]),
        reread=new.pop("reread"),
        gone=pa.table({"item": pa.array(snapshot.gone, pa.string())}),
        failed=pa.table({"item": pa.array(snapshot.failed, pa.string())}),
        **{f"old_{name}": rows for name, rows in old.items()},
        **{f"new_{name}": rows for name, rows in new.items()},
    ) as connection:
        connection.execute(Path(__file__).with_name("accept.sql").read_text(encoding="utf-8"))
        changes = dict(zip(("new", "changed", "gone", "unread"), connection.fetchall()[0], strict=True))
        for name in new:  # A record type with no rule in accept.sql is replaced by the snapshot's.
            connection.execute(f"CREATE TABLE IF NOT EXISTS {name} AS FROM new_{name}")
        records = {name: connection.table(name).to_arrow_table() for name in new}
        amounts = dict(connection.table("amounts").fetchall())
    return Proposal(records, amounts, changes, changes.pop("unread"), forgotten_photos)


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
