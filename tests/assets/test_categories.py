import duckdb
import pytest

from orchestration.execute import execute
from tests.homes import asked
from warehouse.categories import CATEGORIES


def test_a_jumpsuit_is_published_under_its_own_category(little_home):
    with (little_home.root / "garments.csv").open("a") as garments:
        garments.write("boiler,Jumpsuits,Denim jumpsuit,90\nromper,Playsuit,Linen playsuit,60\n")
    assert execute(little_home).errors == []
    found = asked(little_home, "SELECT source_key FROM garments WHERE category = 'jumpsuit' ORDER BY ALL")
    assert found == [("boiler",), ("romper",)]


def test_the_macros_know_the_categories_that_python_declares(little_original):
    with pytest.raises(duckdb.Error, match=f"Unknown category 'hat'. Choose from {', '.join(CATEGORIES)}."):
        asked(little_original, "FROM recommend(168, 96, 80, 104, 'hat')")
