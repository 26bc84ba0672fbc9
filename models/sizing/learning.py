"""Correcting every shop's size ranges, each from its own wears and purchases."""

from dataclasses import dataclass, fields, replace
from typing import TypeVar

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.sizing.corrections import fit_corrections
from models.sizing.likelihood import Rows, Taken, margins_of
from models.sizing.ranges import BODY_CHART, STANDARD_CHART, UNBOUNDED_CM, Ranges, Sizes, final_edges

MIN_CUSTOMERS = 30
"""A body chart is corrected only by this many customers or more, and never by a shop's models."""
BODY_CHART_FIRMNESS = 2.0
"""A body chart is expected to be this many times as accurate as the standard one."""
NOISE_CM = np.array([1.5, 2.0, 2.0])
PERSONAL_CM = np.array([1.0, 3.0, 4.3])
"""With no wears or purchases: `Corrections.noise` and `.personal` of a body, garment and standard chart."""
MAX_PIN_CM, PIN_MARGIN_CM = 8.0, 0.5
"""A style moves by up to two sizes so that its models get the sizes that they wear, with this margin."""

Table = TypeVar("Table", Rows, Taken)


@dataclass(frozen=True)
class Fitted:
    """The fields of `Corrections` for all shops, with a value for each size or for each person."""

    edges: Floats
    weights: Floats
    shift: Floats
    shift_sd: Floats
    noise: Floats
    personal: Floats
    doubt: Floats
    from_purchases: Bools
    """Whether a size's range rests on customers, with no chart of its own."""
    person_shift: Floats
    person_variance_left: Floats
    exceptions: Floats
    """For each of `Taken`: the further shift of her body, in that garment alone, that agrees with it."""


def correct_ranges(sizes: Sizes, ranges: Ranges, rows: Rows, taken: Taken, shop: Ints, people: int) -> Fitted:
    """`shop` numbers each size's source. A shop's body charts are fitted apart from its other garments."""
    count, is_body_chart = len(shop), sizes.basis == BODY_CHART
    edges = np.pad(ranges.base + ranges.deviation, [(0, 0), (0, 0), (0, 1)], constant_values=UNBOUNDED_CM)
    weights, from_purchases = np.zeros((count, 4)), np.zeros(count, bool)
    shift, shift_sd, doubt = np.zeros(count), np.full(count, np.nan), np.ones(count)
    noise, personal = NOISE_CM[sizes.basis], PERSONAL_CM[sizes.basis]
    pull, information = np.zeros(people), np.zeros(people)

    # Whoever needs a size beyond a garment's range, and still takes it, takes the last one.
    ends = np.column_stack([~sizes.has_previous, ~sizes.has_next]) & sizes.is_complete[:, None]
    stated, taken = (
        taken,
        replace(taken, edge=np.where(ends[taken.row] & (taken.edge == [0, 1]), -1, taken.edge)),
    )
    group = 2 * shop + is_body_chart
    for number in np.unique(group[taken.row]):
        own, own_taken = np.flatnonzero(group == number), _subset(taken, group[taken.row] == number)
        members, person = np.unique(own_taken.person, return_inverse=True)
        has_customers = len(np.unique(person[own_taken.is_purchase])) >= MIN_CUSTOMERS
        is_fixed = is_body_chart[own[0]] and not has_customers
        found = fit_corrections(
            _renumbered(_subset(rows, own)),
            replace(own_taken, row=np.searchsorted(own, own_taken.row), person=person),
            1e3 if is_fixed else BODY_CHART_FIRMNESS if is_body_chart[own[0]] else 1,
        )
        # Each shop's estimate of a person is weighed by its precision.
        pull[members] += found.person_shift / found.person_variance_left
        information[members] += 1 / found.person_variance_left - 1
        if not is_fixed:
            edges[own], weights[own] = found.edges, found.weights
            shift[own], shift_sd[own] = found.shift, found.shift_sd
            noise[own], personal[own], doubt[own] = found.noise, found.personal, found.doubt
            from_purchases[own] = has_customers & (sizes.basis[own] == STANDARD_CHART)

    worn = _subset(taken, ~taken.is_purchase & (taken.variance < 1) & ~is_body_chart[taken.row])
    edges += (_pins(edges, weights, rows, worn) * ~is_body_chart)[:, None, None]
    left = 1 / (1 + information)
    served = final_edges(sizes, np.column_stack([ranges.decides, weights.any(1)]), edges)
    needed = _shift_bounds(
        margins_of(served, weights, rows, stated) - (pull * left)[taken.person, None], stated
    )
    sizes_fitted = (served, weights, shift, shift_sd, noise, personal, doubt, from_purchases)
    return Fitted(*sizes_fitted, pull * left, left, -np.clip(0, *needed))


def _pins(edges: Floats, weights: Floats, rows: Rows, worn: Taken) -> Floats:
    """For each size, the least shift of its style that gives every measured model the size that she wears."""
    low, high = _shift_bounds(margins_of(edges, weights, rows, worn), worn)
    least, most = np.full(rows.style.max() + 1, -np.inf), np.full(rows.style.max() + 1, np.inf)
    np.maximum.at(least, rows.style[worn.row], low)
    np.minimum.at(most, rows.style[worn.row], high)
    pins = np.clip(0, least, most)
    return np.where((least <= most) & (np.abs(pins) <= MAX_PIN_CM), pins, 0)[rows.style]


def _shift_bounds(margins: Floats, taken: Taken) -> tuple[Floats, Floats]:
    """The least and the greatest shift of the edges with which each person's size agrees with `taken`."""
    below, above = np.where(taken.edge >= 0, margins, [-np.inf, np.inf]).T
    return PIN_MARGIN_CM - above, -PIN_MARGIN_CM - below


def _subset(table: Table, index: Ints | Bools) -> Table:
    return replace(table, **{field.name: getattr(table, field.name)[index] for field in fields(table)})


def _renumbered(rows: Rows) -> Rows:
    groups = (rows.category, rows.kind, rows.brand, rows.style)
    category, kind, brand, style = (np.unique(group, return_inverse=True)[1] for group in groups)
    return replace(rows, category=category, kind=kind, brand=brand, style=style)
