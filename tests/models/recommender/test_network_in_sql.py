from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pytest

from assets.recommender.served import layer_rows
from models.body.shopper import observations
from models.recommender.selection import select_method
from warehouse.categories import CATEGORY_SPECS
from warehouse.database import build_database
from warehouse.registry import published_tables
from warehouse.sql import new_database

TYPICAL = np.random.default_rng(0).normal(0, 0.01, (5, 10))
"""The regression of the ten betas on height, bust, waist, hips and a constant."""


def publish(model, folder):
    """A connection to a warehouse that serves this model's dresses, and holds nothing else."""
    span = {
        "low_cm": model.network.body_range.low.tolist(),
        "high_cm": model.network.body_range.high.tolist(),
    }
    rows = {
        "categories": [vars(spec) | {"position": at} for at, spec in enumerate(CATEGORY_SPECS)],
        "shopper_model": observations(),
        "sources": [{"source": "shop", "role": "serve"}],
        "garments": [{"garment_id": f"{at:03}", "source": "shop"} for at in range(len(model.garments))],
        "served_models": [{"category": "dress", "status": "passed"} | span],
        "served_layers": layer_rows("dress", model.network).to_pylist(),
        "served_garments": [
            {"garment_id": f"{at:03}", "category": "dress", "embedding": vector.tolist()}
            for at, vector in enumerate(model.garments)
        ],
        "typical_shape": [
            {"coefficient": at + 1, "weights": row.tolist()} for at, row in enumerate(TYPICAL.T)
        ],
    }
    files = {table.name: folder / f"{table.name}.parquet" for table in published_tables()}
    for table in published_tables():
        pq.write_table(table.from_rows(rows.get(table.name, [])), files[table.name])
    connection = new_database()
    build_database(connection, folder / "warehouse.duckdb", files)
    return connection


@pytest.mark.parametrize(
    ("method", "layers"), [("vibe", ["relu", "relu", "unit"]), ("dressform", ["softmax"])]
)
def test_sql_scores_a_body_as_the_trained_network_does_with_and_without_betas(
    methods, method, layers, tmp_path
):
    random, bodies = np.random.default_rng(0), methods.catalogue.bodies.copy()
    bodies[:, 4:] = random.normal(0, 0.5, (len(bodies), 10)) + methods.catalogue.types[:, None]
    photographed = replace(methods, catalogue=replace(methods.catalogue, bodies=bodies))
    (model,) = getattr(photographed, method)([photographed.catalogue.whole])
    assert [layer.activations[0] for layer in model.network.layers] == layers

    sql = "SELECT score FROM garment_scores(?, ?, ?, ?, 'dress', betas := ?) ORDER BY garment_id"
    with publish(model, tmp_path) as connection:
        for body in ([168, 96, 80, 104], [150, 130, 118, 140]):  # the second is outside the training range
            surplus = random.normal(0, 2, 10)
            betas = (np.r_[body, 1] @ TYPICAL + surplus).tolist()
            plain, shaped = (
                model.network(np.array([[*body, *0 * surplus], [*body, *surplus]])) @ model.garments.T
            )
            for given, expected in ((None, plain), (betas, shaped)):
                found = connection.execute(sql, [*body, given]).fetchnumpy()["score"]
                assert found == pytest.approx(expected, abs=1e-4)
            assert method != "vibe" or np.abs(plain - shaped).max() > 0.01


def test_sql_scores_a_customer_as_each_model_of_wears_and_purchases_does(methods, purchases, tmp_path):
    cups = np.random.default_rng(0).integers(1, 4, len(purchases)) + purchases.style % 3.0
    both = replace(methods, catalogue=replace(methods.catalogue, purchases=replace(purchases, cups=cups)))
    sql = "SELECT embedding FROM dressform_body(?, ?, ?, ?, 'dress', NULL, cup_inches := ?)"
    for method, model in select_method(both).models.items():
        (tmp_path / method).mkdir()
        with publish(model, tmp_path / method) as connection:
            for body, cup in (([168, 96, 80, 104], 6), ([135, 130, 118, 140], None)):
                (found,) = connection.execute(sql, [*body, cup]).fetchone()
                assert found == pytest.approx(
                    model.network(np.array([body], float), cup or np.nan)[0], abs=1e-4
                )
