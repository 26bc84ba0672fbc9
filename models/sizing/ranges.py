"""The range of bodies that each size fits, from its chart or else from the standard one.

A range has a lower and an upper edge for each of bust, waist and hips. A body takes the first size whose
upper edges hold all three of her girths, so the tightest girth decides.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.sizing.standards import SIZE_STEP, girth_positions, standard_girths

BODY_CHART, GARMENT_CHART, STANDARD_CHART = range(3)

MAX_GAP = 1.2
"""Positions. Sizes whose spans are closer than this meet halfway. Between others, a size is missing."""
MAX_CHART_GAP_CM = 7.0
"""Sizes also meet when a body chart leaves no more than this between them."""
MIN_MARGIN_CM = 1.0
"""A size reaches at least this far beyond the girths that its chart states."""
LOOSE_CM = 5.0
"""A garment chart moves a size up by at most this much. Any more room is taken to be the garment's style."""
MAX_DEVIATION_CM = 20.0
"""One girth of a garment chart counts up to this far from the standard: a kaftan's hips say no more."""
WAIST_ALLOWANCE_CM = 3.0
"""A garment that hangs from the shoulders has no waistband, so it holds this much more waist."""
MAX_ONE_SIZE = 25.0
"""The position beyond which no garment in one size is taken to fit, however wide it is."""
UNBOUNDED_CM = 999.0
"""The edge of a girth that does not count."""
REACH_CM = (4.0, 1.0)
"""How far the smallest size reaches below its range, and the largest above it. Loose is still wearable."""


@dataclass(frozen=True)
class Sizes:
    """One row for each size of each size run, by run and then from small to large.

    A size run is the sizes that one garment comes in for one band of heights.
    """

    run: Ints
    span: Floats
    """(rows, 2): the positions that the label covers on the standard chart."""
    chart: Floats
    """(rows, 2, 3): the least and greatest girths in cm on the garment's chart, less any ease, or NaN."""
    basis: Ints
    """BODY_CHART, GARMENT_CHART or STANDARD_CHART, which is the same for all of a run."""
    covers: Bools
    """(rows, 3): the girths that the garment's category covers."""
    is_complete: Bools
    """Whether the run lists every size that the garment is sold in."""
    is_unbroken: Bools
    """Whether the run is known to skip no size, as when its labels are not on the standard chart."""
    family: Ints
    """Shared by the garments of one brand whose labels are of one kind, such as letters."""

    @cached_property
    def has_next(self) -> Bools:
        return np.diff(self.run, append=-1) == 0

    @cached_property
    def has_previous(self) -> Bools:
        return np.roll(self.has_next, 1)


@dataclass(frozen=True)
class Ranges:
    """Each row of `Sizes` before any correction. Its edges are `base + deviation`."""

    base: Floats
    """(rows, 2, 3): the lower and upper edges in cm by a body chart or the standard one."""
    deviation: Floats
    """(rows, 2, 3): how far a garment chart puts the edges from the standard ones."""
    position: Floats
    """(rows, 2): the edges' positions on the standard chart."""
    decides: Bools
    """(rows, 3): the girths that count."""
    meets_next: Bools


def place_by_chart(sizes: Sizes, is_one_size: Bools) -> Sizes:
    """Give a span to each size whose label has none, from where its chart's tightest girth lies."""
    tightest = np.fmin.reduce(girth_positions(sizes.chart.mean(1)), axis=1)
    span = np.where(np.isnan(sizes.span), tightest[:, None] + [-SIZE_STEP / 2, SIZE_STEP / 2], sizes.span)
    # A garment in one size is meant to be loose on most, so it fits everybody up to its own girths.
    roomy = is_one_size & (sizes.basis == GARMENT_CHART)
    span[roomy, 1] = tightest[roomy].clip(0, MAX_ONE_SIZE)
    span[roomy, 0] = np.minimum(span[roomy, 0], span[roomy, 1] - 2 * SIZE_STEP)
    chart = np.where(roomy[:, None, None], standard_girths(span), sizes.chart)
    return replace(sizes, span=span, chart=chart)


