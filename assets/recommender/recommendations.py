"""The best garments, and the attributes that explain them, for every known body."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.features import HERE, MEASUREMENTS
from assets.recommender.inputs import BODY_WIDTH
from assets.recommender.served import served_network, trained
from assets.runtime.arrow_arrays import codes, concat, index_of, lists, matrix, of_category, with_constants
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from models.arrays import Floats
from models.recommender.settings import RecommendationSettings
from warehouse.sql import query
from warehouse.tables.recommender import EXPLANATIONS, RECOMMENDATIONS, SERVED_ATTRIBUTES, SERVED_POPULATION

if TYPE_CHECKING:
    from models.recommender.network import Network

NO_MODEL = "No category has a trained model."
NO_ATTRIBUTES = "No names or descriptions, in English, mention necklines, sleeves and so on."
SHOWN_ATTRIBUTES = 5
"""Suitable attributes, and unsuitable ones, stored for each body, as in the paper's figures."""


@stage(
    RECOMMENDATIONS,
    SERVED_POPULATION,
    group="recommender",
    reads={
        "garments": ["garment_id", "source", "style_id", "active", "in_stock"],
        "sources": ["source", "role"],
        "population": ["population_id", *MEASUREMENTS],
    },
)
def recommendations(
    served_models: pa.Table,
    served_layers: pa.Table,
    served_garments: pa.Table,
    served_sizes: pa.Table,
    size_weights: pa.Table,
    body_features: pa.Table,
    population: pa.Table,
    garments: pa.Table,
    sources: pa.Table,
    settings: RecommendationSettings,
    run: Run,
) -> Output:
    """Rank the garments on offer for every known body but customers, as `recommend` does."""
    if not trained(served_models):
        return Output(unused=NO_MODEL)
    drawn = np.zeros((len(population), BODY_WIDTH))
    drawn[:, : len(MEASUREMENTS)] = np.column_stack([population[name].to_numpy() for name in MEASUREMENTS])
    ranked, embedded, body_features = [], [], body_features.filter(~pc.field("customer"))
    for model in trained(served_models):
        name, network = model["category"], served_network(model, served_layers)
        weights = matrix(of_category(size_weights, name)["weights"])[0]
        columns = {
            "population_id": population["population_id"],
            "embedding": lists(network(drawn)),
            "size_index": drawn[:, 1:4] @ weights,
            "in_range": ~network.body_range.is_far(drawn),
        }
        embedded.append(with_constants(columns, category=name))
        tables = {"served_garments": served_garments, "garments": garments, "sources": sources}
        offered = query(HERE / "recommendable.sql", {"category": name}, **tables)
        if len(offered) and len(body_features):
            best = _rank(network, weights, body_features, offered, served_sizes, settings.top, run)
            tables = {"ranked": best, "served_sizes": served_sizes}
            ranked.append(query(HERE / "recommendations.sql", {"category": name}, **tables))
    return Output({RECOMMENDATIONS: concat(ranked), SERVED_POPULATION: concat(embedded)})


def _rank(
    network: Network,
    weights: Floats,
    bodies: pa.Table,
    offered: pa.Table,
    sizes: pa.Table,
    top: int,
    run: Run,
) -> pa.Table:
    from models.device import torch_device
    from models.recommender.network import Vectors
    from models.recommender.ranking import Unavailable, best_garments

    features, garment_ids = matrix(bodies["features"]), offered["garment_id"].combine_chunks()
    index = features[:, 1:4] @ weights
    lacking = sizes.filter(~pc.field("available") & pc.field("garment_id").isin(garment_ids))
    gaps = Unavailable(
        index_of(lacking["garment_id"], garment_ids),
        *(lacking[end].to_numpy() for end in ("from_index", "to_index")),
    )
    model = Vectors(network(features), matrix(offered["embedding"]))
    advance, blocks = run.progress("recommendations", len(bodies)), []
    for block in best_garments(
        model, index, offered["style"].to_numpy(), gaps, top, torch_device(run.device)
    ):
        blocks.append(block)
        advance(len(block[0]))
    rows, best, scores = map(np.concatenate, zip(*blocks, strict=True))
    rows = np.repeat(rows, best.shape[1])
    return pa.table(
        {
            "body_id": bodies["body_id"].take(rows),
            "size_index": index[rows],
            "rank": np.tile(np.arange(best.shape[1]) + 1, len(best)),
            "garment_id": garment_ids.take(best.ravel()),
            "score": scores.ravel(),
        }
    )


@stage(EXPLANATIONS, SERVED_ATTRIBUTES, group="recommender")
def explanations(
    served_models: pa.Table,
    served_garments: pa.Table,
    body_embeddings: pa.Table,
    body_features: pa.Table,
    garment_attributes: pa.Table,
) -> Output:
    """Find the attributes that raise and lower each body's scores, other attributes being equal."""
    if not trained(served_models):
        return Output(unused=NO_MODEL)
    from models.recommender.explain import attribute_vectors

    parts = [SERVED_ATTRIBUTES.empty()]
    for model in trained(served_models):
        garments, holders = (of_category(t, model["category"]) for t in (served_garments, garment_attributes))
        attributes = pc.unique(holders["attribute"])
        if len(attributes):
            rows = index_of(holders["garment_id"], garments["garment_id"])
            vectors = attribute_vectors(rows, codes(holders["attribute"]), matrix(garments["embedding"]))
            columns = {"attribute": attributes, "embedding": lists(vectors)}
            parts.append(with_constants(columns, category=model["category"]))
    directions = concat(parts)
    found = query(
        HERE / "explanations.sql",
        {"count": SHOWN_ATTRIBUTES},
        body_embeddings=body_embeddings,
        body_features=body_features,
        served_models=served_models,
        served_attributes=directions,
    )
    unused = None if len(directions) else NO_ATTRIBUTES
    return Output({EXPLANATIONS: found, SERVED_ATTRIBUTES: directions}, unused=unused)
