"""A body from one photo, in memory: nothing is cached, stored or logged."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from models.body.fit.meshes import Picture, fit_meshes
from models.body.fit.people import Person, fit_people
from models.body.model import load_model
from models.body.settings import BodySettings
from models.body.women import GIRTHS
from models.device import torch_device
from models.images.decode import MAX_MEGAPIXELS, decode
from models.images.landmarks import POSE_SIDE
from models.images.pose import detect

ADVICE = {
    "no_person": "No person was found in the photo: use one that shows a whole standing figure.",
    "several_people": "The photo shows several people of like size: crop it to one.",
    "cut_off": "The person is cut off: use a photo that shows her from head to feet.",
    "seated": "The person is seated: use a photo in which she stands.",
    "poor_fit": "No body fits the photo well: use one from the front, in close-fitting clothes.",
}


@dataclass(frozen=True)
class Estimate:
    status: str
    """`ok`, or why the photo gives no body. Only with `ok` are there figures."""
    body_model: str
    betas: list[float] = field(default_factory=list)
    measurements: dict[str, float] = field(default_factory=dict)
    """In cm and kg."""
    uncertainty: dict[str, float] = field(default_factory=dict)
    """One standard deviation of each."""
    contradicts: bool = False
    """Whether the photo shows a body far from the stated girths or weight."""
    girths: list[float] = field(default_factory=list)
    """The `bust`, `waist` and `hips` to give a macro, in cm: stated, or else from the photo.

    They leave out a stated weight, which the macro takes as `weight :=` and would otherwise count twice.
    """
    girth_sd: list[float | None] = field(default_factory=list)
    """The macro's `girth_sd :=` for `girths`, in cm. It is None for a stated girth."""

    @property
    def advice(self) -> str:
        return ADVICE.get(self.status, "")


def estimate_body(
    photo: bytes,
    stated: Mapping[str, float | None],
    settings: BodySettings,
    device: str = "cpu",
    max_megapixels: float = MAX_MEGAPIXELS,
) -> Estimate:
    """Fit a body to one photo. `stated` maps any of `tape.MEASURES`, such as height, to cm or kg."""
    pose = detect(decode(photo, POSE_SIDE, max_megapixels).pixels, settings.pose_weights, device)
    model = load_model(settings.smpl_file, torch_device(device))
    [mesh] = fit_meshes(model, [Picture(pose, height=stated.get("height"))], settings.method)
    if mesh is None or mesh.status != "ok":
        return Estimate((mesh or pose).status, model.name)
    people = [Person([(pose, mesh)], known) for known in (stated, {**stated, "weight": None})]
    shapes, contradicts = fit_people(model, people, settings.method)
    measurements, uncertainty = (
        {name: float(values[0]) for name, values in columns.items()}
        for columns in (shapes.measurements, shapes.uncertainty)
    )
    girths = [stated.get(name) or float(shapes.measurements[name][1]) for name in GIRTHS]
    sd = [None if stated.get(name) else float(shapes.uncertainty[name][1]) for name in GIRTHS]
    betas = shapes.betas[0].tolist()
    return Estimate("ok", model.name, betas, measurements, uncertainty, bool(contradicts[0]), girths, sd)
