"""Column names and conversions that the stages which use the body model share."""

from collections.abc import Mapping

import pyarrow as pa

from assets.runtime.run import Run
from models.arrays import Floats
from warehouse.tables.bodies import BODIES

STATED = {
    "height": "height_cm",
    "bust": "bust_cm",
    "waist": "waist_cm",
    "navel": "navel_cm",
    "hips": "hips_cm",
    "weight": "weight_kg",
}
"""The column of `people` for each measure that a person can state."""

_FITTED_PREFIXES = ("fitted_", "photo", "body_model", "betas", "ffit_shape")
FITTED = pa.schema(field for field in BODIES.schema if field.name.startswith(_FITTED_PREFIXES))
"""The columns of `bodies` that a fit to pictures gives."""


def body_model_name(run: Run) -> str:
    """The body model's kind and checksum. It enters fingerprints, so a new model file refits everybody."""
    from models.body.model_file import model_name

    return model_name(run.settings.body.within(run.home.root).smpl_file)


def measure_columns(values: Mapping[str, Floats], pattern: str = "{}") -> dict[str, Floats]:
    """Name each measurement's column, such as `bust_cm`, with `pattern` formatting the stem."""
    return {
        f"{pattern.format(name)}_{'kg' if name == 'weight' else 'cm'}": column.round(2)
        for name, column in values.items()
    }


def shape_columns(model_name: str, betas: Floats, measured: Mapping[str, Floats]) -> dict[str, pa.Array]:
    from models.body.ffit import ffit

    return {
        "body_model": pa.repeat(model_name, len(betas)),
        "betas": pa.FixedSizeListArray.from_arrays(betas.astype("float32").ravel(), betas.shape[1]),
        "ffit_shape": pa.array(ffit(*(measured[name] for name in ("bust", "waist", "hips", "high_hip")))),
    }
