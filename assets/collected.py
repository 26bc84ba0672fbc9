"""The stages that gather a table from the parts that other stages made."""

from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from warehouse.catalogue.reject_reasons import reason_counts
from warehouse.sql import query
from warehouse.tables.shared import EVALUATION, REJECTS

REASONS_SHOWN = 20


@stage(REJECTS, group="publishing")
def rejects(parts: list[pa.Table]) -> Output:
    """Gather everything that any stage left out."""
    rows = pa.concat_tables(parts)
    return Output({REJECTS: rows}, {"commonest reasons": reason_counts(rows)[:REASONS_SHOWN].to_pylist()})


@stage(EVALUATION, group="publishing")
def evaluation(parts: list[pa.Table], run: Run) -> pa.Table:
    """Add the latest figures to those of earlier model versions."""
    return query(
        Path(__file__).with_name("evaluation_history.sql"),
        {"now": datetime.now(UTC)},
        latest=pa.concat_tables(parts),
        earlier=run.previous(EVALUATION),
    )
