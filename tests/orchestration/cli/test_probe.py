import gzip
import json

import pytest
from click.testing import CliRunner

from orchestration.cli import main
from tests.crawlers.spiders.sites import Site, product

MODEL = {"name": None, "height_cm": 175, "bust_cm": 84, "waist_cm": 61, "hips_cm": 89, "size": "8"}
PAGE = product(
    "Tea",
    sku="T1",
    brand="Toile",
    size=["8", "10"],
    description="Linen.\x1b[2J Model is 175cm, 84-61-89, size 8.",
)


def probe(*arguments):
    return CliRunner().invoke(main, ["probe", *map(str, arguments)])


def test_a_page_on_the_web_is_read_with_its_source_s_selectors(make_home):
    with Site() as site:
        site.routes["/tea"] = PAGE + "<i>$70</i>"
        home = make_home(f"[sources.s]\nkind = 'shop'\nurl = '{site.url}'\nselectors.price = 'i'")
        read = json.loads(probe(f"{site.url}/tea", "--json", "--home", home.root).output)
        site.shutdown()
    expected = {
        "name": "Tea dress",
        "brand": "Toile",
        "sku": "T1",
        "category": "dress",
        "price": 70,
        "currency": "AUD",
    }
    expected |= {"in_stock": True, "images": [f"{site.url}/i/Tea.jpg"], "sizes": ["8", "10"]}
    assert {key: read[key] for key in expected} == expected
    assert [{key: model[key] for key in MODEL} for model in read["models"]] == [MODEL]
    assert not home.store.exists()


def test_a_saved_page_takes_the_settings_of_the_shop_that_it_names(make_home):
    home = make_home("[sources.s]\nkind = 'shop'\nurl = 'https://shop.test'\ncategories.tea = 'top'")
    for site, source, category in (("www.shop.test", "s", "top"), ("other.test", None, None)):
        page = product("Tea", name="Men's Tea", body=f'<link rel="canonical" href="https://{site}/tea">')
        (home.root / "page.html").write_text(page)
        read = json.loads(probe(home.root / "page.html", "--json", "--home", home.root).output)
        assert (read["source"], read["category"], read["audience"]) == (source, category, "men")


def test_a_page_that_only_a_preset_reads_says_so(tmp_path):
    page = '<div id="js-item_middle"><h5>Swing Dress</h5></div><div id="item_price"><h5>$129.95</h5></div>'
    (tmp_path / "page.html").write_text(page)
    read = json.loads(probe(tmp_path / "page.html", "--json", "--home", tmp_path).output)
    assert (read["name"], read["price"], read["needs_preset"]) == ("Swing Dress", 129.95, "birdsnest")


def test_a_saved_page_is_shown_as_plain_text(tmp_path):
    (tmp_path / "page.html.gz").write_bytes(gzip.compress(PAGE.encode()))
    output = probe(tmp_path / "page.html.gz", "--home", tmp_path).output
    assert "Tea dress" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "There is no file"), (b"", "No product"), (b" " * 11 * 10**6, "limit of 10 MB")],
    ids=["missing", "empty", "large"],
)
def test_a_bad_file_gets_one_line(tmp_path, content, message):
    if content is not None:
        (tmp_path / "page").write_bytes(content)
    result = probe(tmp_path / "page", "--home", tmp_path)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output


def test_real_pages_all_give_a_name_and_nine_in_ten_the_right_price(data, tmp_path):
    expected = json.loads((data / "product-pages" / "expected.json").read_text())
    right = 0
    for name, answers in expected.items():
        read = json.loads(
            probe(data / "product-pages" / f"{name}.html.gz", "--json", "--home", tmp_path).output
        )
        assert read["name"]
        assert read["models"] == []
        # Two answers keep a thousands separator as a point: 24.99 for CLP 24,990 and 23.450 for PKR 23,450.
        scale = 1000 if read["currency"] in ("CLP", "PKR") else 1
        right += read["price"] == pytest.approx(float(answers["price"][0]) * scale)
    assert right >= 0.9 * len(expected)
