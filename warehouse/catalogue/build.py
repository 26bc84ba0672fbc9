"""Gathering every ledger, and deriving the catalogue from them."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from crawlers.parsing.sizes import size_rank
from crawlers.settings import KEYED_KINDS, SourceSettings
from crawlers.source import Limits
from warehouse.history.store import Ledger
from warehouse.history.tables import RECORD_TABLES, REJECTS, RUNS, Tables, as_table
from warehouse.home import Home
from warehouse.identity.aliases import update_aliases, with_bodies
from warehouse.schema import Table
from warehouse.sql import session
from warehouse.tables import catalogue

TABLES = (
    catalogue.GARMENTS,
    catalogue.SOURCES,
    catalogue.PEOPLE,
    catalogue.BODY_ALIASES,
    catalogue.GARMENT_SIZES,
    catalogue.GARMENT_HISTORY,
    catalogue.WEARS,
    catalogue.JUDGEMENTS,
    catalogue.PHOTO_FILES,
    catalogue.IMAGE_LINKS,
    catalogue.CRAWL_RUNS,
    catalogue.CATALOGUE_REJECTS,
)
_STEPS = ("garments.sql", "references.sql", "records.sql")


def build_catalogue(
    home: Home, configured: Mapping[str, SourceSettings], limits: Limits
) -> dict[Table, pa.Table]:
    sources, records = gather(home, configured)
    aliases, rejects = with_bodies(update_aliases(home, records["people"], sources), home, limits)
    records["rejects"] = pa.concat_tables([records["rejects"], _from(None, as_table(REJECTS, rejects))])
    with session(
        sources=sources,
        aliases=aliases,
        size_ranks=_size_ranks(records),
        **{f"all_{name}": rows for name, rows in records.items()},
    ) as connection:
        for step in _STEPS:
            connection.execute(Path(__file__).with_name(step).read_text(encoding="utf-8"))
        return {
            table: connection.table(table.name).to_arrow_table().select(table.schema.names)
            for table in TABLES
        }


def gather(home: Home, configured: Mapping[str, SourceSettings]) -> tuple[pa.Table, Tables]:
    """The table of sources with a column `keyed`, and all their stored rows, each with its `source`."""
    sources = []
    parts = {table.name: [_from(None, table.empty())] for table in (*RECORD_TABLES, RUNS)}
    for ledger in Ledger.all(home):
        name, described = ledger.source, ledger.log.notes()
        if name in configured:
            described = configured[name].model_dump(include={"kind", "role", "synthetic"})
        sources.append(described | {"source": name, "configured": name in configured})
        for table, rows in (*ledger.records.read().items(), *ledger.log.read().items()):
            if table in parts:
                parts[table].append(_from(name, rows))
    records = {table: pa.concat_tables(rows) for table, rows in parts.items()}
    keyed = pa.array([source.get("kind") in KEYED_KINDS for source in sources], pa.bool_())
    return catalogue.SOURCES.from_rows(sources).append_column("keyed", keyed), records


def _from(source: str | None, rows: pa.Table) -> pa.Table:
    return rows.append_column("source", pa.repeat(pa.scalar(source, pa.string()), rows.num_rows))


def _size_ranks(records: Tables) -> pa.Table:
    labels = pa.chunked_array(
        [*records["sizes"]["size"].chunks, *records["wears"]["size"].chunks], pa.string()
    )
    sizes = pc.unique(labels).drop_null()
    return pa.table({"size": sizes, "size_rank": pa.array(map(size_rank, sizes.to_pylist()), pa.float64())})
