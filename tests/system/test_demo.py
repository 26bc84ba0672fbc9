"""The pipeline sees only what the demo site serves. These hold what it made against the generator's truth."""

from dataclasses import replace
from pathlib import PurePath

import numpy as np
import pytest
import torch

from assets.recommender.inputs import Inputs
from assets.settings import Settings
from benchmarks.style_precision import shuffled_evaluation
from models.images.resnet import feature_maps, framed, pooled_features
from models.recommender.explain import heat_maps
from models.recommender.methods import Methods
from orchestration.demo.people import BUILDS
from orchestration.demo.server import PUBLIC
from orchestration.demo.shop import FAVOURITES, suitability
from orchestration.execute import execute
from orchestration.web.pages.pictures import garment_photos
from orchestration.web.shopper.advice import Shopper, advise
from orchestration.web.shopper.heat import photo_weights
from tests.homes import asked, copy_home, dressform
from warehouse.sql import query
from warehouse.tables.recommender import GARMENT_FEATURES


def test_the_command_ends_with_recommendations_for_two_bodies_and_the_paths(demo_home, tmp_path):
    home = copy_home(demo_home, tmp_path)
    run = dressform(home, "demo")
    assert run.returncode == 0, run.stderr
    intro, first, second, paths = run.stdout.split("\n\n")
    assert all("synthetic" in part for part in (intro, first, second))
    assert first.splitlines()[3] != second.splitlines()[3]
    assert all(str(path) in paths and path.exists() for path in (home.warehouse, home.tables, home.report))


def test_the_catalogue_and_the_people_are_exactly_the_site_s(demo_home, demo_site):
    worn = {
        (style.name, colour, model.name, style.size_for(model))
        for style in demo_site.styles
        for colour in style.colours
        for model in style.wearers
    }
    found = """SELECT garments.name, colour, bodies.name, size
        FROM wears JOIN garments USING (garment_id) JOIN bodies USING (body_id)"""
    assert set(asked(demo_home, found)) == worn
    people = [*demo_site.models, *(star.person for star in demo_site.adults)]
    found = (
        "SELECT name, height_cm, bust_cm, waist_cm, hips_cm FROM bodies WHERE NOT is_customer ORDER BY name"
    )
    assert asked(demo_home, found) == sorted((person.name, *person.measurements) for person in people)


def test_every_order_finds_its_garment_and_size_in_the_crawled_shop_by_its_sku(demo_home, demo_site):
    found = "SELECT name, colour, size, date FROM purchases JOIN garments USING (garment_id)"
    orders = [(order.style.name, order.colour, order.size, order.day) for order in demo_site.orders]
    assert sorted(asked(demo_home, found)) == sorted(orders)


def test_copies_are_grouped_and_colourways_and_look_alikes_are_not(demo_home, demo_site):
    copies = {(s.copied_picture(), s.picture(s.colours[0], "front")) for s in demo_site.styles if s.copy}
    copies |= {(o.copied_path, o.path) for star in demo_site.adults for o in star.outfits if o.copy}
    true = {frozenset(PurePath(path).name for path in pair) for pair in copies}
    groups = "SELECT list(parse_filename(origin)) FROM images GROUP BY duplicate_group HAVING count(*) > 1"
    found = {frozenset(names) for (names,) in asked(demo_home, groups)}
    assert found <= true
    assert len(found) >= 0.95 * len(true)


def test_the_recommendations_and_explanations_recover_the_hidden_rule(demo_home, demo_site):
    cuts = {style.name: style.cut for style in demo_site.styles}
    for category, favourites in FAVOURITES.items():
        for build, body in BUILDS.items():
            best = asked(demo_home, "SELECT name FROM recommend(?, ?, ?, ?, ?, top := 5)", *body, category)
            assert np.mean([suitability(build, cuts[name]) for (name,) in best]) >= 3.5
            why = asked(
                demo_home, "SELECT attribute FROM explain_body(?, ?, ?, ?, ?) WHERE suitable", *body, category
            )
            assert len({attribute for (attribute,) in why} & set(favourites[build])) >= 3


