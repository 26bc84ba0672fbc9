from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal

from models.style.densities import Densities
from models.style.evaluation import METHODS, SPLITS, choose_features, evaluate, held_out_scores, split_folds
from models.style.outfits import Outfits
from models.style.settings import StyleSettings
from models.style.style_map import StyleMap, fit_style_map

SETTINGS = StyleSettings(folds=4)


def wardrobe(rule, taste, people=24, photos=10):
    """Three types. `rule` is how much a garment shows its wearer's type, and `taste` how much herself."""
    random = np.random.default_rng(0)
    who = np.repeat(np.arange(people), photos)
    types = who % 3
    signal = rule * random.normal(size=(3, 16))[types] + taste * random.normal(size=(people, 16))[who]
    noise = random.normal(size=(2, len(who), 16))
    bodies = (random.normal(size=(3, 15))[np.arange(people) % 3] + random.normal(0, 0.1, (people, 15)))[who]
    bodies[:, 13:] = np.nan
    features = {"handcrafted": noise[0], "learned": signal + noise[1]}
    return Outfits(np.full(len(who), "dress"), who, np.arange(len(who)), types + 1, bodies, features)


def mean_precisions(outfits, split):
    return {
        result.method: result.by_type.mean(axis=1) for result in evaluate(outfits, split, "learned", SETTINGS)
    }


def test_posteriors_are_those_of_the_gaussians():
    outfits = wardrobe(0.3, 0)
    points = outfits.features["learned"]
    fitted = Densities.fit(points, outfits.shape_types)
    gaussians = (
        multivariate_normal(mean, np.linalg.inv(whitener.T @ whitener))
        for mean, whitener in zip(fitted.means, fitted.whiteners, strict=True)
    )
    expected = softmax(fitted.sharpness * np.column_stack([g.logpdf(points) for g in gaussians]), axis=1)

    np.testing.assert_allclose(expit(fitted.log_odds(points)), expected, atol=1e-9)


@pytest.mark.parametrize("features", [np.random.default_rng(0).normal(size=(4, 768)), np.ones((4, 768))])
def test_a_handful_of_photos_in_many_dimensions_gives_proper_posteriors(features):
    fitted, _ = fit_style_map(features, np.array([1, 1, 2, 2]), SETTINGS)

    assert fitted.posteriors(np.vstack([features, 1e3 * features])).sum(axis=1) == pytest.approx(1)


def test_a_stored_map_gives_the_same_answers():
    outfits = wardrobe(1, 0)
    features = outfits.features["learned"]
    fitted, _ = fit_style_map(features, outfits.shape_types, SETTINGS)

    np.testing.assert_array_equal(
        StyleMap.from_bytes(fitted.to_bytes()).log_odds(features), fitted.log_odds(features)
    )


def test_every_method_finds_a_planted_rule_on_unseen_people():
    found = mean_precisions(wardrobe(1, 0.2), "celebrity")

    assert min(found[method].min() for method in METHODS) > 0.9
    assert found["chance"] == pytest.approx([0.35, 0.61], abs=0.01)


def test_personal_taste_passes_for_a_rule_on_the_papers_split_alone():
    outfits = wardrobe(0, 2, people=60, photos=5)

    paper, celebrity = (mean_precisions(outfits, split) for split in SPLITS)

    assert paper["style_map"][0] > paper["chance"][0] + 0.2
    assert celebrity["style_map"][0] < celebrity["chance"][0] + 0.07


def test_a_test_photos_label_and_wearer_reach_no_model_that_scores_it():
    outfits = wardrobe(0.5, 0.5)
    parts = split_folds(outfits, "paper", SETTINGS)
    held = parts == 0
    wrong = replace(
        outfits,
        shape_types=np.where(held, outfits.shape_types % 3 + 1, outfits.shape_types),
        bodies=outfits.bodies + 5 * held[:, None],
    )

    before, after = (held_out_scores(photos, parts, "learned", SETTINGS)[0] for photos in (outfits, wrong))

    for method in METHODS:
        np.testing.assert_array_equal(before[method][held], after[method][held])
        assert not np.allclose(before[method][parts == 1], after[method][parts == 1])


@pytest.mark.parametrize("split", SPLITS)
def test_copies_of_a_photo_share_a_part(split):
    outfits = wardrobe(0, 0)
    outfits = replace(outfits, duplicate_groups=outfits.duplicate_groups // 2)

    parts = split_folds(outfits, split, SETTINGS)

    assert set(parts) == set(range(5))
    assert (parts[::2] == parts[1::2]).all()


def test_the_papers_split_is_80_10_10_within_each_person_and_the_other_keeps_her_whole():
    outfits = wardrobe(0, 0)

    paper, celebrity = (split_folds(outfits, split, StyleSettings()).reshape(24, 10) for split in SPLITS)

    assert (np.sort(paper) == np.arange(10)).all()
    assert (celebrity == celebrity[:, :1]).all()


def test_the_features_that_validate_better_are_chosen_unless_a_setting_names_some():
    outfits = wardrobe(1, 0)
    swapped = replace(
        outfits, features=dict(zip(outfits.features, reversed(outfits.features.values()), strict=True))
    )

    assert choose_features(outfits, "celebrity", SETTINGS)[0] == "learned"
    assert choose_features(swapped, "celebrity", SETTINGS)[0] == "handcrafted"
    assert choose_features(swapped, "celebrity", StyleSettings(features="learned"))[0] == "learned"
