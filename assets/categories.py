"""The stage that publishes the garment categories, so that the SQL macros know the same ones as Python."""

from dataclasses import asdict

import pyarrow as pa

from assets.runtime.stage import stage
from warehouse.categories import CATEGORY_SPECS
from warehouse.tables.shared import GARMENT_CATEGORIES


@stage(GARMENT_CATEGORIES, group="catalogue")
def categories() -> pa.Table:
    """List the garment categories."""
    rows = [asdict(spec) | {"position": position} for position, spec in enumerate(CATEGORY_SPECS, 1)]
    return GARMENT_CATEGORIES.from_rows(rows)
