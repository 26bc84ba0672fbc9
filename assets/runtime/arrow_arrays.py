"""Conversions between Arrow tables and NumPy arrays."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from models.arrays import Floats, Ints

Column: TypeAlias = pa.Array | pa.ChunkedArray


def matrix(lists: Column) -> Floats:
    """A column of equally long lists as a (rows, items) array. A NULL item becomes NaN."""
    if not len(lists):
        return np.zeros((0, 0))
    return pc.list_flatten(lists).to_numpy(zero_copy_only=False).reshape(len(lists), -1)


def lists(rows: Floats) -> pa.Array:
    return pa.ListArray.from_arrays(np.arange(len(rows) + 1) * rows.shape[1], rows.ravel())


def index_of(ids: Column, among: Column) -> Ints:
    """The index of each of `ids` in `among`, or -1 where it is absent."""
    return pc.index_in(ids, value_set=among).fill_null(-1).to_numpy()


def codes(values: Column) -> Ints:
    """A number from 0 for each distinct value, in the order of first appearance."""
    return index_of(values, pc.unique(values))


def of_category(table: pa.Table, category: str) -> pa.Table:
    return table.filter(pc.field("category") == category)


def categories_in(table: pa.Table) -> list[str]:
    return sorted(pc.unique(table["category"]).to_pylist())


def by_category(*tables: pa.Table) -> list[tuple[Any, ...]]:
    """For each category of the first table: its name, and then each table's rows in it."""
    return [(name, *(of_category(table, name) for table in tables)) for name in categories_in(tables[0])]


def with_constants(columns: Mapping[str, object] | pa.Table, **constants: str | int) -> pa.Table:
    """A table of these columns, plus one constant column for each keyword."""
    table = pa.table(columns)
    for name, value in constants.items():
        table = table.append_column(name, pa.repeat(value, len(table)))
    return table


def concat(parts: list[pa.Table]) -> pa.Table:
    return pa.concat_tables(parts, promote_options="permissive") if parts else pa.table({})
