"""Size advice. A body has one size index, and each size of each garment is advised for a range of it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from models.arrays import Bools, Floats, Ints
from models.recommender.catalogue import Catalogue, Split, indicator
from models.ridge import Ridge
from models.sizing.size_scale import CM_PER_RANK, STEP, Scale, fit_scale, on_scale

PROPORTIONS_CM = np.array([95.0, 77.0, 103.0])
"""A usual bust, waist and hips, from which a chart's missing girths are completed."""
CHART_OUTWEIGHED_BY = 8
"""With this many people's sizes to learn from, a shop's wears count before its chart of body girths."""
RUN_PENALTY = 1.0
"""Of the regression that learns which garments run large or small."""

Placing = Callable[[Floats], Floats]
"""For each row of `SizeRanges`, the index that lies so many ranks above its size; NaN with no basis."""


@dataclass(frozen=True)
class SizeRanges:
    """The sizes that garments are known to come in: a row for each, by garment and then by rank."""

    garment: Ints
    rank: Floats
    girths: Floats
    """(rows, 3): charted bust, waist and hips, or NaN."""
    of_body: Bools
    """Whether the chart measures the body, and not the garment."""
    complete: Bools
    """Whether the garment's rows are its complete range."""


@dataclass(frozen=True)
class SizesWorn:
    body: Ints
    garment: Ints
    rank: Floats


@dataclass(frozen=True)
class Advice:
    weights: Floats
    """Of bust, waist and hips, in a body's index."""
    lower: Floats
    upper: Floats
    """For each row of `SizeRanges`: it is advised from `lower` up to `upper`. NaN with no basis."""


def learn_sizes(
    catalogue: Catalogue, features: Callable[[], Floats], sizes: SizeRanges, worn: SizesWorn, split: Split
) -> Advice:
    """Learn each shop's sizes from its wears, or else read them from its charts."""
    girths, sources = catalogue.bodies[:, 1:4], catalogue.garments.source
    seen = split.bodies[worn.body] & split.garments[worn.garment] & ~np.isnan(worn.rank)
    by_source = {}
    for source in np.unique(sources[worn.garment[seen]]):
        own = np.flatnonzero(seen & (sources[worn.garment] == source))
        # A style's colourways repeat one wear.
        own = own[
            np.unique(
                np.c_[worn.body, catalogue.garments.style[worn.garment]][own], axis=0, return_index=True
            )[1]
        ]
        by_source[source] = own[on_scale(girths[worn.body[own]], worn.rank[own])]
    people = {source: len(np.unique(worn.body[own])) for source, own in by_source.items()}

    weights, scales = np.full(3, 1 / 3), dict[int, Scale]()
    for source in sorted(people, key=people.__getitem__, reverse=True):
        body, rank = worn.body[by_source[source]], worn.rank[by_source[source]]
        # The shop with the most people settles how the girths are weighed, for all shops.
        scales[source] = fit_scale(girths[body] @ weights[:, None] if scales else girths[body], rank, body)
        weights = scales[source].weights if len(scales) == 1 else weights

    used = np.concatenate([*by_source.values(), np.zeros(0, int)])
    taught = SizesWorn(worn.body[used], worn.garment[used], worn.rank[used])
    runs_small = _runs_small(catalogue, features, taught)[sizes.garment]
    charted = _charted(sizes, weights, sources, taught, girths[taught.body] @ weights)
    least, most = _extremes(sizes)
    learned = {
        source: (sources[sizes.garment] == source)
        & (most >= scale.low)
        & (least <= scale.high)
        & (np.isnan(charted) | ~sizes.of_body | (people[source] >= CHART_OUTWEIGHED_BY))
        for source, scale in scales.items()
    }

    def place(above: Floats) -> Floats:
        index = charted + CM_PER_RANK * above
        for source, rows in learned.items():
            scale = scales[source]
            index[rows] = scale.index_at((sizes.rank + above)[rows]) - runs_small[rows] / scale.ranks_per_cm
        return index

    return Advice(weights, *_ranges(sizes, place))


