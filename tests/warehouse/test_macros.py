import re
from pathlib import Path

import pytest

from tests.homes import asked

COOKBOOK = Path(__file__).parents[2] / "docs" / "cookbook.md"
QUERIES = re.findall(r"```sql\n(.*?)```", COOKBOOK.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_every_query_in_the_cookbook_gives_rows(demo_home, query):
    assert asked(demo_home, query)


def test_sql_gives_each_body_the_shape_type_that_the_stage_did(demo_home):
    stated = "height_cm, bust_cm, waist_cm, hips_cm, weight_kg, bra_band, cup"
    bodies = asked(
        demo_home, f"SELECT shape_type, distance, {stated} FROM shape_types JOIN bodies USING (body_id)"
    )
    for shape_type, distance, *body in bodies[::9]:
        call = "SELECT shape_type, distance FROM shape_type_of(?, ?, ?, ?, weight := ?, band := ?, cup := ?)"
        assert asked(demo_home, call, *body) == [(shape_type, pytest.approx(distance, abs=1e-6))]


def test_coverage_counts_what_size_advice_gives_each_body(demo_home):
    sample = (
        "SELECT height_cm, bust_cm, waist_cm, hips_cm, category, in_her_size, unavailable FROM body_coverage"
    )
    for *body, in_her_size, unavailable in asked(demo_home, f"{sample} WHERE population_id % 250 = 7"):
        counts = """SELECT count(*) FILTER (available), count(*) FILTER (NOT available)
            FROM size_advice(?, ?, ?, ?, ?) JOIN garments USING (garment_id) WHERE in_stock"""
        assert asked(demo_home, counts, *body) == [(in_her_size, unavailable)]


def test_similar_bodies_share_a_build_and_similar_garments_a_cut(demo_home, demo_site):
    builds = {
        person.name: person.build
        for person in (*demo_site.models, *(star.person for star in demo_site.adults))
    }
    model = demo_site.models[2]
    named = """SELECT name FROM similar_bodies((SELECT body_id FROM bodies WHERE name = ?), top := 200)
        WHERE name IS NOT NULL ORDER BY distance_cm LIMIT 10"""  # customers have no name
    alike = asked(demo_home, named, model.name)
    assert [builds[name] for (name,) in alike if name != model.name] == [model.build] * 10

    style = next(style for style in demo_site.styles if style.resembles)
    garment = "(SELECT min(garment_id) FROM garments WHERE name = ?)"
    assert (style.resembles,) in asked(
        demo_home, f"SELECT name FROM similar_garments({garment}, top := 5)", style.name
    )


def test_each_type_s_own_attributes_and_the_versatile_garments_follow_the_wears(demo_home):
    fullest = "SELECT arg_max(body_type, waist_cm) FROM body_type_centres WHERE category = 'dress'"
    own = (
        f"SELECT attribute FROM type_attributes WHERE category = 'dress' AND body_type = ({fullest}) LIMIT 5"
    )
    assert {("empire waist",), ("v neck",)} <= set(asked(demo_home, own))
    assert asked(demo_home, "SELECT corr(types_worn_by, types_suited) > 0.2 FROM garment_versatility") == [
        (True,)
    ]
