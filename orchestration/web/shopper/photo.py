"""A shopper's own photo, which is read into memory and goes no further."""

from dataclasses import replace
from pathlib import Path

from assets.settings import Settings, settings_or_defaults
from orchestration.web.shopper.advice import GIRTHS, PhotoFit, Shopper
from warehouse.errors import UserError
from warehouse.home import Home


def read_photo(home: Home, path: Path) -> tuple[bytes, Settings]:
    """Return the photo's bytes and the home's settings. A missing or oversized file is a `UserError`."""
    settings = settings_or_defaults(home)
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if path.stat().st_size > settings.limits.photo_bytes:
        raise UserError(f"{path} is over the limit of {settings.limits.photo_mb:g} MB (`limits.photo_mb`).")
    return path.read_bytes(), settings


def with_photo(shopper: Shopper, home: Home, path: Path) -> Shopper:
    """Fit a body to her photo and her stated measurements. Where they disagree, what she stated is kept."""
    photo, settings = read_photo(home, path)
    from models.body.estimate import estimate_body

    stated = {name: getattr(shopper, name) for name in ("height", *GIRTHS, "weight")}
    body = settings.body.within(home.root)
    found = estimate_body(photo, stated, body, settings.device, settings.limits.photo_megapixels)
    if found.status != "ok":
        raise UserError(found.advice)
    fit = PhotoFit(found.girths, found.girth_sd, found.betas, found.body_model, found.contradicts)
    return replace(shopper, photo=fit)
