"""Erasing the forgotten from the histories, the aliases, the photo store and the stages' results.

Every step can be repeated, so an erasure that was cut short is finished by starting it again.
"""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from warehouse.history.accept import amounts_in
from warehouse.history.store import SourceHistory
from warehouse.history.tables import Tables, without
from warehouse.home import Home
from warehouse.identity.aliases import alias_store
from warehouse.privacy.erase import edited, without_forgotten
from warehouse.privacy.tombstones import Tombstones
from warehouse.registry import registry
from warehouse.schema import Table


def purge_history(history: SourceHistory, tombstones: Tombstones, old: Tables, kept: Tables) -> None:
    """Replace a source's `old` records by those that are `kept`, and erase the forgotten from its log."""
    log = history.log.read()
    # A refused run's rejects are in the log, and may describe her under a key that was never accepted.
    refused = without_forgotten(old | {"rejects": log["rejects"]}, history.source, tombstones, old)
    runs = edited(log["runs"], "message", tombstones.redact)
    history.log.save({"runs": runs, "rejects": refused.tables["rejects"]})
    if kept != old:
        history.records.save(kept | {"counts": _lowered(old["counts"], amounts_in(old), amounts_in(kept))})


def _lowered(counts: pa.Table, before: dict[str, int], after: dict[str, int]) -> pa.Table:
    """The guard's counts less what was erased, so that it neither refuses her going nor stops guarding."""
    erased = pa.array([before[what] - after[what] for what in counts["what"].to_pylist()], pa.int64())
    amounts = pc.max_element_wise(pc.subtract(counts["amount"], erased), 0)
    return counts.drop_columns("amount").append_column("amount", amounts)


def purge_aliases(home: Home, tombstones: Tombstones) -> None:
    stored = alias_store(home).read()["aliases"]
    hers = {alias for alias in stored["alias"].to_pylist() if tombstones.has_id(f"b_{alias}")}
    kept = without(stored, "alias", hers)
    # Somebody whom the user split from her may still be filed under her alias.
    heirs = dict(zip(kept["canonical_id"].to_pylist()[::-1], kept["alias"].to_pylist()[::-1], strict=True))
    alias_store(home).save(
        {"aliases": edited(kept, "canonical_id", lambda id: heirs[id] if id in hers else id)}
    )


def purge_photos(home: Home, staying: Collection[str]) -> None:
    """A photo that no source lists any more may be hers too, and nothing says whose it was, so it goes."""
    for path in home.photos.folder.glob("*/*"):
        if path.name not in staying:
            path.unlink()


def purge_results(home: Home, tombstones: Tombstones, photos: Collection[str]) -> None:
    """Strip each stage's result that has a personal table down to the rows that are about somebody else.

    Those rows let the stage keep its numbering and its finished work. Whatever was learned from people,
    such as a served model, is emptied, so that no stage can fall back on it.
    """
    for result in home.results.all():
        tables = [registry().get(name) for name in result.outputs]
        if None in tables or not result.is_intact():
            home.results.discard(result.stage)
        elif any(table and table.holds_people for table in tables):
            kept = {
                t: _others_rows(t, pq.ParquetFile(result.path(t.name)), tombstones, photos)
                for t in tables
                if t
            }
            # With no fingerprint it is made again. An input that no stage makes stops it being published.
            home.results.commit(result.stage, "", {"forgotten": {}}, kept, {}, {})


def _others_rows(
    table: Table, file: pq.ParquetFile, tombstones: Tombstones, photos: Collection[str]
) -> pa.Table:
    columns = {column.name: column.person for column in table.columns if column.person}
    if not columns or file.schema_arrow.names != table.schema.names:
        return table.empty()
    rows = file.read()
    for column, kind in columns.items():
        values = pc.unique(rows[column]).drop_null().to_pylist()
        hers = [
            value for value in values if (tombstones.has_id(value) if kind == "id" else value not in photos)
        ]
        rows = without(rows, column, hers)
    return rows
