"""Reading every source's history, and deriving the catalogue's tables from it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from warehouse.history.store import SourceHistory
from warehouse.history.tables import RECORD_TABLES, REJECTS, RUNS, Tables, as_table
from warehouse.home import Home
from warehouse.identity.aliases import Override, identify_people
from warehouse.schema import Table
from warehouse.sql import session
from warehouse.tables import catalogue

_DECLARED = [t for t in vars(catalogue).values() if isinstance(t, Table) and t.name != "rejects"]
TABLES = tuple(dict.fromkeys([catalogue.GARMENTS, *_DECLARED]))  # The first table carries the stage's checks.
_REFERRING = [table for table in RECORD_TABLES if table.references and table is not REJECTS]


def gather(
    home: Home,
    configured: Mapping[str, dict[str, Any]],
    keyed_kinds: Collection[str],
    overrides: Iterable[Override],
) -> Tables:
    """All sources' stored rows, each with its `source`, and the table `sources`. People have their ids.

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
    stored["people"], rejects = identify_people(home, stored["people"], stored["sources"], overrides)
    stored["rejects"] = pa.concat_tables([stored["rejects"], _with_source(None, as_table(REJECTS, rejects))])
    return stored


def build_catalogue(stored: Tables, size_rank: Callable[[str], float | None]) -> dict[Table, pa.Table]:
    """The catalogue's tables, from what `gather` returned. `size_rank` orders size labels."""
    labels = list({size for name in ("sizes", "wears") for size in stored[name]["size"].unique().to_pylist()})
    ranks = pa.array([size_rank(label) if label else None for label in labels], pa.float64())
    size_ranks = pa.table({"size": pa.array(labels, pa.string()), "size_rank": ranks})
    with resolving_keys(stored) as connection:
        connection.register("size_ranks", size_ranks)
        steps = map(_sql, ("styles", "records", "people", "purchases", "rejects"))
        connection.execute(";\n".join([*map(_linked_sql, _REFERRING), *steps]))
        return {t: connection.table(t.name).to_arrow_table().select(t.schema.names) for t in TABLES}


def save_reject_counts(home: Home, crawl_runs: pa.Table) -> None:
    """Write the catalogue's count of a run's rejects to its source's log, to outlast the next run."""
    for history in SourceHistory.all(home):
        log = history.log.read()
        counts = crawl_runs.filter(pc.field("source") == history.source).sort_by("started_at")["rejects"]
        runs = log["runs"].sort_by("started_at")
        if not runs["rejects"].equals(counts):
            history.log.save(log | {"runs": runs.drop_columns("rejects").append_column("rejects", counts)})


@contextmanager
def resolving_keys(stored: Tables) -> Iterator[DuckDBPyConnection]:
    """A session with the stored tables as `all_NAME`, and `garments`, `mentions` and `resolved` made."""
    with session(**{f"all_{name}": rows for name, rows in stored.items()}) as connection:
        connection.execute(";\n".join([_sql("garments"), _mentions_sql(), _sql("references")]))
        yield connection


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")


def _mentions_sql() -> str:
    """Creates `mentions`: every key of a person or a garment that a record holds, and where it is."""
    return "CREATE VIEW mentions (source, origin, kind, field, key) AS " + " UNION ALL ".join(
        f"SELECT source, COLUMNS('^(row|origin)$'), '{kind}', '{name}', {name} FROM all_{table.name}"
        for table in _REFERRING
        for name, kind in table.references.items()
    )


def _linked_sql(table: Table) -> str:
    """Creates `linked_TABLE`: the records whose keys all resolve, with each key's id in a column `KEY_id`."""
    ids = ", ".join(f"{key}_.id AS {key}_id" for key in table.references)
    joins = " ".join(
        f"LEFT JOIN (FROM resolved WHERE kind = '{kind}') {key}_"
        f" ON {key}_.source = r.source AND {key}_.key = r.{key}"
        for key, kind in table.references.items()
    )
    found = " AND ".join(f"(r.{key} IS NULL OR {key}_.id IS NOT NULL)" for key in table.references)
    return (
        f"CREATE TABLE linked_{table.name} AS SELECT r.*, {ids} FROM all_{table.name} r {joins} WHERE {found}"
    )


def _with_source(source: str | None, rows: pa.Table) -> pa.Table:
    return rows.append_column("source", pa.repeat(pa.scalar(source, pa.string()), rows.num_rows))
