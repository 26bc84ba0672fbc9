"""Checking each outfit photo, and describing the garment that it was searched for."""

from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds

from assets.bodies.poses import status_counts
from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.runtime.workers import Batch
from models.images.settings import ImageSettings
from models.images.weights import SIGLIP
from warehouse.sql import query
from warehouse.tables.images import OUTFIT_REGIONS, OUTFIT_REJECTS

VERSION = 3
LEAST_USABLE = 0.25  # of the photos: searches are noisy, but fewer suggests wrong names or categories
SQL = Path(__file__).parent


def cache_version(run: Run) -> list[object]:
    settings = run.settings.images.within(run.home.root)
    return [VERSION, SIGLIP.checksum(settings.weights), settings.category_threshold]


@stage(
    OUTFIT_REGIONS,
    OUTFIT_REJECTS,
    group="style",
    extra=cache_version,
    reads={
        "images": ["image_id", "source", "origin", "duplicate_group"],
        "image_links": ["image_id", "garment_id", "body_id", "category", "kind"],
    },
    checks={"usable_outfits": f"At least {LEAST_USABLE:.0%} of the outfit photos pass the garment check."},
)
def outfit_regions(
    images: pa.Table, image_links: pa.Table, poses: ds.Dataset, settings: ImageSettings, run: Run
) -> Output:
    """Check that each outfit photo shows one person in its category, and describe that garment."""
    outfits = query(SQL / "outfits.sql", images=images, image_links=image_links)
    if not outfits.num_rows:
        return Output(unused="The home has no outfit photos, which have a person and a category.")
    regions = map_photos(
        run,
        "outfit_regions",
        partial(_regions, settings=settings.within(run.home.root), device=run.device),
        query(SQL / "posed.sql", outfits=outfits, poses=poses),
        pa.schema(list(OUTFIT_REGIONS.schema)[2:]),
        version=cache_version(run),
        keep=("sha256", "category"),
        batch_size=8,
    )
    statuses = regions.to_table(["sha256", "category", "status"])
    rejects = query(SQL / "rejects.sql", outfits=outfits, regions=statuses)
    counts = status_counts(statuses)
    usable = counts.get("ok", 0)
    message = f"{usable:,} of {len(statuses):,} outfit photos are usable. `rejects` says why others are not."
    checks = {"usable_outfits": Check(usable >= LEAST_USABLE * len(statuses), message)}
    return Output({OUTFIT_REGIONS: regions, OUTFIT_REJECTS: rejects}, metadata=counts, checks=checks)


def _regions(rows: Batch, settings: ImageSettings, device: str) -> Batch:
    from models.images.outfit.describe import describe_outfits

    return [region.to_row() for region in describe_outfits(rows, settings, device)]
