"""The stage that fits one body for each person."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.bodies.columns import FITTED, STATED, measure_columns, shape_columns
from assets.bodies.meshes import fit_version
from assets.bodies.shopper import estimate_girths
from assets.runtime.device_work import DeviceWork
from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.runtime.workers import Batch
from models.body.settings import BodySettings
from warehouse.sql import query
from warehouse.tables.bodies import BODIES

if TYPE_CHECKING:
    from models.body.measure import Shapes

HERE = Path(__file__).parent
VERSION = 1
MOST_PICTURES = {"paper": 6, "joint": 100}  # more than 100 photos no longer reduce the error
PEOPLE_IN_BATCH = 4  # at most 400 pictures, which take a worker 700 MB
FFIT_SD_CM = 3.0  # FFIT's rules turn on an inch or two, so less certain girths would name a shape by chance


@stage(
    BODIES,
    group="bodies",
    extra=lambda run: [fit_version(run), _size_systems(run)],
    checks={
        "stated_measurements_met": "Each fitted body has its person's stated lengths, within 1 cm.",
        "photos_agree": "Nobody's photos contradict her stated measurements.",
    },
)
def bodies(people: pa.Table, body_meshes: ds.Dataset, poses: ds.Dataset, run: Run) -> Output:
    """Fit one body to all of each person's photos and to whatever she stated."""
    if not people.num_rows:
        return Output(unused="The home has no people.")
    settings = run.settings.body.within(run.home.root)
    most = {"most": MOST_PICTURES[settings.method]}
    pictured = query(HERE / "pictured.sql", most, people=people, body_meshes=body_meshes, poses=poses)
    from_pictures = map_photos(
        run,
        "bodies",
        DeviceWork(_decode, partial(_fit_batch, settings, run.device), batches_on_gpu=4),
        pictured,
        FITTED,
        version=[VERSION, *fit_version(run)],
        keep=("body_id",),
        batch_size=PEOPLE_IN_BATCH,
        read_photos=False,
    )
    girths = estimate_girths(people, from_pictures.to_table(), settings.method, _size_systems(run))
    rows = query(
        HERE / "bodies.sql",
        {"method": settings.method, "ffit_sd": FFIT_SD_CM},
        people=people,
        girths=girths,
        from_pictures=from_pictures,
        from_girths=_from_girths(settings, girths.filter(girths["needs_mesh"])),
    )
    missed = query(HERE / "missed_measurements.sql", bodies=rows)["body_id"].to_pylist()
    flagged = query("SELECT body_id FROM bodies WHERE photos_contradict ORDER BY ALL", bodies=rows)["body_id"]
    missed_message = f"{len(missed):,} bodies miss a stated length."
    contradiction = f"{len(flagged):,} people's photos contradict their measurements, or show somebody else."
    return Output(
        {BODIES: rows},
        metadata={
            "from photos": pictured.num_rows,
            "from measurements alone": girths["pictured_betas"].null_count,
        },
        checks={
            "stated_measurements_met": Check(not missed, missed_message, missed),
            "photos_agree": Check(not len(flagged), contradiction, flagged.to_pylist()),
        },
    )


def _size_systems(run: Run) -> dict[str, str | None]:
    return {name: source.size_system for name, source in run.settings.sources.items() if source.size_system}


def _from_girths(settings: BodySettings, girths: pa.Table) -> pa.Table:
    from models.body.measure import shape_from_measurements
    from models.body.model import load_model
    from models.body.model_file import BETAS

    model = load_model(settings.smpl_file)
    near = pc.list_flatten(girths["pictured_betas"].fill_null([0] * BETAS)).to_numpy().reshape(-1, BETAS)
    covariance = pc.list_flatten(girths["covariance"]).to_numpy().reshape(-1, 3, 3)
    shapes = shape_from_measurements(
        model, {name: girths[name].to_numpy() for name in STATED}, near, covariance
    )
    return pa.table(_fitted(model.name, shapes) | {"body_id": girths["body_id"]})


def _decode(batch: Batch) -> Batch:
    from models.images.landmarks import Pose

    return [row | {"poses": [Pose.from_row(picture) for picture in row["pictures"]]} for row in batch]


def _fit_batch(settings: BodySettings, device: str, batch: Batch) -> Batch:
    from models.body.fit.meshes import Mesh
    from models.body.fit.people import Person, fit_people
    from models.body.model import load_model
    from models.device import torch_device

    model = load_model(settings.smpl_file, torch_device(device))
    people = [
        Person(
            list(zip(row["poses"], map(Mesh.from_row, row["pictures"]), strict=True)),
            {name: row[column] for name, column in STATED.items()},
        )
        for row in batch
    ]
    shapes, contradicted = fit_people(model, people, settings.method)
    extra = {"photos_contradict": contradicted, "photo_count": [len(person.pictures) for person in people]}
    return pa.table(_fitted(model.name, shapes) | extra).to_pylist()


def _fitted(model_name: str, shapes: "Shapes") -> dict[str, pa.Array]:
    columns = shape_columns(model_name, shapes.betas, shapes.measurements)
    columns |= measure_columns(shapes.measurements, "fitted_{}")
    return columns | measure_columns(shapes.uncertainty, "fitted_{}_sd")
