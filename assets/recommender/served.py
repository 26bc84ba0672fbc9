"""Converts a model's network to the rows of `served_layers`, and back."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.runtime.arrow_arrays import concat, lists, matrix, of_category, with_constants

if TYPE_CHECKING:
    from models.recommender.network import Network


def layer_rows(category: str, network: Network) -> pa.Table:
    parts = []
    for number, layer in enumerate(network.layers, 1):
        units = np.arange(len(layer.bias)) + 1
        columns = {"unit": units, "weights": lists(layer.weights), "bias": layer.bias, "block": layer.blocks}
        parts.append(with_constants(columns, category=category, layer=number, activation=layer.activation))
    return concat(parts)


def served_network(model: dict[str, Any], served_layers: pa.Table) -> Network:
    """The network of one row of `served_models`."""
    from models.recommender.network import BodyRange, Layer, Network

    units = of_category(served_layers, model["category"])
    layers = []
    for number in pc.unique(units["layer"]):
        rows = units.filter(pc.field("layer") == number)
        bias, blocks = rows["bias"].to_numpy(), rows["block"].to_numpy()
        layers.append(Layer(matrix(rows["weights"]), bias, rows["activation"][0].as_py(), blocks))
    return Network(BodyRange(np.array(model["low_cm"]), np.array(model["high_cm"])), tuple(layers))


def trained(served_models: pa.Table) -> list[dict[str, Any]]:
    """A row for each category that has a model."""
    return served_models.filter(pc.field("method").is_valid()).to_pylist()
