"""Synthetic bodies, to measure a catalogue's coverage against."""

import pyarrow as pa

from assets.bodies.columns import body_model_name, measure_columns, shape_columns
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.body.settings import BodySettings
from warehouse.tables.bodies import POPULATION


@stage(POPULATION, group="bodies", extra=body_model_name)
def population(settings: BodySettings, run: Run) -> Output:
    """Draw synthetic adult women from the body model's population, and measure them."""
    from models.body.measure import draw_population, measure
    from models.body.model import load_model

    model = load_model(settings.within(run.home.root).smpl_file)
    betas = draw_population(model, settings.population, settings.seed)
    measured = measure(model, betas)
    columns = measure_columns(measured) | shape_columns(model.name, betas, measured)
    return Output({POPULATION: pa.table({"population_id": range(len(betas)), **columns})})
