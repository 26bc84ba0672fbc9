import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.metrics import ndcg_score, roc_auc_score

from models.recommender import ranking
from models.recommender.attributes import phrases_in
from models.recommender.body_types import centres, cluster_bodies, name_types
from models.recommender.catalogue import propagate
from models.recommender.evaluation.metrics import auc_by_body, ndcg_by_body, pooled_auc
from models.recommender.network import Vectors
from models.recommender.settings import BodyTypeSettings
from models.recommender.vibe.health import has_converged
from models.ridge import Ridge


def test_the_measures_equal_scikit_learn_s_over_what_is_known():
    random = np.random.default_rng(0)
    scores, suits, known = random.random((5, 60)), random.random((5, 60)) < 0.4, random.random((5, 60)) < 0.8
    tied = scores.round(1)
    assert pooled_auc(tied, suits, known) == pytest.approx(roc_auc_score(suits[known], tied[known]))
    for at, own in enumerate(known):
        assert auc_by_body(tied, suits, known)[at] == pytest.approx(
            roc_auc_score(suits[at, own], tied[at, own])
        )
        expected = ndcg_score([suits[at, own]], [scores[at, own]], k=10)
        assert ndcg_by_body(scores, suits, known)[at] == pytest.approx(expected)


def test_a_left_out_prediction_equals_a_fit_without_that_row():
    random = np.random.default_rng(0)
    features, targets = random.normal(size=(20, 6)), random.normal(size=(20, 2))
    refitted = features[0] @ Ridge(features[1:]).weights(targets[1:], 0.5)
    assert Ridge(features).left_out(targets, 0.5, np.array([0]))[0] == pytest.approx(refitted)


def test_a_label_spreads_within_a_type_and_says_nothing_of_a_shop_that_the_type_never_modelled_for():
    wears = sparse.csr_array(np.array([[1, 0, 0, 0], [0, 0, 0, 0], [0, 1, 1, 0]]))
    labels = propagate(wears, types=np.array([0, 0, 1]), sources=np.array([0, 0, 1, 1]))
    assert labels.suits.astype(int).tolist() == [[1, 0, 0, 0], [0, 1, 1, 0]]
    assert labels.known.astype(int).tolist() == [[1, 1, 0, 0], [1, 1, 1, 0]]


def test_types_follow_builds_and_are_named_apart_and_are_fewer_with_few_bodies(catalogue):
    types = cluster_bodies(catalogue.bodies, BodyTypeSettings(types=3))
    assert len(set(zip(types, catalogue.types, strict=True))) == 3
    names = name_types(centres(catalogue.bodies, catalogue.types))
    assert [name.split(",")[0] for name in names] == ["slender", "curvy", "full"]
    assert cluster_bodies(catalogue.bodies[:7], BodyTypeSettings()).max() == 1


@pytest.mark.parametrize(
    ("text", "attributes"),
    [
        (
            "V-neckline\nThree quarter length sleeves\nA line shape\nMade in India",
            {"v neck", "3/4 sleeves", "a line"},
        ),
        ("Full length zip. Ruffled hem. Long bell sleeves", {"ruffle hem", "long sleeves", "bell sleeves"}),
        ("Shoulder to front hem approx. 65cm\nKnee length 98 cm\nKnit splits. Knee cut", {"knit"}),
        ("No pockets. Soft fabric with no stretch. Pair it with a pencil skirt.", set()),
        ("Glom Tunic\n93% Silk, 7% Cashmere. Turtleneck.", {"tunic length", "silk", "roll neck"}),
    ],
)
def test_attributes_are_what_a_shopper_would_say_of_the_garment(text, attributes):
    assert set(phrases_in(text)) == attributes


def test_ranking_in_blocks_equals_ranking_each_body_alone(monkeypatch):
    monkeypatch.setattr(ranking, "BLOCK_SCORES", 300)
    random = np.random.default_rng(0)
    model = Vectors(random.normal(size=(50, 4)), random.normal(size=(40, 4)))
    styles, tiers = random.integers(15, size=40), random.integers(3, size=(50, 40))
    order, device = random.permutation(50), torch.device("cpu")
    blocks = list(ranking.best_garments(model, order, styles, tiers.__getitem__, 8, device))
    assert len(blocks) > 1
    for bodies, best, _ in blocks:
        for body, found in zip(bodies, best, strict=True):
            order = np.lexsort((-model.garments @ model.bodies[body], tiers[body]))
            assert (
                found.tolist() == order[np.sort(np.unique(styles[order], return_index=True)[1])][:8].tolist()
            )


def test_a_loss_has_converged_only_once_it_has_fallen_and_settled():
    epochs = np.arange(100.0)[:, None]
    curves = (np.exp(-epochs / 10), 1 - epochs / 110, 1 + 0 * epochs)
    assert list(map(has_converged, curves)) == [True, False, False]