def test_swapping_a_garment_s_model_note_or_worn_photo_leaves_its_features_unchanged(
    demo_home, demo_site, tmp_path
):
    home = copy_home(demo_home, tmp_path)
    style = next(style for style in demo_site.styles if style.photographed)
    other = next(
        each for each in demo_site.styles if each.photographed and each.photographed[0] not in style.wearers
    )
    before, after = style.photographed[0], other.photographed[0]
    public = home.root / "site" / PUBLIC
    (public / style.worn_picture(before)[1:]).write_bytes(
        (public / other.worn_picture(after)[1:]).read_bytes()
    )
    page = public / style.path[1:] / "index.html"
    note = f"{style.description} {after.name} is {after.height} cm tall and wears size 12."
    page.write_text(page.read_text().replace(style.description, note))

    assert execute(home, "*garment_features").errors == []
    changed = [
        home.results.holding(name).outputs[name] != demo_home.results.holding(name).outputs[name]
        for name in ("wears", "images")
    ]
    assert changed == [True, True]
    assert home.results.read(GARMENT_FEATURES).equals(demo_home.results.read(GARMENT_FEATURES))


def test_hiding_a_heat_map_s_hottest_region_lowers_the_model_s_score_more_than_hiding_a_random_one(demo_home):
    category, random = Inputs.stored(demo_home.results).category("dress"), np.random.default_rng(0)
    catalogue, ids = category.catalogue, category.garments["garment_id"].to_pylist()
    bodies, rows, features = [], [], []
    with demo_home.connect() as connection:
        for body in BUILDS.values():
            advice = advise(
                connection,
                Shopper(*body),
                "dress",
                10,
            )
            weights = photo_weights(connection, demo_home, advice)
            for garment, sha256 in garment_photos(
                connection, [row["garment_id"] for row in advice.garments]
            ).items():
                picture = framed(demo_home.photos.read(sha256))
                heat = heat_maps(feature_maps([picture], None, "cpu"), weights, len(picture))[0]
                on_garment = np.argwhere((picture != picture[0, 0]).any(2))
                centres = [np.unravel_index(heat.argmax(), heat.shape), *random.choice(on_garment, 3)]
                features.append(
                    pooled_features([hidden(picture, *centre) for centre in centres], None, "cpu")
                )
                bodies += [body] * len(centres)
                rows += [ids.index(garment)] * len(centres)

    # Each altered picture is scored as a new style that differs from its garment in nothing else.
    garments, every = catalogue.garments, np.r_[np.arange(len(ids)), rows]
    extended = replace(
        garments,
        **{
            name: [getattr(garments, name)[at] for at in every]
            for name in ("text", "name", "colour", "listed")
        },
        style=np.r_[garments.style, garments.style.max() + 1 + np.arange(len(rows))],
        listing=None,
        source=garments.source[every],
        cut=garments.cut[every],
        photos=np.concatenate([garments.photos, *features]),
    )
    wears = catalogue.wears.copy()
    wears.resize(len(catalogue.bodies), len(every))
    catalogue = replace(catalogue, garments=extended, wears=wears)
    (model,) = Methods.of(catalogue, Settings().training, torch.device("cpu")).dressform([catalogue.whole])
    scores = np.vecdot(
        model.network(np.pad(bodies, [(0, 0), (0, 10)]).astype(float)), model.garments[len(ids) :]
    ).reshape(-1, 4)
    further = scores[:, 1:].mean(1) - scores[:, 0]
    assert further.mean() > 2 * further.std() / np.sqrt(len(further))


def hidden(picture, row, column, reach=28):
    covered = picture.copy()
    covered[max(0, row - reach) : row + reach, max(0, column - reach) : column + reach] = picture[0, 0]
    return covered


def test_the_style_map_recovers_its_rule_on_unseen_celebrities_and_not_with_shapes_shuffled(demo_home):
    lead = """SELECT avg(value) FILTER (method = 'style_map') - avg(value) FILTER (method = 'chance')
        FROM evaluation WHERE (category, split, metric) = ('all', 'celebrity', 'map') GROUP BY scenario"""
    assert min(asked(demo_home, lead))[0] > 0.25
    shuffled = [
        query(lead, evaluation=shuffled_evaluation(demo_home, seed))[0].to_pylist() for seed in range(2)
    ]
    assert np.mean(shuffled, 0) == pytest.approx([0, 0], abs=0.08)
