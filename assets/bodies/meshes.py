"""The stage that fits a body mesh to each photo."""

from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds

from assets.bodies.columns import body_model_name
from assets.bodies.poses import PERSON_PHOTO_COLUMNS, person_photos, status_counts
from assets.runtime.device_work import DeviceWork
from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.runtime.workers import Batch
from models.body.settings import BodySettings
from warehouse.sql import query
from warehouse.tables.bodies import BODY_MESHES

HERE = Path(__file__).parent
VERSION = 2
FIT_FIELDS = ("status", "betas", "pose", "camera", "ease", "mirrored", "silhouette_iou")
MAX_POOR_SHARE = 0.1  # of the photos that show one whole standing person; street photos give about 0.01
SHEET_PHOTOS, SHEET_ROW = 20, 5
SHEET_CELL = (150, 220)


def fit_version(run: Run) -> list[object]:
    """What a fit depends on besides its input: the code's version, the body model and the method."""
    return [VERSION, body_model_name(run), run.settings.body.method]


@stage(
    BODY_MESHES,
    group="bodies",
    reads=PERSON_PHOTO_COLUMNS | {"people": ("body_id", "height_cm")},
    extra=fit_version,
    checks={"fit_quality": "Nine in ten of the photos that show one whole standing person are fitted well."},
)
def body_meshes(
    images: pa.Table, image_links: pa.Table, people: pa.Table, poses: ds.Dataset, run: Run
) -> Output:
    """Fit the body model to each photo and silhouette by itself, at the person's height if she states it."""
    shown = person_photos(images, image_links)
    if not shown.num_rows:
        return Output(unused="The home has no photos or silhouettes of people.")
    wanted = query("FROM shown LEFT JOIN people USING (body_id)", shown=shown, people=people)
    fits = map_photos(
        run,
        "body_meshes",
        mesh_work(run.settings.body.within(run.home.root), run.device),
        query(HERE / "to_fit.sql", wanted=wanted, poses=poses),
        pa.schema([BODY_MESHES.schema.field(name) for name in FIT_FIELDS]),
        version=fit_version(run),
        keep=("sha256", "view", "height_cm"),
        read_photos=False,
    )
    model = body_model_name(run)
    meshes = query(HERE / "meshes.sql", {"model": model}, wanted=wanted, poses=poses, fits=fits)
    return Output(
        {BODY_MESHES: meshes},
        metadata=status_counts(meshes),
        sheets={"fits": _contact_sheet(run, meshes, poses)},
        checks={"fit_quality": _fit_quality(meshes)},
    )


def mesh_work(settings: BodySettings, device: str) -> DeviceWork:
    return DeviceWork(_decode, partial(_fit, settings, device), batches_on_gpu=32)


def _decode(batch: Batch) -> Batch:
    from models.images.landmarks import Pose

    return [row | {"pose": Pose.from_row(row)} for row in batch]


def _fit(settings: BodySettings, device: str, batch: Batch) -> Batch:
    from models.body.fit.meshes import Picture, fit_meshes
    from models.body.model import load_model
    from models.device import torch_device

    model = load_model(settings.smpl_file, torch_device(device))
    pictures = [Picture(row["pose"], row["view"], row["height_cm"]) for row in batch]
    return [mesh.to_row() if mesh else {} for mesh in fit_meshes(model, pictures, settings.method)]


def _fit_quality(meshes: pa.Table) -> Check:
    poor = query("SELECT image_id FROM meshes WHERE status = 'poor_fit' ORDER BY ALL", meshes=meshes)[0]
    tried = len(poor) + status_counts(meshes).get("ok", 0)
    if not tried:
        message = "No photo shows one whole standing person: see `status`."
        return Check(False, message, meshes["image_id"].to_pylist())
    message = f"{len(poor):,} of {tried:,} photos of a whole standing person are fitted too poorly to use."
    return Check(len(poor) <= MAX_POOR_SHARE * tried, message, poor.to_pylist())


def _contact_sheet(run: Run, meshes: pa.Table, poses: ds.Dataset) -> bytes:
    from models.body.fit.meshes import Mesh
    from models.body.fit.pictures import fit_pictures
    from models.body.model import load_model
    from models.images.decode import Pixels, decode_stored
    from models.images.landmarks import Pose
    from models.images.sheet import contact_sheet

    model = load_model(run.settings.body.within(run.home.root).smpl_file)
    tiles: list[tuple[Pixels, str]] = []
    for row in query(HERE / "sheet.sql", {"count": SHEET_PHOTOS}, meshes=meshes, poses=poses).to_pylist():
        photo = decode_stored(run.home.photos.read(row["sha256"]), SHEET_CELL[1]).pixels
        mesh = Mesh.from_row(row) if row["betas"] else None
        verdict = f"{row['status']}, IoU {mesh.silhouette_iou:.2f}" if mesh else row["status"]
        drawn = fit_pictures(model, photo, Pose.from_row(row), mesh)
        tiles += zip(drawn, (row["image_id"], verdict), strict=True)
    rows = [tiles[at : at + 2 * SHEET_ROW] for at in range(0, len(tiles), 2 * SHEET_ROW)]
    return contact_sheet(rows, SHEET_CELL)
