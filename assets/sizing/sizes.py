"""The stages that find each garment's size system, and the range of bodies that each of its sizes fits."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.sizing.inputs import READS, SizeInputs, label_table
from assets.sizing.labels import standard_spellings, usual_girths
from assets.sizing.macros import macros_text
from assets.sizing.systems import Settings, find_systems
from crawlers.parsing.sizes import read_size
from warehouse.sql import query
from warehouse.tables.sizing import (
    GARMENT_SHIFTS,
    GARMENT_SIZES,
    GARMENT_SYSTEMS,
    SERVED_SIZES,
    SIZE_EXCEPTIONS,
    SIZE_PROFILES,
    STANDARD_SIZES,
)

HERE = Path(__file__).parent
BRANDS_NAMED = 8
"""A warning names at most this many of a source's brands."""


@stage(STANDARD_SIZES, group="recommender")
def standard_sizes() -> pa.Table:
    """Publish the standard size charts, by which a shopper's usual size says what her body is."""
    names = STANDARD_SIZES.schema.names
    found = ((spelling, usual_girths(spelling)) for spelling in standard_spellings())
    return STANDARD_SIZES.from_rows([dict(zip(names, (key, *cm), strict=True)) for key, cm in found if cm])


def system_settings(run: Run) -> Settings:
    return {name: (source.size_system, source.size_systems) for name, source in run.settings.sources.items()}


@stage(GARMENT_SIZES, GARMENT_SYSTEMS, group="recommender", reads=READS, extra=system_settings)
def size_systems(
    categories: pa.Table,
    garments: pa.Table,
    listed_sizes: pa.Table,
    wears: pa.Table,
    purchases: pa.Table,
    bodies: pa.Table,
    run: Run,
) -> Output:
    """Find the size system of each label, from the label itself, the settings, or the brand's other signs."""
    inputs = SizeInputs.of(categories, garments, listed_sizes, wears, purchases, bodies)
    systems = find_systems(inputs, system_settings(run))
    labels = label_table(inputs, systems)
    named = pa.array([read_size(size).system for size in labels["size"].to_pylist()], pa.string())
    sizes = query(
        HERE / "garment_sizes.sql",
        listed_sizes=listed_sizes,
        systems=systems,
        labels=labels.append_column("named_system", named),
    )
    return Output({GARMENT_SIZES: sizes, GARMENT_SYSTEMS: systems})


@stage(
    SERVED_SIZES,
    SIZE_PROFILES,
    SIZE_EXCEPTIONS,
    GARMENT_SHIFTS,
    group="recommender",
    reads=READS | {"sources": ["source", "role"]},
    checks={"sizes_placed": "Every garment on offer has a chart, or labels whose size system is known."},
    extra=macros_text,
)
def size_advice(
    categories: pa.Table,
    garments: pa.Table,
    garment_sizes: pa.Table,
    garment_systems: pa.Table,
    wears: pa.Table,
    purchases: pa.Table,
    bodies: pa.Table,
    sources: pa.Table,
) -> Output:
    """Find the bodies that each size fits, from charts and size systems, corrected by wears and purchases."""
    inputs = SizeInputs.of(categories, garments, garment_sizes, wears, purchases, bodies)
    if not len(inputs.listed) + len(inputs.taken):
        unused = "No garment has sizes."
        return Output(unused=unused, checks={"sizes_placed": Check(True, unused)})
    from assets.sizing.held_out import learn_calibrated

    learned = learn_calibrated(inputs, garment_systems)
    served = learned.served if learned else SERVED_SIZES.empty()
    tables = {"garments": inputs.garments, "listed": inputs.listed, "taken": inputs.taken, "sources": sources}
    unplaced = query(HERE / "unplaced.sql", served=served, systems=garment_systems, **tables)
    advice = [
        _setting_to_add(**row) for row in unplaced.filter(pc.field("reason") == "ambiguous").to_pylist()
    ]
    check = Check(not advice, " ".join(advice) or "Every size system is known.")
    metadata = {"garments with advice": pc.count_distinct(served["garment_id"]).as_py()}
    for row in unplaced.group_by("reason").aggregate([("garments", "sum")]).to_pylist():
        metadata[f"garments with no advice: {row['reason']}"] = row["garments_sum"]
    if not learned:
        return Output(metadata=metadata, checks={"sizes_placed": check})
    outputs = {SIZE_PROFILES: learned.profiles, SIZE_EXCEPTIONS: learned.exceptions}
    outputs |= {SERVED_SIZES: served.select(SERVED_SIZES.schema.names), GARMENT_SHIFTS: learned.shifts}
    return Output(outputs, metadata, checks={"sizes_placed": check})


def _setting_to_add(source: str, garments: int, brands: list[str] | None, choices: str, reason: str) -> str:
    problem = f"{garments:,} garments of {source} get no size advice, since their numbers could be {choices}."
    if not brands:
        return f'{problem} Add size_system = "{choices.split()[0]}", or the right one, to [sources.{source}].'
    named = ", ".join(brands[:BRANDS_NAMED]) + (" and more" if len(brands) > BRANDS_NAMED else "")
    return (
        f"{problem} Set size_system in [sources.{source}], or each brand's in "
        f"[sources.{source}.size_systems], for {named}."
    )
