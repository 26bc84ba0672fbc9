import numpy as np

from assets.style.evaluation import customer_shape_evaluation
from models.style.settings import StyleSettings
from warehouse.tables.catalogue import PEOPLE
from warehouse.tables.style import CUSTOMER_SHAPE_EVALUATION


def accuracies(shape_of):
    """Synthetic customers, each of whom states the shape that `shape_of` gives her number and weight."""
    weights = np.random.default_rng(0).uniform(50, 100, 300)
    customer = {"height_cm": 165.0, "is_customer": True}
    rows = [
        customer | {"body_id": str(at), "weight_kg": weight, "stated_shape": shape_of(at, weight)}
        for at, weight in enumerate(weights)
    ]
    output = customer_shape_evaluation.function(PEOPLE.from_rows(rows), StyleSettings())
    return {row["method"]: row["value"] for row in output.tables[CUSTOMER_SHAPE_EVALUATION].to_pylist()}


def test_classifiers_learn_customers_shapes_from_their_bodies_and_never_from_the_label_itself():
    assert accuracies(lambda _, weight: "apple" if weight > 75 else "pear")["gradient_boosting"] > 0.9
    assert max(accuracies(lambda at, _: "apple" if at % 2 else "pear").values()) < 0.7
