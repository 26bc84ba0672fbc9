"""Erasing the forgotten from the sources' histories, the aliases and the photo store. Safe to repeat."""

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.guard import ABOUT_PEOPLE
from warehouse.history.store import SourceHistory
from warehouse.home import Home
from warehouse.identity.aliases import alias_of, alias_store
from warehouse.privacy.erase import without_forgotten
from warehouse.privacy.tombstones import Tombstones


def purge_sources(home: Home, tombstones: Tombstones) -> set[str]:
    """Erase, and return the hashes of the photos that stay."""
    aliases, photos = set(), set()
    for history in SourceHistory.all(home):
        records = _purge(history, tombstones)
        aliases |= {alias_of(history.source, key) for key in records["people"]["key"].to_pylist()}
        photos |= set(records["photos"]["sha256"].to_pylist())
    stored = alias_store(home).read()["aliases"]
    alias_store(home).save(
        {"aliases": stored.filter(pc.is_in(stored["alias"], pa.array(aliases, pa.string())))}
    )
    # A photo that no source lists any more may be hers too, and nothing says whose it was.
    for path in home.photos.folder.glob("*/*"):
        if path.name not in photos:
            path.unlink()
    return photos


def _purge(history: SourceHistory, tombstones: Tombstones) -> dict[str, pa.Table]:
    old, log = history.records.read(), history.log.read()
    living = set(old["people"]["key"].to_pylist())
    records, _ = without_forgotten(old, history.source, tombstones, living)
    if any(
        records[name].num_rows < old[name].num_rows for name in ("people", "photos", "wears", "judgements")
    ):
        # Otherwise the guard would take her going for a collapse, and refuse the next crawl.
        records["counts"] = records["counts"].filter(~pc.field("what").isin(ABOUT_PEOPLE))
    # A refused crawl's rejects may describe her under a key that was never accepted.
    history.log.save(log | {"rejects": log["rejects"].slice(0, 0)})
    history.records.save(records)
    return records
