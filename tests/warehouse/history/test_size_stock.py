import json
from pathlib import Path

from crawlers.spiders.settings import ShopSource
from orchestration.execute import execute
from tests.crawlers.spiders.sites import Site
from tests.homes import asked


def test_a_shops_sizes_selling_out_and_coming_back_are_in_changes_since_and_crawl_runs(runner):
    def serve(week):
        products = json.loads((Path(__file__).with_name("weeks") / f"week{week}.json").read_bytes())
        site.routes["/products.json?limit=250&page=1"] = {"products": products}

    with Site() as site:
        site.routes["/products.json"] = {"products": []}
        for week in (1, 2):
            serve(week)
            assert runner.refresh(ShopSource(kind="shop", url=site.url), "shop").status == "accepted"
        serve(1)
        runner.write(
            "dressform.toml", f"contact = 'a@b.test'\n[sources.shop]\nkind = 'shop'\nurl = '{site.url}'"
        )
        assert execute(runner.home).errors == []
        site.shutdown()

    assert asked(runner.home, "SELECT changed FROM crawl_runs ORDER BY started_at") == [(0,), (1,), (1,)]
    changes = "SELECT changed, sold_out, back_in_stock FROM changes_since('2020-01-01') WHERE change <> 'new'"
    assert asked(runner.home, f"{changes} ORDER BY changed_at") == [
        (["sizes_in_stock"], ["L", "M"], []),
        (["sizes_in_stock"], [], ["L", "M"]),
    ]
    assert ("Bob",) not in asked(runner.home, "SELECT name FROM bodies")
