"""The stages that gather a table from the parts that other stages made."""

from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa

from assets.runtime.run import Run
from assets.runtime.stage import stage
from warehouse.sql import query
from warehouse.tables.shared import EVALUATION, REJECTS


@stage(REJECTS, group="publishing")
def rejects(parts: list[pa.Table]) -> pa.Table:
    """Gather everything that any stage left out."""
    return pa.concat_tables(parts)


@stage(EVALUATION, group="publishing")
def evaluation(parts: list[pa.Table], run: Run) -> pa.Table:
    """Add the latest figures to those of earlier model versions."""
    return query(
        Path(__file__).with_name("evaluation_history.sql"),
        {"now": datetime.now(UTC)},
        latest=pa.concat_tables(parts),
        earlier=run.previous(EVALUATION),
    )