def uncorrected_ranges(sizes: Sizes) -> Ranges:
    middle = standard_girths(sizes.span.mean(1))
    charted = np.where(sizes.covers[:, None], sizes.chart, np.nan)
    by_girth = _group_means(charted.mean(1) - middle, sizes.run)
    # A size that the chart leaves out is graded from those that it has.
    charted = np.where(np.isnan(charted), (middle + by_girth)[:, None], charted)
    is_body_chart = sizes.basis == BODY_CHART

    gap_cm = np.fmax.reduce(np.roll(charted[:, 0], -1, 0) - charted[:, 1], axis=1)
    is_close = np.roll(sizes.span[:, 0], -1) - sizes.span[:, 1] < MAX_GAP
    meets = sizes.has_next & (is_close | sizes.is_unbroken | (is_body_chart & (gap_cm <= MAX_CHART_GAP_CM)))
    position = _meet_halfway(sizes.span, meets)
    standard = standard_girths(position)

    width = np.diff(standard_girths(sizes.span), axis=1) - np.diff(charted, axis=1)
    widened = charted + np.maximum(width / 2, MIN_MARGIN_CM) * [[-1], [1]]
    by_chart = np.where(_shared_edges(meets)[..., None], _meet_halfway(charted, meets), widened)

    # The garment's tightest charted girth speaks for those that are not charted.
    tightest = np.fmin.reduce(by_girth, axis=1)[:, None, None]
    deviation = np.where(np.isnan(by_chart), tightest, by_chart - standard)
    deviation = (deviation - np.maximum(tightest - LOOSE_CM, 0)).clip(-MAX_DEVIATION_CM, MAX_DEVIATION_CM)

    guessed = standard + (sizes.basis == STANDARD_CHART)[:, None, None] * _like_siblings(sizes, position)
    guessed[..., 1] += WAIST_ALLOWANCE_CM * sizes.covers[:, :1]
    return Ranges(
        np.nan_to_num(np.where(is_body_chart[:, None, None], by_chart, guessed)),
        np.where((sizes.basis == GARMENT_CHART)[:, None, None], deviation, 0),
        position,
        sizes.covers & ~(is_body_chart[:, None] & np.isnan(by_girth)),
        meets,
    )


def final_edges(sizes: Sizes, decides: Bools, edges: Floats) -> Floats:
    """Corrected edges (rows, 2, 4) as they are served: rising within a run, and unbounded where unused."""
    edges = edges.copy()
    edges[~sizes.has_previous, 0] -= REACH_CM[0]
    edges[~sizes.has_next, 1] += REACH_CM[1]
    # A chart may have a slip in it, but no body may fall in two sizes. The offset keeps the runs apart.
    offset = 1000.0 * sizes.run[:, None, None]
    rising = np.maximum.accumulate((edges + offset).reshape(-1, 4)).reshape(edges.shape) - offset
    return np.where(decides[:, None], rising.round(3), UNBOUNDED_CM)


def _shared_edges(meets_next: Bools) -> Bools:
    """(rows, 2): whether each row's lower and upper edge is also an edge of the neighbouring size."""
    return np.column_stack([np.roll(meets_next, 1), meets_next])


def _meet_halfway(ends: Floats, meets_next: Bools) -> Floats:
    """Move the facing ends (rows, 2, ...) of neighbouring sizes to their midpoint."""
    met = ends.copy()
    rows = np.flatnonzero(meets_next)
    met[rows, 1] = met[rows + 1, 0] = (ends[rows, 1] + ends[rows + 1, 0]) / 2
    return met


def _group_means(values: Floats, group: Ints) -> Floats:
    """For each row of `values` (rows, 3), the mean of its group's rows, ignoring NaN."""
    sums, counts = (
        np.column_stack([np.bincount(group, column) for column in table.T])
        for table in (np.nan_to_num(values), ~np.isnan(values))
    )
    return np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0)[group]


def _like_siblings(sizes: Sizes, position: Floats) -> Floats:
    """(rows, 2, 3): how the same family's body charts differ from the standard, as a line in position."""
    middle = sizes.span.mean(1)
    is_known = ((sizes.basis == BODY_CHART) & ~sizes.is_unbroken)[:, None]
    y = np.where(is_known, sizes.chart.mean(1) - standard_girths(middle), np.nan)
    x = np.where(np.isnan(y), np.nan, middle[:, None])
    mean_x, mean_y = _group_means(x, sizes.family), _group_means(y, sizes.family)
    # Adding 1 to the variance gives a slope of zero where only one size is charted.
    slope = _group_means((x - mean_x) * y, sizes.family) / (_group_means((x - mean_x) ** 2, sizes.family) + 1)
    return np.nan_to_num(mean_y[:, None] + slope[:, None] * (position[..., None] - mean_x[:, None]))
