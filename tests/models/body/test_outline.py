"""The batched outlines, distance maps and mesh masks, against OpenCV and the rasteriser."""

import cv2
import numpy as np
import pytest
import torch

from models.body.fit.outline import _trace, mesh_masks, outline_points, signed_distances
from models.body.model import load_model
from models.body.render import rasterise
from models.device import stack_padded

CPU = torch.device("cpu")


def blobs(seed, shape):
    """Islands with holes, specks and one-pixel bridges, some of which touch the picture's edge."""
    return cv2.GaussianBlur(np.random.default_rng(seed).normal(size=shape), (0, 0), 1 + seed) > 0


def test_each_mask_of_a_batch_has_the_loops_that_opencv_traces():
    masks = [blobs(0, (30, 41)), blobs(1, (52, 33)), blobs(2, (40, 40))]
    owner, pixels, first, _ = _trace(stack_padded(masks, CPU)[0])
    for number, mask in enumerate(masks):
        ours = [pixels[first == start].tolist() for start in first[owner == number].unique()]
        theirs = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        assert sorted(ours) == sorted(loop[:, 0].tolist() for loop in theirs)


def test_a_disc_s_outline_is_its_circle_with_outward_normals():
    disc = np.hypot(*(np.indices((100, 100)) + 0.5 - 50)) < 40
    (points,), (normals,) = outline_points(*stack_padded([disc], CPU), 64, torch.tensor([3]))
    assert (points - 50).norm(dim=1).numpy() == pytest.approx(40, abs=0.4)
    assert ((points - 50) / 40 - normals).norm(dim=1).max() < 0.15


def test_distances_outside_a_mask_are_opencv_s():
    mask = np.pad(blobs(2, (30, 30)), 25)
    theirs = cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3).reshape(40, 2, 40, 2)
    ours, outside = signed_distances(torch.tensor(mask[None]))[0].numpy(), theirs.min((1, 3)) > 0
    assert ours[outside] == pytest.approx(theirs.mean((1, 3))[outside] - 0.5, abs=0.03)
    assert (ours[theirs.max((1, 3)) == 0] < 0).all()


def test_a_mesh_covers_the_pixels_that_the_rasteriser_draws():
    model = load_model()
    bodies = 70 * model.posed([[0] * 10, [2] * 10])[0].astype(float) + 50  # the head and the feet run off
    ours = mesh_masks(torch.tensor(bodies[..., :2]), torch.tensor(model.faces), 100)
    for body, mask in zip(bodies, ours.numpy(), strict=True):
        assert mask.sum() > 1000
        assert (mask == rasterise(body, model.faces, (100, 100)).mask).all()
