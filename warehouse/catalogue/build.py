"""Reading every source's history, and deriving the catalogue's tables from it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from warehouse.history.store import SourceHistory
from warehouse.history.tables import RECORD_TABLES, REJECTS, RUNS, Tables, as_table
from warehouse.home import Home
from warehouse.identity.aliases import Override, update_aliases, with_body_ids
from warehouse.schema import Table
from warehouse.sql import session
from warehouse.tables import catalogue

_DECLARED = [t for t in vars(catalogue).values() if isinstance(t, Table) and t.name != "rejects"]
TABLES = tuple(dict.fromkeys([catalogue.GARMENTS, *_DECLARED]))  # The first table carries the stage's checks.


def gather(
    home: Home,
    configured: Mapping[str, dict[str, Any]],
    keyed_kinds: Collection[str],
    overrides: Iterable[Override],
) -> Tables:
    """All sources' stored rows, each with its `source`, and the tables `sources` and `aliases`.

    `configured` has the kind, role and `synthetic` of each source in the settings.
    """
    sources = []
    parts = {table.name: [_with_source(None, table.empty())] for table in (*RECORD_TABLES, RUNS)}
    for history in SourceHistory.all(home):
        name = history.source
        settings = configured.get(name) or history.log.notes()
        sources.append(settings | {"source": name, "configured": name in configured})
        for table, rows in (*history.records.read().items(), *history.log.read().items()):
            if table in parts:
                parts[table].append(_with_source(name, rows))
    stored = {table: pa.concat_tables(rows) for table, rows in parts.items()}
    keyed = pa.array([source.get("kind") in keyed_kinds for source in sources], pa.bool_())
    stored["sources"] = catalogue.SOURCES.from_rows(sources).append_column("keyed", keyed)
    aliases = update_aliases(home, stored["people"], stored["sources"])
    stored["aliases"], rejects = with_body_ids(aliases, overrides)
    stored["rejects"] = pa.concat_tables([stored["rejects"], _with_source(None, as_table(REJECTS, rejects))])
    return stored


def build_catalogue(stored: Tables, size_rank: Callable[[str], float | None]) -> dict[Table, pa.Table]:
    """The catalogue's tables, from what `gather` returned. `size_rank` orders size labels."""
    labels = list({size for name in ("sizes", "wears") for size in stored[name]["size"].unique().to_pylist()})
    ranks = pa.array([size_rank(label) if label else None for label in labels], pa.float64())
    size_ranks = pa.table({"size": pa.array(labels, pa.string()), "size_rank": ranks})
    sql = {path.stem: path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("*.sql")}
    referring = [table for table in RECORD_TABLES if table.references and table is not REJECTS]
    steps = [sql["garments"], _mentions_sql(referring), sql["references"], *map(_linked_sql, referring)]
    with session(size_ranks=size_ranks, **{f"all_{name}": t for name, t in stored.items()}) as connection:
        connection.execute(";\n".join([*steps, sql["records"]]))
        return {t: connection.table(t.name).to_arrow_table().select(t.schema.names) for t in TABLES}


def _mentions_sql(tables: list[Table]) -> str:
    """Creates `mentions`: every key of a person or a garment that a record holds, and where it is."""
    return "CREATE TABLE mentions (source, origin, kind, field, key) AS " + " UNION ".join(
        f"SELECT source, COLUMNS('^(row|origin)$'), '{kind}', '{name}', {name} FROM all_{table.name}"
        for table in tables
        for name, kind in table.references.items()
    )


def _linked_sql(table: Table) -> str:
    """Creates `linked_TABLE`: the records whose keys all resolve, with each key's id in a column `KEY_id`."""
    ids = ", ".join(f"id_of('{kind}', r.source, r.{key}) {key}_id" for key, kind in table.references.items())
    found = " AND ".join(f"({key} IS NULL OR {key}_id IS NOT NULL)" for key in table.references)
    return f"CREATE TABLE linked_{table.name} AS FROM (SELECT *, {ids} FROM all_{table.name} r) WHERE {found}"


def _with_source(source: str | None, rows: pa.Table) -> pa.Table:
    return rows.append_column("source", pa.repeat(pa.scalar(source, pa.string()), rows.num_rows))
