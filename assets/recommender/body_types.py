"""Body types, and the labels that are propagated within them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.bodies.columns import body_model_name
from assets.recommender.features import HERE, MEASUREMENTS
from assets.recommender.inputs import WEARS_READ, wear_matrix
from assets.runtime.arrow_arrays import by_category, codes, concat, index_of, lists, matrix, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.recommender.settings import MIN_WEARERS, BodyTypeSettings
from warehouse.sql import query
from warehouse.tables.recommender import BODY_TYPE_CENTRES, BODY_TYPES, LABELS


@stage(
    BODY_TYPES,
    BODY_TYPE_CENTRES,
    group="recommender",
    reads=WEARS_READ
    | {
        "garment_features": ["garment_id", "category"],
        "training_purchases": ["category", "body_id"],
        "bodies": ["body_id", "betas"],
    },
    extra=body_model_name,
)
def body_types(
    body_features: pa.Table,
    bodies: pa.Table,
    wears: pa.Table,
    garment_features: pa.Table,
    training_purchases: pa.Table,
    settings: BodyTypeSettings,
    run: Run,
) -> Output:
    """Group each category's wearers by body shape, with k-means. With few wearers, add its customers."""
    tables = {"garment_features": garment_features, "body_features": body_features, "bodies": bodies}
    least = {"least_wearers": MIN_WEARERS}
    wearers = query(HERE / "wearers.sql", least, wears=wears, training_purchases=training_purchases, **tables)
    if not len(wearers):
        return Output(unused="Nobody whose proportions are known wears or buys a garment.")
    from assets.recommender.figures import mannequin_row
    from models.body.model import load_model
    from models.recommender.body_types import centres, find_types

    model = load_model(run.settings.body.within(run.home.root).smpl_file)
    members, summaries, figures = [], [], {}
    for category, own, before in by_category(wearers, run.previous(BODY_TYPES)):
        features = matrix(own["features"])
        earlier = np.r_[before["body_type"].to_numpy(), 0][index_of(own["body_id"], before["body_id"])]
        types, numbers, type_names = find_types(features, earlier, settings)
        means, names = centres(features, types), pa.array(type_names)
        member = {"body_id": own["body_id"], "body_type": numbers[types], "type_name": names.take(types)}
        members.append(with_constants(member, category=category))
        summary = {"body_type": numbers, "type_name": names, "bodies": np.bincount(types)}
        summary |= dict(zip(MEASUREMENTS, means.T.round(1), strict=False))
        summary["betas"] = lists(centres(matrix(own["betas"]), types))
        summaries.append(with_constants(summary, category=category).sort_by("body_type"))
        figures[f"body_types_{category}"] = mannequin_row(model, summaries[-1])
    return Output({BODY_TYPES: concat(members), BODY_TYPE_CENTRES: concat(summaries)}, figures=figures)


@stage(LABELS, group="recommender", reads=WEARS_READ | {"garments": ["garment_id", "category", "source"]})
def labels(body_types: pa.Table, wears: pa.Table, garments: pa.Table) -> Output:
    """Label a garment as suiting each type that wore it, and as not suiting the source's other types."""
    if not len(body_types):
        return Output(unused="There are no body types.")
    from models.recommender.catalogue import propagate

    parts = []
    for category, wearers, own in by_category(body_types, garments):
        worn = wear_matrix(wears, wearers["body_id"], own["garment_id"])
        found = propagate(worn, codes(wearers["body_type"]), codes(own["source"]))
        types, which = found.known.nonzero()
        columns = {
            "body_type": pc.unique(wearers["body_type"]).take(types),
            "garment_id": own["garment_id"].take(which),
            "suits": found.suits[types, which],
            "wearers": found.wearers[types, which],
        }
        parts.append(with_constants(columns, category=category))
    return Output({LABELS: concat(parts)})
