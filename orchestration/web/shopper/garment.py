"""The shape types for a photo of a garment, by the published style map."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from orchestration.web.shopper.photo import read_photo
from warehouse.asking import Row, ask
from warehouse.errors import UserError
from warehouse.home import Home


def shapes_for_photo(
    connection: DuckDBPyConnection, home: Home, path: Path, category: str | None
) -> list[Row]:
    photo, settings = read_photo(home, path)
    maps = {row["category"]: row for row in ask(connection, "FROM style_models")}
    if not maps:
        raise UserError("There is no style map yet: it needs outfit photos of people of two shape types.")
    from models.images.outfit.describe import describe_photo
    from models.style.outfits import garment_features
    from models.style.style_map import StyleMap

    images, body = settings.images.within(home.root), settings.body.within(home.root)
    region = describe_photo(
        photo, category, images, body.pose_weights, settings.device, settings.limits.photo_megapixels
    )
    if region.category not in maps:
        raise UserError(f"The style map has no `{region.category}`. It has: {', '.join(maps)}.")
    stored = maps[region.category]
    style_map = StyleMap.from_bytes(stored["model"])
    features = garment_features(region.hsv[None], region.words[None], region.embedding[None])
    return ask(
        connection,
        Path(__file__).with_name("shapes.sql"),
        category=region.category,
        types=style_map.densities.shape_types.tolist(),
        posteriors=style_map.posteriors(features[stored["features"]])[0].tolist(),
    )
