"""Products that no word describes get their category from a photo."""

from functools import partial

import pytest

from assets.runtime.run import Run
from assets.settings import Settings
from assets.sources.photo_categories import classify_photos
from crawlers.refresh import refresh
from crawlers.spiders.settings import ShopSource
from tests.crawlers.spiders.sites import Site, markup, photo
from warehouse.history.store import SourceHistory


@pytest.fixture
def shop(runner):
    """A function that sells products, each a name and a photo or an error status, and crawls the shop."""
    with Site() as site:

        def crawl(products, classify):
            for name, picture in products.items():
                offer = {"price": 10, "priceCurrency": "EUR"}
                data = {"@type": "Product", "name": name, "image": f"/i/{name}.jpg", "offers": offer}
                page = markup(data | {"size": "M"}, f"<p>Model is 17{len(name)}cm and wears size M</p>")
                site.routes |= {f"/p/{name}": page, f"/i/{name}.jpg": picture}
            site.routes["/sitemap.xml"] = site.sitemap(*(f"/p/{name}" for name in products))
            source = runner.sources["shop"] = ShopSource(kind="shop", url=site.url, retries=0)
            history = SourceHistory.of(runner.home, "shop")
            assert refresh(history, source, runner.context("shop"), classify=classify).status == "accepted"
            runner.rebuild()
            return dict(runner.sql("SELECT name, category FROM garments WHERE active"))

        yield crawl
        site.shutdown()


def test_the_photo_decides_and_what_it_cannot_name_is_rejected_whole(shop, runner, data):
    pants = min((data / "flat-garments" / "pants").iterdir()).read_bytes()
    classify = partial(classify_photos, Run(runner.home, Settings()), "shop")

    found = shop({"Ava": pants, "Noise": photo("noise"), "Sandal": pants + b"."}, classify)

    assert found == {"Ava": "pants"}
    reasons = runner.sql("SELECT value, reason FROM catalogue_rejects WHERE field = 'category' ORDER BY 1")
    assert [(name, "or photo" in reason) for name, reason in reasons] == [("Noise", True), ("Sandal", False)]
    assert runner.sql("SELECT height_cm FROM people") == [173]
    assert len(list(runner.home.photos.path("00" * 32).parents[1].rglob("*/*"))) == 1


def test_a_garment_keeps_its_category_while_its_photos_cannot_be_classified(shop):
    products = {"Ava": photo("ava"), "Skirt": photo("skirt")}
    first = shop(products, lambda hashes: dict.fromkeys(hashes, "top"))

    assert shop(products, lambda _: {}) == first == {"Ava": "top", "Skirt": "skirt"}
