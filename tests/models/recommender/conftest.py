import numpy as np
import pytest
import torch
from scipy import sparse

from models.recommender.catalogue import Catalogue
from models.recommender.customers.purchases import Purchases
from models.recommender.garments import Garments
from models.recommender.methods import Methods
from models.recommender.settings import TrainingSettings

BUILDS = np.array([(172, 84, 64, 90), (165, 98, 80, 106), (170, 116, 102, 124)])
NECKS = ("boat", "scoop", "square")


@pytest.fixture(scope="session")
def catalogue():
    """Thirty bodies of three builds, and 90 styles in two colours. Each build wears its own neckline."""
    random = np.random.default_rng(0)
    types, styles = np.arange(30) % 3, np.arange(180) // 2
    bodies = np.pad(BUILDS[types] + random.normal(0, 1.5, (30, 4)), [(0, 0), (0, 10)])
    fabrics = random.choice(["linen", "silk", "denim", "jersey"], 90)
    text = [f"A {fabrics[style]} dress. {NECKS[style % 3].title()} neck." for style in styles]
    wearers = 3 * random.integers(10, size=(90, 3)) + np.arange(90)[:, None] % 3
    wears = np.zeros((30, 180), np.float32)
    wears[wearers[styles].T, np.arange(180)] = 1
    blank, cut = [""] * 180, np.full((180, 9), np.nan)
    garments = Garments(
        "dress", styles, 0 * styles, text, blank, blank, ["chart"] * 180, cut, np.zeros((180, 0))
    )
    return Catalogue(
        bodies, types, np.zeros((5, 10)), garments, sparse.csr_array(wears), np.zeros((0, 3), int)
    )


@pytest.fixture(scope="session")
def methods(catalogue):
    return Methods.of(catalogue, TrainingSettings(epochs=60), torch.device("cpu"))


@pytest.fixture(scope="session")
def purchases():
    """Synthetic: 4,000 purchases by 2,000 customers, of styles 0 to 74.

    Four in five are of her build's neckline. Every fifth style runs small, most of all for a full build.
    """
    random = np.random.default_rng(0)
    customer = np.arange(4000) // 2
    build = customer % 3
    bodies = (BUILDS[np.arange(2000) % 3] + random.normal(0, 3, (2000, 4)))[customer]
    style = 3 * random.integers(25, size=4000) + np.where(
        random.random(4000) < 0.8, build, random.integers(3, size=4000)
    )
    small = random.random(4000) < np.where(style % 5 == 0, 0.3 + 0.25 * build, 0.05)
    fit, unknown = np.where(small, 0, 1 + (random.random(4000) < 0.05)), np.full(4000, np.nan)
    day = np.arange(4000.0)
    return Purchases(customer, style, bodies, unknown, build, fit, unknown, day < 0, day, np.zeros((4000, 0)))
