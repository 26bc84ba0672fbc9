"""Advising sizes for wears and purchases that were held out, to calibrate the model and to measure it."""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.arrow_arrays import index_of
from assets.sizing.inputs import SizeInputs
from assets.sizing.learning import LearnedSizes, learn_sizes
from assets.sizing.macros import query_with_size_macros
from crawlers.parsing.sizes import read_size
from models.sizing.calibration import fit_reliability
from warehouse.sql import query

HERE = Path(__file__).parent
MIN_CALIBRATION_ROWS = 200
"""Held-out purchases of one source. With fewer, the model's own chances are better than a calibration."""
CALIBRATION_PURCHASES = 40_000
"""Calibration learns from the purchases of a sample of styles, of about this size."""
_NAMES = pa.schema({"size": pa.string(), "name": pa.string()})


def advise(learned: LearnedSizes, inputs: SizeInputs, tested: pa.Table) -> pa.Table:
    """The rows of held_out.sql. `tested` has each case's body_id, garment_id, size and scenario."""
    tables = {name: getattr(learned, name) for name in ("served", "profiles", "merged")}
    sizes = list(
        {*tested["size"].unique().to_pylist(), *learned.served["size"].unique().drop_null().to_pylist()}
    )
    tables["names"] = pa.table([sizes, [read_size(size).name for size in sizes]], schema=_NAMES)
    return query_with_size_macros(HERE / "held_out.sql", tested=tested, garments=inputs.garments, **tables)


def learn_calibrated(inputs: SizeInputs, systems: pa.Table) -> LearnedSizes | None:
    """`learn_sizes`, with each source's confidence calibrated on purchases that a second fit never saw."""
    learned, purchases = learn_sizes(inputs, systems), pc.sum(inputs.taken["is_purchase"]).as_py() or 0
    if not learned or purchases < 8 * MIN_CALIBRATION_ROWS:
        return learned
    share = {"share": CALIBRATION_PURCHASES / purchases}
    sample = query(HERE / "calibration_split.sql", share, taken=inputs.taken, garments=inputs.garments)
    tested = sample.filter(pc.field("is_held_out") & (pc.field("needs") == "this"))
    trial = learn_sizes(replace(inputs, taken=sample.filter(~pc.field("is_held_out"))), systems)
    if not trial:
        return learned
    advice = advise(trial, inputs, tested).filter(pc.field("confidence").is_valid())
    served = learned.served
    source = inputs.garments["source"].take(index_of(served["garment_id"], inputs.garments["garment_id"]))
    reliability = served["reliability"].to_numpy().copy()
    for name in pc.unique(advice["source"]):
        cases = advice.filter(pc.field("source") == name)
        if len(cases) >= MIN_CALIBRATION_ROWS:
            columns = ("confidence", "is_right", "width_cm", "sparsity")
            fitted = fit_reliability(*(cases[column].to_numpy() for column in columns))
            rows = pc.and_(pc.equal(source, name), served["size"].is_valid()).to_numpy()
            reliability[rows] = fitted(
                served["width_cm"].to_numpy()[rows], served["sparsity"].to_numpy()[rows]
            )
    served = served.drop_columns("reliability").append_column(
        "reliability", pa.array(reliability, from_pandas=True)
    )
    return replace(learned, served=served)
