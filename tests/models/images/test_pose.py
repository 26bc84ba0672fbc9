import numpy as np
import pytest
import torch

from benchmarks.body_photos import bodies_on_hangers
from models.images.pose import PoseFinder, detect, pose_finder
from tests.portraits import portrait


@pytest.fixture(scope="module")
def photos():
    one, other = np.asarray(portrait()), np.asarray(portrait(1))
    return [one, np.full((200, 640, 3), 128, np.uint8), np.hstack([one, other[:, ::-1]]), other[:330]]


def test_a_photo_s_pose_does_not_depend_on_its_batch(photos):
    together = pose_finder(None, "cpu")(photos)
    assert [pose.status for pose in together] == ["ok", "no_person", "several_people", "cut_off"]
    for pose, alone in zip(together, map(detect, photos), strict=True):
        assert np.array_equal(pose.landmarks, alone.landmarks)
        assert np.array_equal(pose.mask, alone.mask)


def test_the_pytorch_route_of_a_gpu_finds_the_same_poses(photos):
    expected = pose_finder(None, "cpu")(photos)
    # A tensor that was not made on the finder's own device would be on `meta`, and fail as it would on a GPU.
    with torch.device("meta"):
        found = PoseFinder(None, torch.device("cpu"), in_torch=True)(photos)
    assert [pose.status for pose in found] == [pose.status for pose in expected]
    assert found[0].pixels == pytest.approx(expected[0].pixels, abs=1.5)
    assert found[0].world == pytest.approx(expected[0].world, abs=0.02)
    assert (found[0].mask != expected[0].mask).sum() < 0.01 * expected[0].mask.sum()


@pytest.mark.soak
def test_a_garment_on_a_hanger_gets_no_body(data):
    assert np.mean(bodies_on_hangers(sorted((data / "flat-garments").rglob("*.jpg")))) < 0.005
