"""Mannequins and thumbnails, as data URIs.

Pictures are cached beside the published report, so a publish that needs no new one decodes no photo and loads
no body model. That cache is their only copy, so `forget` erases them when it removes the old releases.
"""

import base64
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from duckdb import DuckDBPyConnection
from PIL import Image

from models.body.model_file import model_name
from models.errors import ModelError
from warehouse.asking import ask
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.tables.images import OUTFIT_REGIONS

CACHE_FILE = "pictures.json"
_THUMBNAIL = 200  # pixels on the longer side: about twice what is shown, for dense screens
_MEASURES = ("height", "bust", "waist", "hips")


class Pictures:
    def __init__(self, home: Home, outfits: list[dict[str, Any]]) -> None:
        """`outfits` lists the outfit photos that may be drawn, so that one read fetches all their masks."""
        self._home, self._outfits = home, outfits
        self._used: dict[str, str] = {}
        self._cached: dict[str, str] = {}
        with suppress(OSError, ValueError):
            self._cached = json.loads(home.report.with_name(CACHE_FILE).read_bytes())

    def mannequin(self, body: dict[str, Any], turn_degrees: int = 0) -> str | None:
        """Draw the likeliest body that has this row's height, bust, waist and hips."""
        stated = {name: round(cm) for name in _MEASURES if (cm := body[f"{name}_cm"])}
        return self._picture(
            f"{self._body_model} {stated} {turn_degrees}", lambda: _mannequin(stated, turn_degrees)
        )

    def garment(self, sha256: str, side: int = _THUMBNAIL) -> str | None:
        return self._picture(f"{sha256} {side}", lambda: self._photo(sha256, side))

    def outfit(self, sha256: str, category: str, side: int = _THUMBNAIL * 2 // 3) -> str | None:
        """The photo cropped to the garment, which leaves out the wearer's face."""
        return self._picture(f"{sha256} {category} {side}", lambda: self._cropped(sha256, category, side))

    def save(self, folder: Path) -> None:
        (folder / CACHE_FILE).write_text(json.dumps(self._used), encoding="utf-8")

    def _picture(self, key: str, draw: Callable[[], Image.Image]) -> str | None:
        if key not in self._cached:
            try:
                picture = draw()
            except (UserError, ModelError):
                return None  # The photo stages report a missing photo. It must not stop a publish.
            self._cached[key] = data_uri(picture)
        self._used[key] = self._cached[key]
        return self._used[key]

    def _photo(self, sha256: str, side: int) -> Image.Image:
        from models.images.decode import decode_stored

        return Image.fromarray(decode_stored(self._home.photos.read(sha256), side).pixels)

    def _cropped(self, sha256: str, category: str, side: int) -> Image.Image:
        mask = Image.open(BytesIO(self._masks[sha256, category]))
        photo = self._photo(sha256, 4 * side)
        garment = photo.crop(mask.resize(photo.size).getbbox())
        garment.thumbnail((side, side))
        return garment

    @cached_property
    def _masks(self) -> dict[tuple[str, str], bytes]:
        regions = pq.read_table(
            self._home.results.by_table()[OUTFIT_REGIONS.name].path(OUTFIT_REGIONS.name),
            columns=["sha256", "category", "mask"],
            filters=[("sha256", "in", {outfit["sha256"] for outfit in self._outfits})],
        )
        return {(row["sha256"], row["category"]): row["mask"] for row in regions.to_pylist()}

    @cached_property
    def _body_model(self) -> str:
        return model_name(None)


def garment_photos(connection: DuckDBPyConnection, garment_ids: list[str]) -> dict[str, str]:
    """The hash of the photo to show, for those garments that have one."""
    found = ask(connection, Path(__file__).with_name("garment_photos.sql"), garments=garment_ids)
    return {row["garment_id"]: row["sha256"] for row in found}


def data_uri(picture: Image.Image) -> str:
    picture.save(file := BytesIO(), "WEBP", quality=80, method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def _mannequin(stated: dict[str, int], turn_degrees: int) -> Image.Image:
    from models.body.measure import shape_from_measurements
    from models.body.model import load_model
    from models.body.render import mannequin

    model = load_model()
    return mannequin(model, shape_from_measurements(model, stated).betas, 320, turn_degrees)
