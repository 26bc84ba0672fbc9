import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

from models.body.estimate import estimate_body
from models.body.fit import meshes
from models.body.fit.meshes import Picture, fit_meshes
from models.body.fit.people import Person, fit_people
from models.body.fit.rig import Rig
from models.body.measure import measure, shape_from_measurements
from models.body.model import load_model
from models.body.settings import BodySettings
from models.images.landmarks import HIPS, KNEES
from models.images.pose import detect, is_seated
from models.images.silhouette import read_silhouette
from orchestration.demo.people import SKIN_TONES
from orchestration.demo.pictures.studio import jpeg
from tests.portraits import portrait, silhouette

GIRTHS = ("bust", "waist", "hips")


def estimated(picture, method="joint", **stated):
    return estimate_body(jpeg(picture), {"height": 168} | stated, BodySettings(method=method))


def girths(picture, **options):
    found = estimated(picture, **options)
    return np.array([found.measurements[name] for name in GIRTHS])


def from_silhouettes(true, method="joint", **stated):
    model = load_model()
    betas = shape_from_measurements(model, dict(zip(("height", *GIRTHS), true, strict=True))).betas
    poses = [read_silhouette(silhouette(betas, turn)) for turn in (0, 90)]
    pictures = [Picture(pose, side, true[0]) for pose, side in zip(poses, ("front", "side"), strict=True)]
    fitted = list(zip(poses, fit_meshes(model, pictures, method), strict=True))
    shapes, (contradicted,) = fit_people(model, [Person(fitted, {"height": true[0]} | stated)], method)
    return [shapes.measurements[name][0] for name in GIRTHS], contradicted


@pytest.mark.parametrize("true", [(158, 82, 64, 88), (170, 98, 72, 108), (165, 122, 110, 128)])
def test_two_silhouettes_give_back_the_body_that_cast_them(true):
    assert from_silhouettes(true)[0] == pytest.approx(true[1:], abs=3.5)


def test_the_paper_s_route_finds_a_body_too():
    assert from_silhouettes((165, 112, 98, 120), "paper")[0] == pytest.approx((112, 98, 120), abs=6)


def test_a_weight_in_the_wrong_unit_is_flagged_and_gives_way_to_the_silhouettes():
    found, contradicted = from_silhouettes((165, 96, 80, 104), weight=31)
    assert contradicted
    assert found == pytest.approx((96, 80, 104), abs=4)


def test_a_photo_tells_a_full_body_from_a_slim_one_and_says_how_unsure_it_is():
    slim, full = portrait(bust=82, waist=64, hips=88), portrait(bust=116, waist=102, hips=122)
    assert (girths(full) - girths(slim) > 15).all()
    assert all(4 < estimated(slim).uncertainty[name] < 14 for name in GIRTHS)


def test_stated_girths_are_met_and_those_that_the_photo_belies_are_flagged():
    agreeing = estimated(portrait(), bust=98, waist=78, hips=104)
    assert [agreeing.measurements[name] for name in GIRTHS] == pytest.approx([98, 78, 104], abs=0.5)
    assert not agreeing.contradicts
    assert estimated(portrait(), bust=140, waist=128, hips=146).contradicts


def test_girths_do_not_depend_on_skin_tone():
    by_tone = [np.mean([girths(portrait(seed, skin=tone)) for seed in range(3)], 0) for tone in SKIN_TONES]
    assert np.abs(by_tone - np.mean(by_tone, 0)).max() < 2


def test_a_batch_equals_its_items():
    pictures = [Picture(detect(np.asarray(portrait(seed))), height=168) for seed in range(3)]
    for picture, together in zip(pictures, fit_meshes(load_model(), pictures), strict=True):
        assert fit_meshes(load_model(), [picture])[0].betas == pytest.approx(together.betas, abs=1e-6)


@pytest.mark.parametrize("method", ["joint", "paper"])
def test_a_gpu_s_single_precision_gives_the_same_girths(monkeypatch, method):
    model = load_model()
    pictures = [
        Picture(detect(np.asarray(portrait())), "back", 168),
        Picture(read_silhouette(silhouette(np.ones(10)))),
    ]
    double = measure(model, [mesh.betas for mesh in fit_meshes(model, pictures, method)])
    single_rig = Rig(model, torch.float32)
    monkeypatch.setattr(meshes, "rig_of", lambda model: single_rig)
    single = measure(model, [mesh.betas for mesh in fit_meshes(model, pictures, method)])
    assert all(single[name] == pytest.approx(double[name], abs=0.5) for name in GIRTHS)


def test_the_girths_for_the_macros_leave_the_weight_to_them_and_keep_a_taped_girth():
    weighed, plain = estimated(portrait(), waist=78, weight=85), estimated(portrait(), waist=78)
    assert weighed.girths == pytest.approx(plain.girths)
    assert (weighed.girths[1], weighed.girth_sd[1]) == (78, None)
    assert weighed.measurements["hips"] > plain.measurements["hips"] + 2


def test_a_photo_that_cannot_be_used_says_why_and_gives_no_body():
    one = portrait()
    two = Image.fromarray(np.hstack([np.asarray(one), np.asarray(ImageOps.mirror(portrait(1)))]))
    pictures = {"no_person": Image.new("RGB", one.size, "grey"), "cut_off": one.crop((0, 0, 352, 330))}
    for status, picture in (pictures | {"several_people": two}).items():
        found = estimated(picture)
        assert (found.status, found.betas) == (status, [])
        assert found.advice


def test_level_thighs_mean_that_she_is_seated():
    standing = detect(np.asarray(portrait()))
    world = standing.world.copy()
    world[KNEES] = world[HIPS] + [0, 0.05, -0.4]
    points, worlds = (
        torch.tensor(np.array([standing.pixels] * 2)),
        torch.tensor(np.array([standing.world, world])),
    )
    assert is_seated(points, worlds).tolist() == [False, True]


def test_a_blob_is_a_poor_fit():
    blob = np.pad(np.full((300, 260, 3), 255, np.uint8), [(40, 40), (40, 40), (0, 0)])
    (mesh,) = fit_meshes(load_model(), [Picture(read_silhouette(blob), "front", 168)])
    assert mesh.status == "poor_fit"
