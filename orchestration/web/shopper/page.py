"""The shopper's page, which `dressform recommend --html` writes and `dressform serve` answers with."""

import numpy as np
from duckdb import DuckDBPyConnection

from assets.settings import settings_or_defaults
from models.body.measure import shape_from_measurements
from models.body.model import load_model
from models.body.render import mannequin
from orchestration.web.pages import render
from orchestration.web.pages.pictures import Pictures, data_uri, garment_photos
from orchestration.web.shopper import wording
from orchestration.web.shopper.advice import GIRTHS, Advice
from orchestration.web.shopper.heat import heat_of, photo_weights
from warehouse.home import Home

MOST_HEAT_MAPS = 24
TURNS_DEGREES = (0, 90)


def shopper_page(
    connection: DuckDBPyConnection,
    home: Home,
    advice: Advice,
    heat_maps: bool = True,
    form_fields: dict[str, str] | None = None,
) -> str:
    """One self-contained page. Heat maps take seconds to draw. A button posts `form_fields` back."""
    settings = settings_or_defaults(home)
    ids = [garment["garment_id"] for garment in advice.garments]
    found = garment_photos(connection, ids)
    photos = {
        garment: found[garment] for garment in ids if garment in found and found[garment] in home.photos
    }
    weights = (
        photo_weights(connection, home, advice)
        if photos and heat_maps and advice.is_ranked_by_model
        else None
    )
    first = dict(list(photos.items())[:MOST_HEAT_MAPS])
    model = load_model(settings.body.within(home.root).smpl_file)
    measurements = {name: advice.body[f"{name}_cm"] for name in ("height", *GIRTHS)}
    pictured = np.array([advice.shopper.photo.betas]) if advice.shopper.photo else None
    betas = shape_from_measurements(model, measurements, near=pictured).betas
    return render(
        "orchestration.web.shopper",
        advice=advice,
        mannequins=[mannequin(model, betas, 560, turn) for turn in TURNS_DEGREES],
        photos=photos,
        pictures=Pictures(home, []),
        heat=None if weights is None else heat_of(home, settings, weights, first),
        data_uri=data_uri,
        wording=wording,
        form_fields=form_fields,
    )
