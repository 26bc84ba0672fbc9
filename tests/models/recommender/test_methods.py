from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from scipy import sparse

from models.recommender.evaluation.scenarios import HeldOut
from models.recommender.evaluation.splits import random_split
from models.recommender.methods import Methods
from models.recommender.selection import select_method
from models.recommender.settings import TrainingSettings
from models.recommender.vibe.embedding import MarginLoss


def aucs(methods, runs):
    catalogue = methods.catalogue
    splits = [random_split(catalogue, "style", 0, run) for run in range(runs)]
    trials = [HeldOut.of(catalogue, split) for split in splits]
    return {name: np.mean(list(map(HeldOut.auc, trials, models))) for name, models in methods.all(splits)}


def shuffled(methods):
    """Each style keeps its wearers' number, but gets another's."""
    styles = np.random.default_rng(1).permutation(90)
    wears = methods.catalogue.wears[:, (2 * styles[:, None] + [0, 1]).ravel()]
    return replace(methods, catalogue=replace(methods.catalogue, wears=wears))


def test_the_pair_matrix_gives_the_loss_and_gradient_of_every_triplet():
    random, settings = torch.Generator().manual_seed(0), TrainingSettings()
    signs = torch.randint(-1, 2, (1, 4, 9), generator=random).float()
    bodies, garments = (torch.randn(1, 4, n, generator=random) for n in (4, 9))
    bodies, garments = ((x / x.norm(dim=1, keepdim=True)).requires_grad_() for x in (bodies, garments))
    distances = (2 - 2 * bodies[0].T @ garments[0]).sqrt()
    by_anchor = [
        [
            (distances[a, p] - settings.positive_margin).relu()
            + (settings.negative_margin - distances[a, n]).relu()
            for p, n in product(range(9), repeat=2)
            if signs[0, a, p] > 0 > signs[0, a, n]
        ]
        for a in range(4)
    ]
    expected = torch.stack([torch.stack(costs).mean() for costs in by_anchor if costs]).mean()
    (found,) = MarginLoss(signs, settings.positive_margin, settings.negative_margin)(bodies, garments)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, (bodies, garments)) for loss in (found, expected)))


def test_methods_that_see_both_body_and_garment_find_the_rule_and_the_controls_do_not(methods):
    found = aucs(methods, runs=3)
    assert min(found[name] for name in ("dressform", "vibe", "aware_cf")) > 0.9
    assert max(found[name] for name in ("body_only", "garment_only", "agnostic_cf")) < 0.6


def test_with_shuffled_labels_every_method_falls_to_chance(methods):
    assert aucs(shuffled(methods), runs=8) == pytest.approx(
        dict.fromkeys(aucs(methods, runs=1), 0.5), abs=0.08
    )


def test_a_model_passes_its_check_only_if_it_beats_the_controls(methods):
    assert select_method(methods).passed
    assert not select_method(shuffled(methods)).passed


def scores_of_every_method(catalogue, wears, split):
    """Features are made from these wears too, with fewer landmarks than styles so that some are chosen."""
    settings = TrainingSettings(epochs=10, landmarks=32)
    methods = Methods.of(replace(catalogue, wears=sparse.csr_array(wears)), settings, torch.device("cpu"))
    return {name: model.bodies @ model.garments.T for name, (model,) in methods.all([split])}


def test_every_method_is_changed_by_training_wears_and_none_by_held_out_wears(catalogue):
    split = random_split(catalogue, "style", 0, 0)
    wears, seen = catalogue.wears.toarray(), split.bodies[:, None] & split.garments
    by_another_type = np.roll(wears, 1, axis=0)
    original, held_out_changed, training_changed = (
        scores_of_every_method(catalogue, np.where(changed, np.maximum(wears, by_another_type), wears), split)
        for changed in (False, ~seen, seen & (np.arange(180) < 90))
    )
    for name, scores in original.items():
        assert held_out_changed[name] == pytest.approx(scores), name
        assert training_changed[name] != pytest.approx(scores), name


def test_a_split_by_style_keeps_colourways_together_and_holds_out_two_of_each_type(catalogue):
    split = random_split(catalogue, "style", 0, 0)
    assert np.array_equal(split.garments[::2], split.garments[1::2])
    assert split.garments.mean() == 0.8
    assert np.bincount(catalogue.types[~split.bodies]).tolist() == [2, 2, 2]


def test_judgements_teach_what_wears_do_not(methods):
    linen = np.array(["linen" in text for text in methods.catalogue.garments.text])
    random = np.random.default_rng(0)
    better, worse = (random.choice(np.flatnonzero(side[:120]), 150) for side in (linen, ~linen))
    judged = replace(methods.catalogue, pairs=np.c_[random.integers(30, size=150), better, worse])
    (model,) = type(methods).of(judged, methods.settings, methods.device).dressform([judged.whole])
    scores = (model.bodies @ model.garments.T).mean(0)[120:]
    assert scores[linen[120:]].mean() > scores[~linen[120:]].mean() + 0.05
