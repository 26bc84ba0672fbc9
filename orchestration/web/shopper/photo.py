"""A shopper's own photo, which is read into memory and goes no further."""

from pathlib import Path

from assets.settings import Settings, settings_or_defaults
from orchestration.cli.options import GIRTHS_AND_HEIGHT
from orchestration.web.shopper.advice import Shopper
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


def shopper_from_photo(home: Home, path: Path, stated: dict[str, float | None]) -> tuple[Shopper, bool]:
    """Estimate the shopper's body, and say whether the photo contradicts what she stated."""
    photo, settings = read_photo(home, path)
    from models.body.estimate import estimate_body

    body = settings.body.within(home.root)
    found = estimate_body(photo, stated, body, settings.device, settings.limits.photo_megapixels)
    if found.status != "ok":
        raise UserError(found.advice)
    cm = {name: stated[name] or round(found.measurements[name], 1) for name in GIRTHS_AND_HEIGHT}
    uncertainty = {name: round(found.uncertainty[name], 1) for name in cm if stated[name] is None}
    return Shopper(cm, uncertainty, found.betas, found.body_model), found.contradicts
