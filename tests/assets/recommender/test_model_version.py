from orchestration.execute import execute
from tests.homes import asked, copy_home

VERSIONS = """SELECT DISTINCT served_models.model_version, evaluation.model_version
    FROM served_models JOIN evaluation USING (category) WHERE is_current AND scenario = 'unseen_both'"""


def test_evaluation_names_the_served_version_even_after_a_worn_size_is_corrected(shop, tmp_path):
    home = copy_home(shop, tmp_path)
    ((served, evaluated),) = asked(home, VERSIONS)
    assert served == evaluated
    wears = home.root / "wears.csv"
    wears.write_text(wears.read_text().replace("boat0,g0,8", "boat0,g0,10"))
    assert execute(home).errors == []
    assert asked(home, "SELECT count(*) FROM wears WHERE size = '10'") == [(1,)]
    assert asked(home, VERSIONS) == [(served, served)]
