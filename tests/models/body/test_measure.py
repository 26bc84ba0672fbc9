import io

import numpy as np
import pytest
import torch
import trimesh

from models.body.export import SUFFIXES, mesh_file
from models.body.ffit import ffit
from models.body.measure import draw_population, measure, shape_from_measurements
from models.body.model import load_model
from models.errors import ModelError

NAMES = ("height", "bust", "waist", "hips")
BODIES = np.array([(168, 96, 80, 104), (150, 78, 60, 84), (170, 105, 72, 112), (165, 140, 128, 150)], float)


def test_petite_hourglass_and_plus_size_bodies_get_their_stated_measurements():
    shapes = shape_from_measurements(load_model(), dict(zip(NAMES, BODIES.T, strict=True)))
    assert np.transpose([shapes.measurements[name] for name in NAMES]) == pytest.approx(BODIES, abs=0.2)


def test_a_batch_equals_its_items_whatever_each_states():
    stated = {"height": [168, np.nan, 160], "hips": [104, 120, np.nan], "weight": [np.nan, np.nan, 80]}
    together = shape_from_measurements(load_model(), stated).betas
    for at, betas in enumerate(together):
        alone = shape_from_measurements(load_model(), {name: values[at] for name, values in stated.items()})
        assert alone.betas[0] == pytest.approx(betas, abs=1e-8)


def test_what_is_not_stated_is_less_certain():
    sd = shape_from_measurements(load_model(), {"height": [168, 168], "waist": [80, np.nan]}).uncertainty
    assert sd["waist"][0] < 1.1
    assert sd["waist"][0] < sd["hips"][0] < sd["hips"][1]


def test_the_tape_agrees_with_the_mesh_itself():
    model = load_model()
    betas = shape_from_measurements(model, dict(zip(NAMES, BODIES[0], strict=True))).betas
    mesh = trimesh.Trimesh(model.posed(betas, np.zeros((24, 3)))[0][0], model.faces, process=False)
    measured = measure(model, betas)
    assert 100 * mesh.extents[1] == pytest.approx(measured["height"][0], abs=0.5)
    assert 1015 * mesh.volume == pytest.approx(measured["weight"][0], rel=0.01)


def test_the_tape_s_gradients_are_exact():
    tape, betas = load_model().tape, torch.linspace(-1, 1, 10, dtype=torch.float64)[None]
    numerical = (tape(betas + 1e-6 * torch.eye(10))[0] - tape(betas)[0]).T / 1e-6
    assert tape(betas)[1][0].numpy() == pytest.approx(numerical.numpy(), abs=1e-3)


def test_the_population_has_the_percentiles_of_real_women():
    """Percentiles 1, 5, 50, 95 and 99 of the women aged 18 to 64 in NHANES 2017-2018."""
    surveyed = {
        "height": [144.8, 149.2, 160.5, 172.3, 177.3],
        "weight": [43.1, 49.2, 73.2, 123.2, 148.7],
        "navel": [66.3, 71.3, 95.6, 130.8, 147.4],
    }
    drawn = measure(load_model(), draw_population(load_model(), 4000, seed=0))
    for name, percentiles in surveyed.items():
        found = np.percentile(drawn[name], [1, 5, 50, 95, 99])
        assert found == pytest.approx(percentiles, rel=0.01 if name == "height" else 0.05)
    assert (drawn["waist"] < 60).mean() < 0.015


def test_an_estimated_girth_s_uncertainty_reaches_the_other_measurements():
    stated = dict(zip(NAMES, np.tile(BODIES[0], (2, 1)).T, strict=True))
    covariance = np.array([0, 25])[:, None, None] * np.eye(3)
    sd = shape_from_measurements(load_model(), stated, girth_covariance=covariance).uncertainty
    assert sd["hips"] == pytest.approx([1, 5.1], abs=0.05)
    assert sd["thigh"][1] > 1.3 * sd["thigh"][0]


def test_ffit_names_every_body():
    girths = np.array([(96, 68, 97, 80), (90, 80, 93, 86), (84, 78, 100, 88), (108, 90, 96, 93)]).T
    assert ffit(*girths).tolist() == ["hourglass", "rectangle", "triangle", "inverted triangle"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_exported_body_stands_on_the_floor_in_metres(suffix):
    betas = shape_from_measurements(load_model(), {"height": 168}).betas
    mesh = trimesh.load_mesh(io.BytesIO(mesh_file(load_model(), betas, suffix)), file_type=suffix[1:])
    assert mesh.bounds[:, 1] == pytest.approx([0, 1.68], abs=0.03)


def test_an_unknown_mesh_format_is_refused():
    with pytest.raises(ModelError, match=r"\.obj"):
        mesh_file(load_model(), np.zeros(10), ".fbx")
