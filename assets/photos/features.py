"""The stage that computes ResNet-50's features of each catalogue photo."""

from functools import partial
from pathlib import Path

import pyarrow as pa

from assets.runtime.device_work import DeviceWork
from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from assets.runtime.workers import Batch
from models.images.settings import ImageSettings
from models.images.weights import RESNET
from warehouse.sql import query
from warehouse.tables.images import IMAGE_FEATURES

VERSION = 3


def cache_version(run: Run) -> list[object]:
    return [VERSION, RESNET.checksum(run.settings.images.within(run.home.root).weights)]


@stage(
    IMAGE_FEATURES,
    group="photos",
    extra=cache_version,
    reads={
        "images": ["image_id", "duplicate_group"],
        "image_links": ["image_id", "garment_id", "body_id", "kind"],
    },
)
def image_features(images: pa.Table, image_links: pa.Table, settings: ImageSettings, run: Run) -> Output:
    """Describe each distinct photo of a garment alone by ResNet-50's pooled features."""
    work = query(Path(__file__).with_name("catalogue_photos.sql"), images=images, image_links=image_links)
    if not work.num_rows:
        return Output(unused="The home has no photos of a garment with nobody wearing it.")
    features = map_photos(
        run,
        "image_features",
        feature_work(settings.within(run.home.root).weights, run.device),
        work,
        pa.schema([IMAGE_FEATURES.schema.field("features")]),
        version=cache_version(run),
    )
    return Output({IMAGE_FEATURES: features})


def feature_work(weights: Path | None, device: str) -> DeviceWork:
    return DeviceWork(_decode, partial(_features, weights, device))


def _decode(rows: Batch) -> Batch:
    from models.images.resnet import framed

    return [{"picture": framed(row["photo"])} for row in rows]


def _features(weights: Path | None, device: str, rows: Batch) -> Batch:
    from models.images.resnet import pooled_features

    pictures = [row["picture"] for row in rows]
    return [{"features": features} for features in pooled_features(pictures, weights, device)]
