import numpy as np
import pytest

from orchestration.web.report.biplot import biplots


def rows(kind, vectors):
    return [{"category": "dress", "method": "vibe", "kind": kind, "embedding": list(v)} for v in vectors]


def test_a_garment_lies_towards_the_body_that_it_suits():
    (plot,) = biplots(rows("bodies", np.eye(3)) + rows("garments", np.eye(3)[[2, 0, 1, 1]] + 5))
    bodies, garments = (np.array([(p["x"], p["y"]) for p in plot[kind]]) for kind in ("bodies", "garments"))
    assert (garments @ bodies.T).argmax(1).tolist() == [2, 0, 1, 1]
    assert plot["explained"] == pytest.approx(1)
    assert np.abs(garments).max() == 1


@pytest.mark.parametrize("bodies", [np.ones((4, 3)), np.eye(3)[:2], []])
def test_collapsed_or_too_few_vectors_give_no_plot(bodies):
    assert biplots(rows("bodies", bodies) + rows("garments", np.eye(3))) == []
