"""The stage that publishes the model of a shopper's girths, and its use for stored people."""

from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from assets.bodies.columns import FITTED
from assets.runtime.stage import Output, stage
from assets.sizing.labels import usual_girths
from models.body.shopper import observations
from models.body.women import MEDIAN_HEIGHT_CM, WAIST_PER_NAVEL
from warehouse.database import MACROS
from warehouse.sql import query, session
from warehouse.tables.bodies import BODIES, SHOPPER_MODEL

MACRO = MACROS / "09_shopper.sql"
WAIST_FROM_NAVEL_SD = 0.03  # as a share of the waist: the assumed spread of women about WAIST_PER_NAVEL


@stage(SHOPPER_MODEL, group="bodies")
def shopper_model() -> Output:
    """Publish the linear Gaussian model that estimates bust, waist and hips from whatever a woman knows."""
    return Output({SHOPPER_MODEL: SHOPPER_MODEL.from_rows(observations())})


def estimate_girths(
    people: pa.Table,
    from_pictures: pa.Table | None = None,
    method: str = "joint",
    size_systems: Mapping[str, str | None] | None = None,
) -> pa.Table:
    """Put rows of `people` through the macro that shoppers go through, with any fit to their pictures.

    Returns `body_id`, `bust`, `waist`, `hips` and their `covariance` for everybody of whom anything is known.
    `has_size` is false if that is only a height. `size_systems` says, by source, what a bare `8` means.
    """
    model = SHOPPER_MODEL.from_rows(observations())
    from_pictures = (
        BODIES.empty().select(["body_id", *FITTED.names]) if from_pictures is None else from_pictures
    )
    labels = query(
        "SELECT DISTINCT source, usual_size FROM people WHERE usual_size IS NOT NULL", people=people
    )
    middles = [
        usual_girths(row["usual_size"], (size_systems or {}).get(row["source"])) for row in labels.to_pylist()
    ]
    usual_sizes = labels.append_column("usual_cm", pa.array(middles, pa.list_(pa.float64())))
    constants = {
        "median_height": MEDIAN_HEIGHT_CM,
        "waist_per_navel": WAIST_PER_NAVEL,
        "waist_sd": WAIST_FROM_NAVEL_SD,
    }
    with session(
        dressform_shopper_model=model, people=people, from_pictures=from_pictures, usual_sizes=usual_sizes
    ) as connection:
        connection.execute(MACRO.read_text(encoding="utf-8"))
        text = Path(__file__).with_name("girths.sql").read_text(encoding="utf-8")
        return connection.sql(text, params=constants | {"method": method}).to_arrow_table()
