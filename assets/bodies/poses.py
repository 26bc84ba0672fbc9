"""The stage that finds landmarks and a mask in every photo that may show a person."""

from functools import partial
from pathlib import Path

import pyarrow as pa

from assets.runtime.device_work import DeviceWork
from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from assets.runtime.workers import Batch
from warehouse.sql import query
from warehouse.tables.bodies import POSES

HERE = Path(__file__).parent
VERSION = 2
PERSON_PHOTO_COLUMNS = {
    "images": ("image_id", "sha256", "duplicate_group", "width", "height"),
    "image_links": ("image_id", "garment_id", "body_id", "view", "kind"),
}


@stage(POSES, group="bodies", reads=PERSON_PHOTO_COLUMNS)
def poses(images: pa.Table, image_links: pa.Table, run: Run) -> Output:
    """Find the person in each photo with BlazePose, and her outline in each silhouette."""
    work = query(HERE / "to_pose.sql", shown=person_photos(images, image_links))
    if not work.num_rows:
        return Output(unused="The home has no photos or silhouettes of people.")
    find = pose_work(run.settings.body.within(run.home.root).pose_weights, run.device)
    found = map_photos(run, "poses", find, work, POSES.schema.remove(0), version=VERSION, batch_size=8)
    return Output({POSES: found}, metadata=status_counts(found.to_table(columns=["status"])))


def person_photos(images: pa.Table, image_links: pa.Table) -> pa.Table:
    return query(HERE / "person_photos.sql", images=images, image_links=image_links)


def status_counts(rows: pa.Table) -> dict[str, int]:
    return {row["values"]: row["counts"] for row in rows["status"].value_counts().to_pylist()}


def pose_work(weights: Path | None, device: str) -> DeviceWork:
    return DeviceWork(_decode, partial(_find_poses, weights, device), _encode, batches_on_gpu=32)


def _decode(batch: Batch) -> Batch:
    """Each photo's `pixels`. A silhouette needs no network, and gets its `pose` at once."""
    from models.images.decode import decode_stored
    from models.images.landmarks import POSE_SIDE
    from models.images.silhouette import read_silhouette

    pictures = ((decode_stored(row["photo"], POSE_SIDE).pixels, row["kind"]) for row in batch)
    return [
        {"pose": read_silhouette(pixels)} if kind == "silhouette" else {"pixels": pixels}
        for pixels, kind in pictures
    ]


def _find_poses(weights: Path | None, device: str, batch: Batch) -> Batch:
    from models.images.pose import pose_finder

    photos = [row["pixels"] for row in batch if "pixels" in row]
    found = iter(pose_finder(weights, device)(photos) if photos else [])
    return [row if "pose" in row else {"pose": next(found)} for row in batch]


def _encode(batch: Batch) -> Batch:
    return [row["pose"].to_row() for row in batch]
