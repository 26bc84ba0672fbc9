"""The stage that measures size advice on people whom the model never saw."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.training import model_version
from assets.runtime.arrow_arrays import concat, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from assets.sizing.inputs import READS, SizeInputs
from assets.sizing.macros import macros_text
from models.recommender.settings import EvaluationSettings
from warehouse.sql import query
from warehouse.tables.sizing import SIZE_EVALUATION

HERE = Path(__file__).parent
FOLDS = 5
MANY_WEARS = 20_000
"""With more wears than this, one run measures well enough."""
MIN_PEOPLE = 10


@stage(
    SIZE_EVALUATION,
    group="recommender",
    reads=READS | {"served_models": ["model_version"]},
    extra=macros_text,
)
def size_evaluation(
    categories: pa.Table,
    garments: pa.Table,
    garment_sizes: pa.Table,
    garment_systems: pa.Table,
    wears: pa.Table,
    purchases: pa.Table,
    bodies: pa.Table,
    served_models: pa.Table,  # read so that the figures follow each new model_version
    settings: EvaluationSettings,
    run: Run,
) -> Output:
    """Learn sizes without some people and styles, and compare the advice with the sizes that they took."""
    inputs = SizeInputs.of(categories, garments, garment_sizes, wears, purchases, bodies)
    splits = []
    for is_purchase, runs in ((False, settings.runs if len(wears) < MANY_WEARS else 1), (True, 1)):
        people = inputs.taken.filter(pc.field("is_purchase") == is_purchase)["body_id"]
        splits += [(is_purchase, number) for number in range(runs * (len(people.unique()) >= MIN_PEOPLE))]
    advance, advice = run.progress("evaluation of sizes", len(splits)), []
    for is_purchase, number in splits:
        advice.append(held_out_advice(inputs, garment_systems, is_purchase, number, settings.seed))
        advance(1)
    if not any(map(len, advice)):
        return Output(unused=f"Fewer than {MIN_PEOPLE} measured people took a size that can be predicted.")
    rows = query(HERE / "metrics.sql", advice=concat(advice))
    return Output({SIZE_EVALUATION: with_constants(rows, model_version=model_version(run))})


def held_out_advice(
    inputs: SizeInputs, systems: pa.Table, on_purchases: bool, run: int, seed: int
) -> pa.Table:
    """The advice for the cases that one run of evaluation_split.sql holds out, with a column `run`."""
    from assets.sizing.held_out import advise, learn_calibrated

    split = query(
        HERE / "evaluation_split.sql",
        {"on_purchases": on_purchases, "fold": run % FOLDS, "salt": f"{seed}/{run // FOLDS}", "folds": FOLDS},
        **{name: getattr(inputs, name) for name in ("taken", "garments", "listed", "bodies")},
    )
    training, tested = split.filter(pc.field("is_training")), split.filter(pc.field("scenario").is_valid())
    learned = learn_calibrated(replace(inputs, taken=training), systems) if len(tested) else None
    return with_constants(advise(learned, inputs, tested), run=run) if learned else pa.table({})
