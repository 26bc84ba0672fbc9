"""What a ledger would hold if a snapshot were accepted."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import pyarrow as pa

from crawlers.parsing.units import PLAUSIBLE, UnitError, check_plausible
from warehouse.history.tables import GARMENTS, RECORD_TABLES, Tables, as_table
from warehouse.privacy.erase import without_forgotten
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Person, Reject, Snapshot
from warehouse.sql import session

_MEASUREMENTS = {name: f"{name}_kg" if name == "weight" else f"{name}_cm" for name in PLAUSIBLE}


@dataclass(frozen=True)
class Proposal:
    records: Tables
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
    known = set(old["people"]["key"].to_pylist())
    new, forgotten_photos = without_forgotten(new, source, tombstones, living=known)
    look = {"seen_at": seen_at, "complete": snapshot.complete, "mirrors": snapshot.mirrors}
    with session(
        look=pa.Table.from_pylist([look]),
        reread=new.pop("reread"),
        gone=pa.table({"item": pa.array(snapshot.gone, pa.string())}),
        failed=pa.table({"item": pa.array(snapshot.failed, pa.string())}),
        **{f"old_{name}": rows for name, rows in old.items()},
        **{f"new_{name}": rows for name, rows in new.items()},
    ) as connection:
        connection.execute(Path(__file__).with_name("accept.sql").read_text(encoding="utf-8"))
        changes = dict(zip(("new", "changed", "gone", "unread"), connection.fetchall()[0], strict=True))
        records = {name: connection.table(name).to_arrow_table() for name in new}
        amounts = dict(connection.table("amounts").fetchall())
    return Proposal(records, amounts, changes, changes.pop("unread"), forgotten_photos)


def _as_tables(snapshot: Snapshot) -> Tables:
    """The snapshot's records, each once. Of two with one key, the first stands."""
    rejects = list(snapshot.rejects)
    people = {person.key: person for person in reversed(snapshot.people)}.values()
    distinct = replace(
        snapshot,
        people=[_plausible(person, rejects) for person in people],
        garments=list({garment.key: garment for garment in reversed(snapshot.garments)}.values()),
        wears=list({(wear.person, wear.garment): wear for wear in reversed(snapshot.wears)}.values()),
        photos=list(set(snapshot.photos)),
        rejects=rejects,
    )
    reread = {(garment.key, garment.evidence): garment for garment in snapshot.reread}
    tables = {table.name: as_table(table, getattr(distinct, table.name)) for table in RECORD_TABLES}
    return tables | {"reread": as_table(GARMENTS, list(reread.values()))}


def _plausible(person: Person, rejects: list[Reject]) -> Person:
    for name, attribute in _MEASUREMENTS.items():
        if (value := getattr(person, attribute)) is not None:
            try:
                check_plausible(name, value)
            except UnitError as error:
                rejects.append(Reject(person.key, name, f"{value:g}", str(error), person.key))
                person = replace(person, **{attribute: None})  # type: ignore[arg-type]
    return person
