"""Size advice: for which bodies each size of each garment is advised."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from assets.recommender.inputs import Category, Inputs
from assets.runtime.arrow_arrays import categories_in, concat, index_of, lists, matrix, with_constants
from assets.runtime.stage import Output, stage
from crawlers.parsing.sizes import size_label
from models.arrays import Floats
from models.recommender.settings import TrainingSettings
from warehouse.sql import query
from warehouse.tables.recommender import SERVED_SIZES, SIZE_WEIGHTS, VERDICTS

if TYPE_CHECKING:
    from models.recommender.catalogue import Split
    from models.recommender.evaluation.scenarios import Metric
    from models.sizing.size_ranges import SizeRanges, SizesWorn

SIZED_WEARS_READ = {"wears": ["body_id", "garment_id", "size", "size_rank"]}


@stage(SERVED_SIZES, SIZE_WEIGHTS, group="recommender", reads=SIZED_WEARS_READ)
def size_advice(
    garment_features: pa.Table,
    body_features: pa.Table,
    typical_shape: pa.Table,
    body_types: pa.Table,
    wears: pa.Table,
    garment_sizes: pa.Table,
    settings: TrainingSettings,
) -> Output:
    """Learn from who wore which size, and from the charts, which size of each garment a body should take."""
    if not len(garment_features):
        return Output(needs="Needs garments with sizes.")
    from models.recommender.kernel.features import wear_features
    from models.sizing.size_ranges import learn_sizes

    inputs = Inputs(garment_features, body_features, typical_shape, body_types, wears, VERDICTS.empty())
    served, weights = [], []
    for name in categories_in(garment_features):
        category = inputs.category(name)
        catalogue = category.catalogue
        rows, sizes = _size_ranges(category, garment_sizes, wears)
        features = cache(lambda catalogue=catalogue: wear_features(catalogue, settings.landmarks))
        advice = learn_sizes(catalogue, features, sizes, _worn(category, wears)[1], catalogue.whole)
        ranges = rows.append_column("from_index", [advice.lower]).append_column("to_index", [advice.upper])
        served.append(
            with_constants(query(Path(__file__).with_name("served_sizes.sql"), ranges=ranges), category=name)
        )
        weights.append(with_constants({"weights": lists(advice.weights[None])}, category=name))
    return Output({SERVED_SIZES: concat(served), SIZE_WEIGHTS: concat(weights)})


def size_figures(
    category: Category, features: Floats, garment_sizes: pa.Table, wears: pa.Table, splits: Sequence[Split]
) -> Iterator[Metric]:
    """How often the advice is the size worn, by unseen people in unseen styles whose chart has several."""
    from models.recommender.evaluation.scenarios import Metric
    from models.sizing.size_ranges import advised_rows, learn_sizes
    from models.sizing.size_scale import STEP

    catalogue = category.catalogue
    rows, sizes = _size_ranges(category, garment_sizes, wears.slice(0, 0))  # an unseen style has no wears
    worn_rows, worn = _worn(category, wears)
    offered, taken = (np.array([*map(size_label, t["size"].to_pylist()), ""]) for t in (rows, worn_rows))
    for run, split in enumerate(splits):
        unseen = ~split.bodies[worn.body] & ~split.garments[worn.garment]
        tested = np.flatnonzero(unseen & np.isin(worn.garment, sizes.garment[sizes.complete]))
        if not len(tested):
            continue
        advice = learn_sizes(catalogue, lambda: features, sizes, worn, split)
        advised = advised_rows(advice, sizes, catalogue.bodies[worn.body[tested], 1:4], worn.garment[tested])
        near = (advised >= 0) & (np.abs(sizes.rank[advised] - worn.rank[tested]) <= STEP)
        for metric, hits in (("accuracy", offered[advised] == taken[tested]), ("within_one_size", near)):
            yield Metric("dressform", "size", "style", metric, None, run, float(hits.mean()))


def _size_ranges(category: Category, garment_sizes: pa.Table, wears: pa.Table) -> tuple[pa.Table, SizeRanges]:
    from models.sizing.size_ranges import SizeRanges

    rows = query(
        Path(__file__).with_name("size_ranges.sql"),
        garment_sizes=garment_sizes,
        wears=wears,
        garments=category.garments,
    )
    return rows, SizeRanges(
        index_of(rows["garment_id"], category.garments["garment_id"]),
        rows["rank"].to_numpy(),
        matrix(rows["girths"]).reshape(-1, 3),
        rows["of_body"].to_numpy(),
        rows["whole"].to_numpy(),
    )


def _worn(category: Category, wears: pa.Table) -> tuple[pa.Table, SizesWorn]:
    from models.sizing.size_ranges import SizesWorn

    body = index_of(wears["body_id"], category.wearers["body_id"])
    garment = index_of(wears["garment_id"], category.garments["garment_id"])
    kept = (body >= 0) & (garment >= 0) & wears["size"].is_valid().to_numpy()
    return wears.filter(kept), SizesWorn(body[kept], garment[kept], wears["size_rank"].to_numpy()[kept])
