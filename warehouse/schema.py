"""How a table is declared. Arrow schemas, checks, comments and the data dictionary derive from this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import pyarrow as pa

_ARROW_TYPES = {
    "VARCHAR": pa.string(),
    "BOOLEAN": pa.bool_(),
    "UTINYINT": pa.uint8(),
    "SMALLINT": pa.int16(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "UBIGINT": pa.uint64(),
    "FLOAT": pa.float32(),
    "DOUBLE": pa.float64(),
    "BLOB": pa.binary(),
    "DATE": pa.date32(),
    "TIMESTAMP": pa.timestamp("us"),
    "TIMESTAMPTZ": pa.timestamp("us", tz="UTC"),
}

PersonColumn = Literal["id", "key", "judge", "photo", "quote", "text"]
"""A `body_id`, a source's key for her, a judge's name or a photo's hash: a row with hers is deleted. A quote,
such as a file's name: a row that names her is deleted. A text: its sentences about her are cut."""


def arrow_type(duckdb_type: str) -> pa.DataType:
    if duckdb_type.endswith("[]"):
        return pa.list_(arrow_type(duckdb_type.removesuffix("[]")))
    return _ARROW_TYPES[duckdb_type]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """A DuckDB type; `[]` after it makes a list."""
    meaning: str
    unit: str | None = None
    references: str | None = None
    """`table.column`, which must hold every value that is not NULL."""
    plausible: tuple[float, float] | None = None
    timestamp: bool = False
    """Says when something was seen, so it never makes a later stage run again."""
    person: PersonColumn | None = None
    """How it holds or names a person, which decides what `forget` does to it."""

    def __post_init__(self) -> None:
        if self.name.endswith("body_id") or (self.references or "").endswith(".body_id"):
            object.__setattr__(self, "person", "id")

    @property
    def comment(self) -> str:
        return f"{self.meaning.rstrip('.')} ({self.unit})." if self.unit else self.meaning


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    """What one row is, as a sentence: "One row per ..."."""
    key: tuple[str, ...]
    """The columns that no two rows share. Empty where rows may repeat."""
    columns: tuple[Column, ...]
    personal: bool = False
    """Describes people or was learned from them: never previewed, and emptied by `forget`."""
    published: bool = True
    part_of: str | None = None

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, arrow_type(column.type)) for column in self.columns])

    @property
    def holds_people(self) -> bool:
        return self.personal or any(column.person for column in self.columns)

    @property
    def references(self) -> dict[str, str]:
        """What each column that refers to another table refers to, by the column's name."""
        return {column.name: column.references for column in self.columns if column.references}

    def part(self, name: str) -> "Table":
        """One stage's share of a table that several stages feed."""
        grain = f"{self.grain} One stage's share of `{self.name}`."
        return replace(self, name=name, grain=grain, published=False, part_of=self.name)

    def empty(self) -> pa.Table:
        return self.schema.empty_table()

    def from_rows(self, rows: list[dict[str, Any]]) -> pa.Table:
        """Build the table from dicts. A column that a row lacks is NULL."""
        return pa.Table.from_pylist(rows, schema=self.schema)
