"""Converts a model's network to the rows of `served_layers`, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.recommender.inputs import Category
from assets.runtime.arrow_arrays import concat, index_of, lists, matrix, of_category, with_constants
from assets.runtime.run import Run
from warehouse.tables.recommender import SERVED_GARMENTS, SERVED_LAYERS, SERVED_MODELS

if TYPE_CHECKING:
    from models.recommender.network import Network, ServedModel


def layer_rows(category: str, network: Network) -> pa.Table:
    parts = []
    for number, layer in enumerate(network.layers, 1):
        units = np.arange(len(layer.bias)) + 1
        columns = {"unit": units, "weights": lists(layer.weights), "bias": layer.bias, "block": layer.blocks}
        columns["activation"] = np.array(layer.activations)[layer.blocks]
        parts.append(with_constants(columns, category=category, layer=number))
    return concat(parts)


def served_network(model: dict[str, Any], served_layers: pa.Table) -> Network:
    """The network of one row of `served_models`."""
    from models.recommender.network import BodyRange, Layer, Network

    units = of_category(served_layers, model["category"])
    layers = []
    for number in pc.unique(units["layer"]):
        rows = units.filter(pc.field("layer") == number)
        bias, blocks = rows["bias"].to_numpy(), rows["block"].to_numpy()
        activations = rows["activation"].take(np.unique(blocks, return_index=True)[1]).to_pylist()
        layers.append(Layer(matrix(rows["weights"]), bias, blocks, tuple(activations)))
    return Network(BodyRange(np.array(model["low_cm"]), np.array(model["high_cm"])), tuple(layers))


def trained(served_models: pa.Table) -> list[dict[str, Any]]:
    """A row for each category that has a model."""
    return served_models.filter(pc.field("method").is_valid()).to_pylist()


def live_model(run: Run, category: Category, body_model: str) -> tuple[dict[str, Any], ServedModel | None]:
    """The `served_models` row and the model that are live, if that model passed and still applies."""
    from models.recommender.network import ServedModel

    served = of_category(run.previous(SERVED_GARMENTS), category.name)
    rows = index_of(served["garment_id"], category.garments["garment_id"])
    for earlier in trained(of_category(run.previous(SERVED_MODELS), category.name)):
        if earlier["status"] != "weak" and earlier["body_model"] == body_model and (rows >= 0).any():
            network = served_network(earlier, run.previous(SERVED_LAYERS))
            return earlier, ServedModel(network, rows[rows >= 0], matrix(served["embedding"])[rows >= 0])
    return {}, None
