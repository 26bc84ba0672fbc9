"""Whole pages: small synthetic ones in `pages/`, each for one kind of fault, and real shops' pages."""

import json
from pathlib import Path

import pytest

from benchmarks.pages import score
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.product import Rules, price_of
from crawlers.parsing.pages.reader import read_page, read_shopify

PAGES = Path(__file__).with_name("pages")
DRESS = {"name": "Fern Wrap Dress", "price": (80, "EUR")}
SML = {"sizes": ["S", "M", "L"]}
CHART = {"busts": {"S": 86, "M": 92, "L": 98}}
EXPECTED = {
    "menswear.html": {"audience": "men", "category": "top", "models": []},
    "audience-child.html": {"audience": "children", "models": []},
    "sizes-child.html": {"audience": "children"},
    "google-taxonomy.html": {"category": "pants"},
    "category-brand-crumb.html": {"category": "top"},
    "category-girls-name.html": {"category": "top", "audience": "women"},
    "category-french.html": {"category": "dress", "audience": "women"},
    "shopify-type-ignored.html": {"category": "dress"},
    "member-price.html": DRESS,
    "three-decimals.html": {"price": (24.995, "EUR")},
    "currency-lei.html": {"price": (499, "RON")},
    **{path.name: DRESS for path in PAGES.glob("jsonld-*")},
    "offer-root.html": DRESS,
    "rdfa.html": DRESS,
    "no-markup-basket.html": {"name": "Fern Knit Top", "price": (60, None)},
    "shopify-product.js": {"name": "Fern Maxi", "category": "dress", "price": (80, None)} | SML,
    "sizes-radio-fieldset.html": SML,
    "sizes-variant-select.html": SML,
    "sizes-cut-as-recommendations.html": SML,
    "shopify-saved-page.html": SML | {"sold_out": ["M"]},
    "sizes-second-select.html": {"sizes": ["S", "M"]},
    "shopify-size-type.json": {"sizes": ["S", "M", "S"], "lengths": ["petite", "petite", "tall"]},
    "chart-with-infants.html": SML | CHART,
    "chart-in-footer.html": CHART,
    "chart-colspan.html": CHART,
    "chart-spanish.html": CHART,
    "chart-several.html": CHART,
    "size-specification.html": {"busts": {"38": 86, "40": 90}},
    "height-closing-foot-mark.html": {"models": [(None, 173.99, "2")]},
    "size-worn-nationality.html": {"models": [("Mira", None, "IT 40")]},
}


@pytest.mark.parametrize("path", sorted(PAGES.iterdir()), ids=lambda path: path.name)
def test_a_saved_page_is_read(path):
    if path.suffix == ".html":
        product = read_page(Document(path.read_bytes(), ""), Rules())
    else:
        data = json.loads(path.read_text())
        product = read_shopify(data.get("products", [data])[0], "", Rules())
    found = {
        "name": product.name,
        "category": product.category,
        "audience": product.audience,
        "price": price_of(product.variants),
        "sizes": [variant.size for variant in product.variants],
        "lengths": [variant.length for variant in product.variants],
        "sold_out": [variant.size for variant in product.variants if variant.in_stock is False],
        "busts": {cell.size: cell.min_cm for cell in product.chart if cell.dimension == "bust"},
        "models": [(model.name, model.height_cm, model.size) for model in product.models],
    }

    assert (product.for_sale, product.rejects) == (True, [])
    assert {field: found[field] for field in EXPECTED[path.name]} == EXPECTED[path.name]


def test_each_field_is_right_on_nine_in_ten_real_clothing_pages(data):
    scores = score(data / "clothing-pages")

    for field in ("category", "audience", "in_stock", "sizes", "size_chart"):
        assert sum(scores[field].values()) >= 0.9 * len(scores[field]), (field, scores[field])
