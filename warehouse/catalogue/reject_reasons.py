"""Summaries of the rejects that are safe to log: they quote no name and no measurement."""

from pathlib import Path

import pyarrow as pa

from warehouse.sql import query

MAX_REJECTED_SHARE = 0.3
"""A table with more of its rows rejected than this has a fault in its columns or keys, not stray bad rows."""


def reason_counts(rejects: pa.Table) -> pa.Table:
    """The columns `source`, `reason` and `count`, the commonest first. Values in a reason become `…`."""
    return query(Path(__file__).with_name("reject_reasons.sql"), rejects=rejects)


def much_rejected(rejects: pa.Table, input_tables: pa.Table) -> list[str]:
    """A sentence for each input table that has had much of it rejected, with the commonest reason."""
    sql, params = Path(__file__).with_name("much_rejected.sql"), {"share": MAX_REJECTED_SHARE}
    sentences = []
    for table in query(sql, params, rejects=rejects, input_tables=input_tables).to_pylist():
        commonest = reason_counts(pa.Table.from_pylist(table["rejects"]))["reason"][0].as_py()
        sentences.append(
            f"sources/{table['source']}: {table['rejected']:,} of the {table['row_count']:,} rows of "
            f"{table['label']} were rejected in whole or in part, most often because {commonest}."
        )
    return sentences