def advised_rows(advice: Advice, sizes: SizeRanges, girths: Floats, garments: Ints) -> Ints:
    """For each body and the garment beside it, the row that is advised, or -1."""
    index, found = girths @ advice.weights, np.full(len(garments), -1)
    first, end = (np.searchsorted(sizes.garment, garments, side) for side in ("left", "right"))
    for step in range((end - first).max(initial=0)):
        rows = np.minimum(first + step, len(sizes.garment) - 1)
        fits = (first + step < end) & (advice.lower[rows] <= index) & (index < advice.upper[rows])
        found[fits] = rows[fits]
    return found


def _runs_small(catalogue: Catalogue, features: Callable[[], Floats], worn: SizesWorn) -> Floats:
    """For each garment, how many ranks above her usual size a person takes in garments like it."""
    usual = np.bincount(worn.body, worn.rank)[worn.body] / np.bincount(worn.body)[worn.body]
    if np.allclose(worn.rank, usual):
        return np.zeros(len(catalogue.garments))
    garments, which = np.unique(worn.garment, return_inverse=True)
    root_counts = np.sqrt(np.bincount(which), dtype=np.float32)[:, None]
    surplus = np.bincount(which, worn.rank - usual)[:, None] / root_counts
    return features() @ Ridge(features()[garments] * root_counts).weights(surplus, RUN_PENALTY)[:, 0]


def _charted(sizes: SizeRanges, weights: Floats, sources: Ints, worn: SizesWorn, wearers: Floats) -> Floats:
    """The index of the body that each size is charted for."""
    shares = ~np.isnan(sizes.girths) * weights
    with np.errstate(invalid="ignore"):
        surplus = (shares * np.nan_to_num(sizes.girths - PROPORTIONS_CM)).sum(1) / shares.sum(1)
    index = surplus + weights @ PROPORTIONS_CM
    # A garment's own girths mix its size with its looseness. So a size stands for the shop's mean garment
    # of that size, less the ease that wearers are seen to leave.
    keys = np.r_[np.c_[sources[sizes.garment], sizes.rank], np.c_[sources[worn.garment], worn.rank]]
    groups = np.unique(np.nan_to_num(keys, nan=-1), axis=0, return_inverse=True)[1].ravel()
    of_rows, of_wears = groups[: len(index)], groups[len(index) :]
    members = indicator(np.where(sizes.of_body | np.isnan(index), -1, of_rows), len(groups))
    with np.errstate(invalid="ignore"):
        typical = members @ np.nan_to_num(index) / members.sum(1)
    eases = (typical[of_wears] - wearers)[~np.isnan(typical[of_wears])]
    return np.where(sizes.of_body, index, typical[of_rows] - (np.median(eases) if len(eases) else np.nan))


def _extremes(sizes: SizeRanges) -> tuple[Floats, Floats]:
    """The least and greatest rank of each row's garment."""
    first, end = (np.searchsorted(sizes.garment, sizes.garment, side) for side in ("left", "right"))
    return sizes.rank[first], sizes.rank[end - 1]


def _ranges(sizes: SizeRanges, place: Placing) -> tuple[Floats, Floats]:
    """Sizes of a complete range meet halfway, and its ends reach half a size. Others cover themselves."""
    has_next = np.diff(sizes.garment, append=-1) == 0
    has_previous = np.roll(has_next, 1)
    # A rank between two sizes, as that of S/M is, stands for both.
    own = np.where(sizes.complete | (sizes.rank % STEP != 0), STEP, STEP / 2)
    halfway = (np.roll(sizes.rank, -1) - sizes.rank) / 2
    up = np.where(has_next, np.where(sizes.complete, halfway, np.minimum(own, halfway)), own)
    meets = has_next & (up == halfway)
    down = np.where(np.roll(meets, 1), np.roll(halfway, 1), own)
    lower, upper = place(-down), place(up)
    shared = (upper + np.roll(lower, -1)) / 2
    upper, lower = np.where(meets, shared, upper), np.where(np.roll(meets, 1), np.roll(shared, 1), lower)

    # A chart may have a slip in it, but no index may fall in two sizes.
    apart = 1000.0 * sizes.garment
    edges = np.c_[lower, upper]
    ordered = np.fmax.accumulate((edges + apart[:, None]).ravel()).reshape(-1, 2) - apart[:, None]
    lower, upper = np.where(np.isnan(edges).any(1, keepdims=True), np.nan, ordered).T
    one_size = np.isnan(sizes.rank) & ~has_next & ~has_previous
    return np.where(one_size, -np.inf, lower), np.where(one_size, np.inf, upper)
