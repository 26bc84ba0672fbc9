"""Running the product photo classifier for a source, with its results cached by photo."""

from contextlib import suppress
from functools import partial

import pyarrow as pa

from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.per_image import map_photos
from assets.runtime.run import LOG, Run
from assets.runtime.workers import Batch
from models.errors import ModelError
from models.images.settings import ImageSettings
from models.images.weights import SIGLIP
from warehouse.store.results import digest

SIDE = 448  # pixels to decode: twice SigLIP's input


def classify_photos(run: Run, source: str, hashes: set[str]) -> dict[str, str | None]:
    """The category that each stored photo shows, or None. With no SigLIP, there are no answers."""
    settings = run.settings.images.within(run.home.root)
    try:
        found = map_photos(
            run,
            f"photo_categories_{digest(source)[:8]}",  # a cache keeps only the photos of its latest call
            partial(
                _classify,
                settings=settings,
                device=run.device,
                megapixels=run.settings.limits.photo_megapixels,
            ),
            pa.table({"sha256": sorted(hashes)}),
            pa.schema([("category", pa.string())]),
            version=[code_fingerprints("models.images.products.category"), SIGLIP.checksum(settings.weights)],
        ).to_table()
    except ModelError as error:
        LOG.warning("sources/%s: products that no word describes are left out. %s", source, error)
        return {}
    return dict(zip(found["sha256"].to_pylist(), found["category"].to_pylist(), strict=True))


def _classify(rows: Batch, settings: ImageSettings, device: str, megapixels: float) -> Batch:
    from models.images.decode import PhotoError, decode
    from models.images.outfit.siglip import load_siglip
    from models.images.products.category import categories_shown

    photos = {}
    for at, row in enumerate(rows):
        with suppress(PhotoError):  # a file that is not a photo shows no category
            photos[at] = decode(row["photo"], SIDE, megapixels).pixels
    shown = categories_shown(list(photos.values()), load_siglip(settings.weights, device)) if photos else []
    answers = dict(zip(photos, shown, strict=True))
    return [{"category": answers.get(at)} for at in range(len(rows))]
