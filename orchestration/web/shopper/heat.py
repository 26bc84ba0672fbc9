"""Heat maps of the parts of each garment's photo that raise a shopper's score, and their mean outline."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from PIL import Image

from assets.runtime.arrow_arrays import index_of, matrix
from assets.settings import Settings
from models.arrays import Floats
from orchestration.web.shopper.advice import Advice
from warehouse.home import Home
from warehouse.tables.recommender import GARMENT_FEATURES

MIN_GARMENTS_WITH_PHOTOS = 10
"""The fewest garments with photos that give the classifier four examples of each class."""
AVERAGED = 10
"""The paper averages the top ten."""
GLOW = np.array([255, 120, 0])


@dataclass(frozen=True)
class Heat:
    maps: dict[str, Image.Image]
    """By garment: its picture, glowing where it raises her score."""
    silhouette: Image.Image


def photo_weights(connection: DuckDBPyConnection, home: Home, advice: Advice) -> Floats | None:
    """A linear classifier between the photos of her best and her worst garments, if there are enough."""
    if GARMENT_FEATURES.name not in home.results.by_table():
        return None
    features = home.results.dataset(GARMENT_FEATURES)
    pictured = features.to_table(["garment_id"], pc.field("photo").is_valid())["garment_id"]
    question = advice.shopper.ranking_arguments(advice.category)
    scores = Path(__file__).with_name("scores.sql").read_text(encoding="utf-8")
    ranked = connection.sql(scores, params=question).to_arrow_table()["garment_id"]
    ranked = ranked.filter(pc.is_in(ranked, pictured))
    if len(ranked) < MIN_GARMENTS_WITH_PHOTOS:
        return None
    from models.recommender.explain import extremes, photo_classifier

    chosen = ranked.take(np.concatenate(extremes(len(ranked))))
    rows = features.to_table(["garment_id", "photo"], pc.field("garment_id").isin(chosen))
    return photo_classifier(*np.split(matrix(rows["photo"])[index_of(chosen, rows["garment_id"])], 2))


def heat_of(home: Home, settings: Settings, weights: Floats, photos: dict[str, str]) -> Heat:
    """Draw the heat maps. `photos` maps each garment to its photo's hash, best garment first."""
    from models.images.resnet import feature_maps, framed
    from models.recommender.explain import averaged_silhouette, heat_maps

    pictures = [framed(home.photos.read(sha256)) for sha256 in photos.values()]
    stack = np.stack(pictures).astype(np.float32)
    folder = settings.images.within(home.root).weights
    heat = heat_maps(feature_maps(pictures, folder, settings.device), weights, stack.shape[1])
    glow = 0.75 * heat[..., None] ** 2
    # In grey, so that a garment's own colour is never taken for heat.
    glowing = (1 - glow) * (64 + 0.75 * stack.mean(3, keepdims=True)) + glow * GLOW
    return Heat(
        dict(zip(photos, map(Image.fromarray, glowing.astype(np.uint8)), strict=True)),
        Image.fromarray(averaged_silhouette(stack[:AVERAGED], heat[:AVERAGED]).astype(np.uint8)),
    )
