import pickle
from pathlib import Path

import numpy as np
import pytest
import roma

from models.body.estimate import estimate_body
from models.body.fit.rig import rig_of
from models.body.model import load_model
from models.body.settings import BodySettings
from models.errors import ModelError
from orchestration.demo.pictures.studio import jpeg
from tests.portraits import portrait
from tests.smpl_files import smpl_arrays, write_pickle


@pytest.fixture(scope="module")
def arrays():
    return smpl_arrays()


@pytest.fixture(scope="module")
def official(arrays, tmp_path_factory):
    return write_pickle(tmp_path_factory.mktemp("smpl") / "basicModel_f.pkl", arrays)


def test_a_pickle_and_an_npz_give_the_same_body(arrays, official, tmp_path):
    np.savez(tmp_path / "SMPL_FEMALE.npz", **arrays)
    bodies = [load_model(path).posed(np.ones(10))[0] for path in (official, tmp_path / "SMPL_FEMALE.npz")]
    assert bodies[0].shape == (1, 6890, 3)
    assert np.array_equal(*bodies)


def test_the_fit_poses_its_points_as_smplx_does_with_pose_blend_shapes(arrays, official, tmp_path):
    np.savez(tmp_path / "rigid.npz", **arrays | {"posedirs": 0 * arrays["posedirs"]})
    model, random = load_model(official), np.random.default_rng(0)
    betas, pose = random.normal(size=(1, 10)), random.normal(0, 0.3, (1, 24, 3))
    rig = rig_of(model)
    placed = rig.points.posed(rig.bones(roma.rotvec_to_rotmat(model.tensor(pose)), model.tensor(betas)))[0]
    vertices, joints = (part[0] for part in model.posed(betas, pose))
    assert placed[0].T.numpy() == pytest.approx(np.r_[joints, vertices][rig.kept] - joints[0], abs=1e-4)
    assert np.abs(load_model(tmp_path / "rigid.npz").posed(betas, pose)[0][0] - vertices).max() > 0.003


def test_a_photo_is_fitted_with_the_user_s_model_under_its_own_name(official):
    found = estimate_body(jpeg(portrait()), {"height": 168, "waist": 78}, BodySettings(smpl_file=official))
    assert (found.status, found.body_model[:5]) == ("ok", "smpl-")
    assert found.measurements["waist"] == pytest.approx(78, abs=0.5)
    assert found.measurements["hips"] == pytest.approx(104, abs=8)


def test_a_pickle_cannot_run_anything(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "model.pkl").write_bytes(pickle.dumps({"v_template": Touch()}))
    with pytest.raises(ModelError, match="it would run"):
        load_model(tmp_path / "model.pkl")
    assert not (tmp_path / "ran").exists()


def test_another_kind_of_file_is_refused_in_words(arrays, tmp_path):
    np.savez(tmp_path / "smplx.npz", **arrays | {"weights": np.zeros((6890, 55))})
    (tmp_path / "text.pkl").write_text("version https://git-lfs.example/spec/v1")
    for name, message in {
        "smplx.npz": "not SMPL-H",
        "text.pkl": "not an SMPL",
        "none.pkl": "Cannot read",
    }.items():
        with pytest.raises(ModelError, match=message):
            load_model(tmp_path / name)
