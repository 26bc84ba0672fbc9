"""What a crawl stores of a shop that also sells to men and children, and whose markup is not always valid."""

import gzip
import json
from pathlib import Path

import pytest

from crawlers.spiders.settings import ShopSource
from orchestration.execute import execute
from tests.crawlers.spiders.sites import photo, product
from tests.homes import asked, invoke

GARMENTS = [
    ("Day Dress", "dress", "women"),
    ("Oxford Shirt", "top", "men"),
    ("Silk Button Up", "top", "women"),
    ("Wool Dress", "dress", "women"),
]
CHILD = "Our model Poppy is 9 years old, 134cm tall and wears a size S."


def shopify_products():
    return json.loads(Path(__file__).with_name("products.json").read_text())


def test_a_mixed_shop_gives_no_person_for_a_man_and_a_size_selling_out_is_a_change(site, runner):
    products, source = shopify_products(), ShopSource(kind="shop", url=site.url)
    site.routes["/products.json"] = {"products": products}
    runner.refresh(source)
    assert runner.sql("SELECT name, category, audience FROM garments ORDER BY name") == GARMENTS
    assert runner.sql("SELECT name FROM people") == ["Ann"]
    products[3]["variants"][1]["available"] = False
    assert runner.refresh(source).figures["changed"] == 1


@pytest.mark.soak
def test_the_warehouse_of_a_mixed_shop_shows_a_size_selling_out(site, make_home):
    home = make_home(f"contact = 'data@example.com'\n[sources.shop]\nkind = 'shop'\nurl = '{site.url}'")
    products = shopify_products()
    site.routes |= {
        "/products.json?limit=250&page=1": {"products": products},
        "/products.json": {"products": []},
    }
    assert execute(home).errors == []
    assert asked(home, "SELECT name, category, audience FROM garments ORDER BY name") == GARMENTS
    assert asked(home, "SELECT name FROM people") == [("Ann",)]
    assert asked(home, "SELECT size FROM wears") == [("IT 40",)]

    for variant in products[3]["variants"][1:]:
        variant["available"] = False
    assert execute(home).errors == []
    changes = "SELECT name, change FROM changes_since((SELECT max(started_at) FROM crawl_runs))"
    assert asked(home, changes) == [("Day Dress", "changed")]
    assert asked(home, "SELECT new, changed FROM crawl_runs ORDER BY started_at") == [(4, 0), (0, 1)]


def test_each_size_keeps_its_sku_length_and_stock(site, crawl):
    variants = [
        {
            "option1": "12",
            "option2": length,
            "sku": f"T12{length[0]}",
            "available": length == "Tall",
            "price": "9",
        }
        for length in ("Petite", "Tall")
    ]
    trousers = {"handle": "t", "title": "Trousers", "options": ["Size", "Length"], "variants": variants}
    site.routes["/products.json"] = {"products": [trousers]}
    assert [(size.size, size.sku, size.length, size.in_stock) for size in crawl().sizes] == [
        ("12 Petite", "T12P", "petite", False),
        ("12 Tall", "T12T", "tall", True),
    ]


def test_nothing_of_a_child_model_is_stored_or_downloaded(site, crawl, stored):
    site.stock("adult", "party", "mens")
    site.routes["/p/party"] = product("party", description=f"Tulle. {CHILD}", category="Women > Dresses")
    site.routes["/p/mens"] = product("mens", name="Oxford shirt", category="Men > Shirts")
    snapshot = crawl()
    assert (len(snapshot.garments), snapshot.people, snapshot.wears) == (3, [], [])
    assert site.asked("/i/") == ["/i/adult.jpg"]
    assert "Poppy" not in repr(snapshot)
    assert (stored("Poppy"), stored("adult dress")) == (False, True)


def test_a_child_model_in_shopify_s_json_costs_the_archive_only_her_own_product(site, crawl, stored):
    products = shopify_products()
    products[3] |= {"body_html": CHILD, "images": [{"src": f"{site.url}/i/poppy.jpg"}]}
    site.routes |= {"/products.json": {"products": products}, "/i/poppy.jpg": photo("poppy")}
    for _ in range(2):
        assert len(crawl().garments) == 4
        assert not stored("Poppy")
    offline = crawl(offline=True)
    assert (len(offline.garments), offline.failed) == (3, {f"{site.url}/products/day-dress"})
    assert not site.asked("/i/")


def test_json_ld_that_cannot_be_read_is_in_rejects_whether_or_not_a_product_is_found(site, crawl):
    broken = '<script type="application/ld+json">Liquid error: line 3</script>'
    site.stock("a", "b")
    site.routes |= {"/p/a": product("a", body=broken), "/p/b": f"<h1>b dress</h1>{broken}"}
    snapshot = crawl(images=False)
    assert [garment.key for garment in snapshot.garments] == ["/p/a"]
    assert [(each.origin[-4:], "JSON-LD" in each.field) for each in snapshot.rejects] == [
        ("/p/a", True),
        ("/p/b", True),
    ]


def test_the_home_s_own_vocabulary_is_used(site, crawl, tmp_path):
    site.stock("a")
    site.routes["/p/a"] = product("a", name="Sukienka Ola")
    (tmp_path / "vocabulary.toml").write_text('[pl.categories]\ndress = "sukienka"')
    assert [garment.category for garment in crawl(images=False).garments] == ["dress"]


def test_probing_a_saved_page_reads_the_same_as_crawling_it(site, crawl, data, make_home):
    files = sorted(data.glob("*-pages/*.html.gz"))
    site.routes |= {f"/p/{file.stem}": gzip.decompress(file.read_bytes()) for file in files}
    site.routes["/sitemap.xml"] = site.sitemap(*site.routes)
    snapshot, home, compared = crawl(images=False), make_home(), 0
    for file in files:
        read = json.loads(invoke(home, "probe", str(file), "--json").stdout)
        garments = [each for each in snapshot.garments if each.page == f"{site.url}/p/{file.stem}"]
        assert bool(garments) == bool(read["is_product"] and read["category"]), file.name
        for garment, colourway in zip(garments, read["colourways"], strict=bool(garments)):
            for field in ("name", "brand", "category", "audience", "description", "currency"):
                assert getattr(garment, field) == read[field], (file.name, field)
            assert (garment.colour, garment.in_stock) == (colourway["colour"], colourway["in_stock"])
            assert garment.price == (colourway["price"] or read["price"])
            stock = {size.size: size.in_stock for size in snapshot.sizes if size.garment == garment.key}
            assert colourway["sizes"].items() <= stock.items(), file.name
            assert set(stock) <= {*colourway["sizes"], *(cell["sold_as"] for cell in read["size_chart"])}
            worn = [wear.size for wear in snapshot.wears if wear.garment == garment.key]
            assert worn == [model["size"] for model in read["models"]]
        compared += bool(garments)
    assert compared >= 18
