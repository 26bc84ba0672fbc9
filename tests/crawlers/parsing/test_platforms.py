"""Pages in the forms of particular shop platforms. Each sells S and L, and has sold out of M. All synthetic."""

import html
import json

import pytest

from crawlers.parsing.pages.product import price_of, stock_by_size
from tests.crawlers.parsing.test_pages import read
from tests.crawlers.parsing.test_sizes_on_pages import page, script
from tests.crawlers.spiders.sites import markup

STOCK = {"S": True, "M": False, "L": True}
IDS = {"S": 1, "M": 2, "L": 3}

MAGENTO = {
    "attributes": {
        "144": {
            "code": "attr_144",
            "label": "Größe",
            "options": [{"label": size, "products": [size] * left} for size, left in STOCK.items()],
        }
    },
    "optionPrices": {},
}
WIX = {
    "name": "Tea Dress",
    "options": [{"title": "Size", "selections": [{"id": IDS[size], "value": size} for size in STOCK]}],
    "productItems": [
        {"optionsSelections": [IDS[size]], "inventory": {"status": "in_stock" if left else "out_of_stock"}}
        for size, left in STOCK.items()
    ],
}
SQUARESPACE = [
    {"attributes": {"Size": size}, "unlimited": size == "L", "qtyInStock": int(size == "S")} for size in STOCK
]
EDGES = [
    {"node": {"availableForSale": left, "selectedOptions": [{"name": "Size", "value": size}]}}
    for size, left in STOCK.items()
]
PAGES = {
    "Magento with Hyvä": f'<script>initConfigurableOptions("1556", {json.dumps(MAGENTO)});</script>',
    "Wix": script({"catalog": {"product": WIX}}),
    "Squarespace": f'<div data-variants="{html.escape(json.dumps(SQUARESPACE))}"></div>',
    "Shopify's Storefront API": script({"product": {"title": "Tea Dress", "variants": {"edges": EDGES}}}),
    "BigCommerce": script({"product_attributes": {"in_stock_attributes": [1, 3]}}, "var BCData = ")
    + "<div><p>Size</p>"
    + "".join(f'<label data-product-attribute-value="{IDS[size]}">{size}</label>' for size in STOCK)
    + "</div>",
    "Shopware": "<div><p>Größe</p>"
    + "".join(f'<label class="{"is-combinable" * left}">{size}</label>' for size, left in STOCK.items())
    + "</div>",
}


@pytest.mark.parametrize("platform", PAGES)
def test_a_platform_s_sold_out_size_is_seen(platform):
    assert stock_by_size(page(PAGES[platform]).variants) == STOCK


@pytest.mark.parametrize(("heading", "sizes"), [("Waist", ["26", "27"]), ("Tamanho", ["PP", "P", "M", "G"])])
def test_a_picker_may_offer_waists_or_brazilian_letters(heading, sizes):
    options = "".join(f"<option>{size}</option>" for size in sizes)
    assert list(stock_by_size(page(f"<label>{heading}</label><select>{options}</select>").variants)) == sizes


def test_markup_may_capitalise_its_offer_and_add_the_shop_to_its_name():
    stated = {"@type": "Product", "name": "Tea Dress — Fern", "Offers": {"price": 45, "priceCurrency": "USD"}}
    found = read(markup(stated, '<meta property="og:site_name" content="Fern">'))

    assert (found.name, price_of(found.variants)) == ("Tea Dress", (45, "USD"))


@pytest.mark.parametrize(
    "body",
    [
        '<p class="price">79<sup>95</sup> €</p><button>Add to bag</button>',
        '<p class="price">79,<sup>95</sup> €</p><input type="submit" value="Ajouter au panier">',
        '<p class="preis">79,95 €</p><button>In den Warenkorb</button>',
        '<p class="price-installments">4 payments of €20</p><p class="price">€79.95</p><button>Add to cart</button>',
        markup(
            {"@type": "Product", "name": "Tea Dress", "offers": {"price": "79.950", "priceCurrency": "EUR"}},
            "",
        ),
    ],
)
def test_a_page_is_for_sale_at_the_price_that_a_shopper_sees(body):
    found = read(f"<h1>Tea Dress</h1>{body}")

    assert (found.for_sale, price_of(found.variants)) == (True, (79.95, "EUR"))


def test_markup_may_list_its_sizes_in_one_text():
    found = read(markup({"@type": "Product", "name": "Tea Dress", "size": "S, M, L"}, ""))

    assert list(stock_by_size(found.variants)) == ["S", "M", "L"]
