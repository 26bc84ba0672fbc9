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
from assets.sizing.macros import macros_text, query_with_size_macros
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
    extra=macros_text,
)
def recommendations(
    served_models: pa.Table,
    served_layers: pa.Table,
    served_garments: pa.Table,
    served_sizes: pa.Table,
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
        columns = {
            "population_id": population["population_id"],
            "embedding": lists(network(drawn)),
            "in_range": ~network.body_range.is_far(drawn),
        }
        embedded.append(with_constants(columns, category=name))
        tables = {"served_garments": served_garments, "garments": garments, "sources": sources}
        offered = query(HERE / "recommendable.sql", {"category": name}, **tables)
        if len(offered) and len(body_features):
            with run.all_cores():
                best = _rank(network, body_features, offered, served_sizes, settings.top, run)
            ranked.append(with_constants(best, category=name))
    return Output({RECOMMENDATIONS: concat(ranked), SERVED_POPULATION: concat(embedded)})


def _rank(
    network: Network, bodies: pa.Table, offered: pa.Table, sizes: pa.Table, top: int, run: Run
) -> pa.Table:
    """Each body's `top` garments among those `offered`, with her size in each."""
    from scipy.spatial import KDTree

    from models.device import torch_device
    from models.recommender.network import Vectors
    from models.recommender.ranking import best_garments
    from models.sizing.availability import Boundaries

    features, garment_ids = matrix(bodies["features"]), offered["garment_id"].combine_chunks()
    rows = query(HERE / "boundaries.sql", served_sizes=sizes, offered=offered.select(["garment_id"]))
    columns = (
        ("height_from", "height_to"),
        ("bust", "waist", "hips", "build"),
        ("per_bust", "per_waist", "per_hips", "per_height"),
    )
    heights, edges, weights = (np.array([rows[name] for name in names], np.float32) for names in columns)
    boundaries = Boundaries(
        index_of(rows["garment_id"], garment_ids), heights, edges, weights, rows["step"].to_numpy()
    )
    measured = features[:, [1, 2, 3, 0]].astype(np.float32)
    model = Vectors(network(features, bodies["cup_inches"].to_numpy()), matrix(offered["embedding"]))
    advance, blocks = run.progress("recommendations", len(bodies)), []
    # A k-d tree's order keeps similar bodies together, which is what makes their tiers quick to find.
    for block in best_garments(
        model,
        KDTree(measured).indices,
        offered["style"].to_numpy(),
        lambda block: boundaries.tiers(measured[block], len(offered)),
        top,
        torch_device(run.device),
    ):
        blocks.append(block)
        advance(len(block[0]))
    body, best, scores = map(np.concatenate, zip(*blocks, strict=True))
    ranked = {
        "body_id": bodies["body_id"].take(np.repeat(body, best.shape[1])),
        "rank": np.tile(np.arange(best.shape[1]) + 1, len(best)),
        "garment_id": garment_ids.take(best.ravel()),
        "score": scores.ravel(),
    }
    known = pa.table({"body_id": bodies["body_id"]} | dict(zip(MEASUREMENTS, features.T, strict=False)))
    tables = {"ranked": pa.table(ranked), "bodies": known, "served_sizes": sizes}
    return query_with_size_macros(HERE / "recommendations.sql", **tables)


@stage(
    EXPLANATIONS,
    SERVED_ATTRIBUTES,
    group="recommender",
    reads={"garments": ["garment_id", "source"], "sources": ["source", "role"]},
)
def explanations(
    served_models: pa.Table,
    served_garments: pa.Table,
    body_embeddings: pa.Table,
    body_features: pa.Table,
    garment_attributes: pa.Table,
    recommendations: pa.Table,
    garments: pa.Table,
    sources: pa.Table,
) -> Output:
    """Find the attributes that raise and lower each body's scores, other attributes being equal."""
    if not trained(served_models):
        return Output(unused=NO_MODEL)
    from models.recommender.explain import attribute_vectors

    parts = [SERVED_ATTRIBUTES.empty()]
    for model in trained(served_models):
        served, holders = (of_category(t, model["category"]) for t in (served_garments, garment_attributes))
        attributes = pc.unique(holders["attribute"])
        if len(attributes):
            rows = index_of(holders["garment_id"], served["garment_id"])
            vectors = attribute_vectors(rows, codes(holders["attribute"]), matrix(served["embedding"]))
            columns = {"attribute": attributes, "embedding": lists(vectors)}
            parts.append(with_constants(columns, category=model["category"]))
    tables = {"garment_attributes": garment_attributes, "garments": garments, "sources": sources}
    directions = query(HERE / "offered_attributes.sql", directions=concat(parts), **tables)
    found = query(
        HERE / "explanations.sql",
        {"count": SHOWN_ATTRIBUTES},
        body_embeddings=body_embeddings,
        body_features=body_features,
        served_models=served_models,
        served_attributes=directions,
        recommendations=recommendations,
        garment_attributes=garment_attributes,
    )
    unused = None if len(directions) else NO_ATTRIBUTES
    return Output({EXPLANATIONS: found, SERVED_ATTRIBUTES: directions}, unused=unused)
