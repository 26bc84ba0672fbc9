"""From a catalogue's sizes, charts, wears and purchases to the range of bodies that each size fits."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.arrow_arrays import codes, lists, matrix
from assets.sizing.inputs import SizeInputs, label_table, people_table
from models.arrays import Ints
from models.sizing import own_scales
from models.sizing.ranges import STANDARD_CHART, Sizes, place_by_chart, uncorrected_ranges
from warehouse.sql import query, session

HERE = Path(__file__).parent
PETITE_BELOW_CM, TALL_FROM_CM = 161, 175
"""Petite ranges are cut for women under about 5 ft 4 in, and tall ones for 5 ft 9 in and over."""
EDGES_NEEDED = {"this": (0, 1), "about this": (0, 1), "larger": (1, -1), "smaller": (-1, 0)}
"""The edges of the size that she took (0 lower, 1 upper, -1 none) between which her own size lies."""


@dataclass(frozen=True)
class LearnedSizes:
    served: pa.Table
    """The rows of `served_sizes`."""
    profiles: pa.Table
    """The rows of `size_profiles`."""
    exceptions: pa.Table
    """The rows of `size_exceptions`."""
    shifts: pa.Table
    """The rows of `garment_shifts`."""
    merged: pa.Table
    """`garment_id`, `name` and `main_name` of each label that counts as another of the same garment."""


def learn_sizes(inputs: SizeInputs, systems: pa.Table) -> LearnedSizes | None:
    """`systems` has the rows of `garment_systems`. None if no garment has a size that can be placed."""
    from models.sizing.learning import correct_ranges
    from models.sizing.likelihood import Rows, Taken

    runs, evidence, merged, people = _size_runs(inputs, systems)
    if not len(runs):
        return None
    sizes = _sizes(runs)
    ranges = uncorrected_ranges(sizes)
    rows = Rows(
        ranges.base,
        ranges.deviation,
        ranges.position,
        ranges.decides,
        codes(runs["category"]),
        _groups(runs, "kind", "own_scale"),
        _groups(runs, "brand"),
        codes(runs["style_id"]),
        np.column_stack([runs["stretch"], runs["loose"]]),
        runs["runs_small"].to_numpy(),
    )
    row, person = evidence["row"].to_numpy(), evidence["person"].to_numpy()
    needs = pc.index_in(evidence["needs"], pa.array(list(EDGES_NEEDED))).to_numpy()
    girths = matrix(people["girths_cm"]).reshape(-1, 3)
    taken = Taken(
        row,
        np.array(list(EDGES_NEEDED.values()))[needs],
        needs == 0,
        evidence["is_purchase"].to_numpy(),
        person,
        np.column_stack([girths, people["height_cm"]])[person],
        people["variance"].to_numpy()[person],
        people["is_measured"].to_numpy()[person],
    )
    fitted = correct_ranges(sizes, ranges, rows, taken, codes(runs["source"]), len(people))

    by_chart = pc.binary_join_element_wise(runs["basis"], " chart", "").fill_null("standard chart")
    own = pc.and_(pc.starts_with(runs["kind"], "own"), runs["basis"].is_null()).to_numpy()
    basis = np.where(fitted.from_purchases, "purchases", np.where(own, "wears", by_chart))
    corrected = pa.table(
        {name: runs[name] for name in runs.column_names}
        | {
            "basis": basis,
            "edges": lists(fitted.edges.reshape(-1, 8)),
            "weights": lists(fitted.weights),
            "doubt": fitted.doubt,
        }
        | {"noise_cm": fitted.noise, "personal_cm": fitted.personal}
        | {"shift_cm": fitted.shift, "shift_sd_cm": fitted.shift_sd}
    )
    dressed = girths + fitted.person_shift[:, None]
    profiles = {name: people[name] for name in ("body_id", "height_cm")}
    profiles |= dict(zip(("bust_cm", "waist_cm", "hips_cm"), dressed.T, strict=True))
    profiles |= {"variance": people["variance"], "variance_left": fitted.person_variance_left}
    profiles |= {"shift_cm": fitted.person_shift, "sizes_taken": np.bincount(person, minlength=len(people))}
    return LearnedSizes(
        query(HERE / "served_sizes.sql", corrected=corrected),
        pa.table(profiles),
        query(HERE / "exceptions.sql", evidence=evidence.append_column("shift_cm", [fitted.exceptions])),
        query(HERE / "shifts.sql", corrected=corrected),
        merged,
    )


def _size_runs(inputs: SizeInputs, systems: pa.Table) -> list[pa.Table]:
    """The tables `runs`, `evidence` and `merged` of size_runs.sql, and the people whom it numbers."""
    labels = label_table(inputs, systems)
    tables = {"listed": inputs.listed, "taken": inputs.taken, "systems": systems, "labels": labels}
    people = people_table(inputs, systems, labels)
    own = query(HERE / "own_codes.sql", people=people, **tables)
    starts = np.unique(own["scale_number"].to_numpy(), return_index=True)[1][1:]
    means, counts = (np.split(own[name].to_numpy(), starts) for name in ("mean_position", "people"))
    positions = [own_scales.place_codes(*scale) for scale in zip(means, counts, strict=True) if len(own)]
    own = own.append_column("position", [np.concatenate([[], *positions])])
    if len(own):
        people = people_table(inputs, systems, labels, own)
    constants = {"half_span": own_scales.HALF_SPAN, "same_size": own_scales.SAME_SIZE}
    constants |= {"petite_below": PETITE_BELOW_CM, "tall_from": TALL_FROM_CM}
    tables |= {"garments": inputs.garments, "reviews": inputs.reviews, "people": people, "own_codes": own}
    with session(**tables) as connection:
        for statement in connection.extract_statements((HERE / "size_runs.sql").read_text(encoding="utf-8")):
            connection.execute(statement, {name: constants[name] for name in statement.named_parameters})
        made = [connection.table(name).to_arrow_table() for name in ("runs", "evidence", "merged")]
    return [*made, people]


def _sizes(runs: pa.Table) -> Sizes:
    basis = pc.index_in(runs["basis"], pa.array(["body", "garment"])).fill_null(STANDARD_CHART).to_numpy()
    sizes = Sizes(
        runs["run"].to_numpy(),
        matrix(runs["span"]),
        matrix(runs["chart"]).reshape(-1, 2, 3),
        basis,
        ~np.isnan(matrix(runs["ease_cm"])),
        runs["is_complete"].to_numpy(),
        runs["is_unbroken"].to_numpy(),
        _groups(runs, "source", "brand", "kind"),
    )
    return place_by_chart(sizes, runs["is_one_size"].to_numpy())


def _groups(table: pa.Table, *columns: str) -> Ints:
    """A number from 0 for each distinct combination of these text columns."""
    return codes(pc.binary_join_element_wise(*table.select(columns).columns, "\0", null_handling="replace"))
