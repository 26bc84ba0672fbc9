from statistics import mean

import pytest

from orchestration.demo import DEFAULT, SMALL, TENFOLD, plan_site
from orchestration.demo.customers import orders_csv, runs_cm
from orchestration.demo.people import BUILDS, SKIN_TONES
from orchestration.demo.shop import FAVOURITES, suitability

SITE = plan_site()


def test_a_seed_decides_the_site():
    assert plan_site(0) == SITE
    assert plan_site(1).styles != SITE.styles


def test_the_default_site_is_a_real_shops_size():
    assert len(SITE.models) >= 40
    assert sum(len(style.colours) for style in SITE.styles) >= 200
    assert 100 <= sum(1 + bool(o.copy) for star in SITE.celebrities for o in star.outfits) <= 200


def test_models_differ_widely_and_every_build_has_every_skin_tone():
    for lengths in zip(*(model.measurements for model in SITE.models), strict=True):
        assert max(lengths) - min(lengths) >= 25
    assert len({(model.build, model.skin) for model in SITE.models}) == len(BUILDS) * len(SKIN_TONES)


@pytest.mark.parametrize("size", [SMALL, DEFAULT, TENFOLD])
@pytest.mark.parametrize("seed", range(4))
def test_names_are_distinct_and_every_model_is_photographed(seed, size):
    site = plan_site(seed, size)
    names = [person.name for person in site.models + [star.person for star in site.celebrities]]
    assert len(set(names)) == len(names)
    assert len({style.path for style in site.styles}) == 2 * size.styles
    photographed = [model for style in site.styles for model in style.photographed]
    assert {photographed.count(model) for model in site.models} == {size.worn_photos}


def test_casting_follows_the_hidden_rule_with_noise():
    cast = [(model.build, style.cut) for style in SITE.styles for model in style.wearers]
    anyone = mean(suitability(build, style.cut) for style in SITE.styles for build in BUILDS)
    miscast = [suitability(build, cut) < max(suitability(b, cut) for b in BUILDS) for build, cut in cast]
    assert mean(suitability(*pair) for pair in cast) > 2 * anyone
    assert 0.02 < mean(miscast) < 0.3


def test_descriptions_name_every_feature_and_never_a_build():
    for style in SITE.styles:
        assert all(feature in style.description.lower() for feature in style.cut.features)
        assert not any(build in style.description.lower() for build in FAVOURITES["dress"])


def test_a_look_alike_differs_only_in_its_sleeves():
    cuts = {style.name: set(style.cut.features) for style in SITE.styles}
    alikes = [style for style in SITE.styles if style.resembles]
    assert len(alikes) >= 10
    assert all(cuts[style.name] - cuts[style.resembles] == {style.cut.sleeves} for style in alikes)


def test_outfits_follow_their_hidden_rule_with_noise():
    loyal = [outfit.look == star.person.build for star in SITE.celebrities for outfit in star.outfits]
    assert 0.75 < mean(loyal) < 0.95


def test_one_celebrity_is_under_18_and_is_never_pictured():
    (minor,) = (star for star in SITE.celebrities if star not in SITE.adults)
    assert minor.age < 18
    assert minor.outfits == ()


def test_customers_buy_what_their_build_favours_and_say_how_a_style_runs():
    favoured = [suitability(order.customer.build, order.style.cut) for order in SITE.orders]
    assert sum(favoured) / len(favoured) > 3
    runs = runs_cm(SITE.styles)
    for cm, verdict in ((-5, "Runs small"), (0, "True to size"), (5, "Runs large")):
        said = [order.fit for order in SITE.orders if order.fit and runs[order.style.name] == cm]
        assert said.count(verdict) > 0.6 * len(said) > 20


def test_the_orders_are_read_with_no_mapping_and_no_reject(runner):
    snapshot = runner.read(purchases=orders_csv(SITE.orders))
    assert not snapshot.rejects
    assert [(each.sku, each.returned) for each in snapshot.purchases] == [
        (order.style.sku(order.colour, order.size), bool(order.return_reason)) for order in SITE.orders
    ]
    assert all(person.key.startswith("synthetic-") for person in snapshot.people)
