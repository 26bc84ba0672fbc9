"""Checks that follow from a table's declaration. Each one returns the rows that fail it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from warehouse.schema import Table
from warehouse.sql import identifier, literal, session

SHOWN_ROWS = 20

RULES = {
    "key": "No two rows share a key.",
    "references": "Every reference leads to a row.",
    "plausible": "Every value lies in its plausible range.",
}


@dataclass(frozen=True)
class Failures:
    count: int
    ids: list[str]
    """The keys of the first few failing rows."""


def rules_of(table: Table) -> list[str]:
    has_range = any(column.plausible for column in table.columns)
    applies = {"key": table.key, "references": table.references, "plausible": has_range}
    return [rule for rule in RULES if applies[rule]]


def find_failures(table: Table, files: Mapping[str, Path]) -> dict[str, Failures]:
    """Apply a table's rules to its Parquet file. `files` also holds the tables that it refers to."""
    read = {table.name, *(target.partition(".")[0] for target in table.references.values())}
    return _find_failures(table, frozenset((name, path) for name, path in files.items() if name in read))


# A result's files never change, so publishing reuses what the assets' checks have found.
@lru_cache(maxsize=256)
def _find_failures(table: Table, paths: frozenset[tuple[str, Path]]) -> dict[str, Failures]:
    files = dict(paths)

    def stored(name: str) -> str:
        return f"read_parquet({literal(str(files[name]))}, hive_partitioning = false)"

    if not rules_of(table):
        return {}
    key = ", ".join(map(identifier, table.key))
    references, ranges = ["false"], ["false"]
    for column in table.columns:
        value = f"own.{identifier(column.name)}"
        if column.references:
            other, _, target = column.references.partition(".")
            if other in files:
                known = f"SELECT {identifier(target or column.name)} FROM {stored(other)}"
                references.append(f"({value} IS NOT NULL AND {value} NOT IN ({known}))")
        if column.plausible:
            ranges.append(f"{value} NOT BETWEEN {column.plausible[0]} AND {column.plausible[1]}")
    missing_key = f"OR {key} IS NULL" if len(table.key) == 1 else ""
    conditions = {
        "key": f"GROUP BY {key} HAVING count(*) > 1 {missing_key}",
        "references": f"WHERE {' OR '.join(references)}",
        "plausible": f"WHERE {' OR '.join(ranges)}",
    }
    row_id = f"concat_ws('/', {key or identifier(table.columns[0].name)})"
    failures = {}
    with session() as connection:
        for rule in rules_of(table):
            count, ids = connection.execute(
                f"SELECT count(*), min(id, {SHOWN_ROWS})"
                f" FROM (SELECT {row_id} AS id FROM {stored(table.name)} AS own {conditions[rule]})"
            ).fetchall()[0]
            failures[rule] = Failures(count, ids or [])
    return failures
