import json
import re
import subprocess
import sys

import pytest
from parsel import Selector

from benchmarks.report import generated
from orchestration.web.pages.pictures import CACHE_FILE
from orchestration.web.report import write_report
from warehouse.home import Home
from warehouse.tables.shared import EVALUATION

SECTIONS = [
    "actions",
    "fit",
    "types",
    "coverage",
    "embedding",
    "evaluation",
    "recommendations",
    "styles",
    "health",
]
HOSTILE = 'javascript:"><script>alert(1)</script>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Write a connection's report. All share one home, and so their mannequins."""
    home = Home(tmp_path_factory.mktemp("report"))
    home.report.parent.mkdir()

    def write(connection):
        write_report(connection, home.report.parent, home)
        return Selector(home.report.read_text(encoding="utf-8"))

    write.home = home
    return write


def text(selection):
    return " ".join(" ".join(selection.xpath("string()").getall()).split())


def test_empty_tables_give_every_section_and_say_what_it_needs(report):
    with generated(0) as connection:
        page = report(connection)
    assert page.css("section::attr(id)").getall() == SECTIONS
    assert all(section.css(".empty") for section in page.css("section"))
    assert not page.css(".synthetic")


def test_crawled_text_stays_text_and_nobody_is_named(report):
    with generated(60, HOSTILE, synthetic=False) as connection:
        page = report(connection)
    assert HOSTILE in text(page.css("#recommendations"))
    assert HOSTILE in text(page.css("#health"))
    assert not page.css("script")
    assert all(link.startswith("#") for link in page.css("a::attr(href)").getall())
    assert "Private Name" not in page.get()


def test_a_web_address_becomes_a_link(report):
    with generated(60, "https://shop.example/a?b&c", synthetic=False) as connection:
        links = report(connection).css("#recommendations a::attr(href)").getall()
    assert set(links) == {"https://shop.example/a?b&c"}


def test_synthetic_data_is_labelled_in_whole_or_in_part(report):
    with generated(60) as connection:
        assert text(report(connection).css(".synthetic b")) == "Synthetic data."
        connection.execute("INSERT INTO sources VALUES ('real', 'files', 'serve', false, true)")
        assert text(report(connection).css(".synthetic b")) == "Partly synthetic data."
        connection.execute("UPDATE sources SET synthetic = false")
        assert not report(connection).css(".synthetic")


def test_a_refused_crawl_is_announced_with_the_age_of_the_data(report):
    with generated(60, "Lost 60% of its products.") as connection:
        page = report(connection)
    assert "The last read of shop was refused" in text(page.css("main > .warning"))
    assert "Lost 60% of its products. The published data is from 2026-02-18" in text(page.css("#health"))


def test_coverage_counts_the_population_near_a_model(report):
    with generated(60) as connection:
        connection.execute("""
            UPDATE bodies SET fitted_height_cm = 175, fitted_bust_cm = 90,
                fitted_waist_cm = 70, fitted_hips_cm = 95;
            UPDATE population SET height_cm = if(population_id % 4, 160, 175), bust_cm = 90,
                waist_cm = 74, hips_cm = 95
        """)
        coverage = text(report(connection).css("#coverage"))
    assert "25% of the population are within 5 cm of one of the 60 models" in coverage
    assert "75% of the population are below all the models, and 0% above" in coverage


def test_only_current_figures_are_shown_and_the_papers_stand_beside_its_own_protocol(report):
    judged = {
        "category": "dress",
        "method": "vibe",
        "scenario": "judged",
        "metric": "accuracy",
        "is_current": True,
    }
    rows = [
        judged | {"split": "catalogue_only", "value": 0.53},
        judged | {"split": "catalogue_only", "value": 0.99, "is_current": False},
        judged | {"split": "catalogue_only", "value": 0.98, "run": 0},
        judged | {"split": "other_subjects", "value": 0.67},
    ]
    with generated(60) as connection:
        connection.from_arrow(EVALUATION.from_rows(rows)).insert_into(EVALUATION.name)
        lines = report(connection).css("#evaluation .intervals > div:not(.axis)")
    assert list(map(text, lines)) == ["ViBE 0.53 ◆ 0.58", "ViBE 0.67"]


def test_only_garments_that_a_woman_can_buy_count_as_on_offer(report):
    with generated(60) as connection:
        connection.execute("""
            INSERT INTO sources VALUES ('paper', 'vibe-release', 'train', false, true);
            UPDATE garments SET in_stock = false WHERE rowid < 10;
            UPDATE garments SET source = 'paper' WHERE rowid BETWEEN 10 AND 14;
            UPDATE garments SET audience = 'men' WHERE rowid BETWEEN 15 AND 17
        """)
        assert text(report(connection).css(".totals div")[0]) == "garments on offer42"


def test_a_sold_out_size_is_not_shown_as_a_recommendation(report):
    with generated(60) as connection:
        connection.execute("UPDATE recommendations SET size = '12', available = rank > 1")
        first, second = report(connection).css("#recommendations li")[:2]
    assert text(first).endswith("Size 12 is sold out")
    assert text(second).endswith("size 12")


def test_a_study_is_shown_whole_and_no_two_rows_have_the_same_labels(report):
    study = {"category": "dress", "scenario": "study", "metric": "accuracy", "is_current": True, "value": 0.6}
    rows = [
        study | {"method": f"method_{number}", "split": split, "subset": "garment_pair"}
        for number in range(25)
        for split in ("catalogue_only", "other_subjects")
    ]
    with generated(60) as connection:
        connection.from_arrow(EVALUATION.from_rows(rows)).insert_into(EVALUATION.name)
        section = report(connection).css("#evaluation")
    assert len({text(row.css("td")[:4]) for row in section.css("tr")[1:]}) == 50
    assert "No judgements have been scored" not in text(section)
    assert "Accuracy. The share of cases" in text(section)


def test_the_report_opens_with_what_a_merchandiser_should_act_on(report):
    with generated(60) as connection:
        connection.execute("""
            INSERT INTO size_demand BY NAME SELECT 'dress' AS category, '18' AS size,
                0.2 AS customer_share, 0.05 AS stock_share, 0.15 AS shortfall;
            INSERT INTO garment_fit BY NAME
            SELECT garment_id, category, 'Tight ' || rowid AS name, 90 AS purchases, -4 AS runs_cm,
                -6 AS low_cm, if(rowid = 0, -2, 1) AS high_cm, -0.8 AS runs_sizes
            FROM garments WHERE rowid < 3;
            INSERT INTO size_coverage BY NAME
            SELECT 'dress' AS category, population_id, 30 AS garments,
                if(population_id % 4, 30, 2) AS in_her_size, 30 - in_her_size AS unavailable
            FROM population
        """)
        actions = [text(item) for item in report(connection).css("section")[0].css("li")]
    assert actions[0].startswith("Dresses: 25% of women at large find under a quarter of the range")
    assert actions[1].startswith("Dresses: buy more of size 18. 20% of your customers need it")
    assert actions[2] == "1 style runs small. Say so on the product page, starting with Tight 0."
    assert actions[3].startswith("60 of 60 garments on offer have no size advice.")


def test_a_home_that_learned_from_purchases_alone_shows_its_embedding_and_its_sizes(report):
    size = {"category": "dress", "scenario": "size_new_customer", "split": "customer", "is_current": True}
    figures = {"accuracy": 0.5, "confidence": 0.48, "within_one_size": 0.9, "cases": 1200}
    rows = [size | {"metric": metric, "value": value} for metric, value in figures.items()]
    with generated(60) as connection:
        connection.from_arrow(EVALUATION.from_rows(rows)).insert_into(EVALUATION.name)
        connection.execute("""
            INSERT INTO purchases BY NAME SELECT body_id, garment_id FROM wears;
            DELETE FROM wears; DELETE FROM labels; DELETE FROM recommendations
        """)
        page = report(connection)
    assert page.css("#embedding svg")
    assert "recommend_for" in text(page.css("#recommendations"))
    cells = page.css("#evaluation td::text").getall()
    assert cells == ["Dresses", "New customers", "50%", "48%", "90%", "1,200"]


def test_a_lost_photo_does_not_stop_the_report(report):
    with generated(60) as connection:
        connection.execute("""
            INSERT INTO images BY NAME SELECT 'i' AS image_id, repeat('a', 64) AS duplicate_group;
            INSERT INTO image_links BY NAME SELECT 'i' AS image_id, garment_id FROM garments
        """)
        garments = report(connection).css("#recommendations li")
    assert len(garments) == 40
    assert not garments.css("img")


def test_the_page_stops_growing_with_the_catalogue(report):
    sizes = []
    for rows in (2_000, 100_000):
        with generated(rows, "long " * 100) as connection:
            sizes.append(len(report(connection).get()))
    assert sizes[1] < 1.05 * sizes[0] < 500_000


def test_a_later_publish_draws_nothing_again_and_drops_what_it_no_longer_shows(report):
    with generated(60) as connection:
        report(connection)
    kept = report.home.report.with_name(CACHE_FILE)
    assert len(json.loads(kept.read_bytes())) == 5
    again = f"""
import sys
from benchmarks.report import *
home = Home(Path({str(report.home.root)!r}))
with generated(60) as connection:
    write_report(connection, home.report.parent, home)
sys.exit("torch" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", again], check=True)
    with generated(0) as connection:
        report(connection)
    assert json.loads(kept.read_bytes()) == {}


def test_the_demos_report_is_full_labelled_and_self_contained(demo_home, demo_site):
    page = Selector(demo_home.report.read_text(encoding="utf-8"))
    assert text(page.css(".synthetic b")) == "Synthetic data."
    assert len(page.css("#types .mannequin")) == 10
    assert len(page.css("#embedding svg")) == 6
    assert len(page.css("#recommendations li img")) == 40
    assert len(page.css("#styles .outfit")) >= 25
    assert "Garment alone (control)" in text(page.css("#evaluation"))
    assert "cannot be reproduced" in text(page.css("#styles"))
    assert all(source.startswith("data:") for source in page.css("[src]::attr(src)").getall())
    assert not re.search(r"\b(None|nan|inf)\b", text(page.css("main")))
    assert not any(model.name in page.get() for model in demo_site.models)
