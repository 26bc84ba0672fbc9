"""Size pickers, embedded JSON and charts, in the forms that shop platforms and themes use. All synthetic."""

import html
import json

import pytest

from crawlers.parsing.pages.product import Product, Rules, Variant, stock_by_size
from crawlers.parsing.pages.reader import read_description
from tests.crawlers.parsing.test_pages import DRESS, OFFER, read, table
from tests.crawlers.spiders.sites import markup

ON_SALE = DRESS | {"sku": "TD", "offers": OFFER | {"availability": "InStock"}}
NOISE = """<div class="menu"><p>Shop by size</p><a href="/xs">XS</a><a href="/xl">XL</a></div><h1>Tea Dress</h1>
<ul><li>Sleeve length: 60</li><li>Total length: 104</li></ul>
<label>Quantity</label><select name="n"><option>1</option><option>2</option></select>"""


def page(body, product=ON_SALE):
    return read(markup(product, NOISE + body))


def script(data, start="window.state = "):
    return f"<script>{start}{json.dumps(data)};</script>"


HIDDEN = '<span class="visually-hidden">Variant sold out or unavailable</span>'
PICKERS = {
    "radios with hidden text": f"""<fieldset><legend>Size</legend>
        <input type="radio" id="a" value="8"><label for="a">8{HIDDEN}</label>
        <input type="radio" id="b" value="10" class="disabled"><label for="b">10{HIDDEN}</label></fieldset>""",
    "radios inside labels": """<div><p>Größe wählen</p><div><label><input type="radio" value="1"> 8</label>
        <label><input type="radio" value="2" disabled> 10</label></div></div>""",
    "select": """<select id="o2"><option>Choisir une taille</option><option>8 (only 2 left)</option>
        <option>10 - Épuisé</option></select>""",
    "cart select": """<form action="/cart/add"><select name="id"><option>Navy / 8 - €59.90</option>
        <option disabled>Navy / 10 - Sold out</option></select></form>""",
    "links": """<ul class="swatches size"><li class="selectable"><a>8</a></li>
        <li class="unselectable"><a>10</a></li></ul>""",
    "tailwind buttons": """<p>Size: <b>8</b></p><div class="flex"><button class="size-10 disabled:opacity-50">8</button>
        <button class="size-10 disabled:opacity-50" aria-disabled="true">10</button></div>""",
    "blocks": """<div data-option="Talla"><div data-value="8" data-available="true">8</div>
        <div data-value="10" data-available="false">10</div></div>""",
    "a note beside the label": """<div role="listbox" aria-label="Maat"><div role="option"><span>8</span></div>
        <div role="option"><span>10</span><span>Uitverkocht</span></div></div>""",
}


@pytest.mark.parametrize("kind", PICKERS)
def test_sizes_and_stock_are_read_from_a_picker(kind):
    assert stock_by_size(page(PICKERS[kind]).variants) == {"8": True, "10": False}


def test_menus_quantities_and_specifications_are_not_sizes():
    assert stock_by_size(page("").variants) == {}


def test_a_picker_completes_markup_that_has_only_the_selected_size():
    found = page("<div><button>S</button><button>M</button></div>", ON_SALE | {"size": "M"})
    assert [(each.size, each.price) for each in found.variants] == [("S", 59.9), ("M", 59.9)]


ROWS = [("8", "TD-8", True), ("10", "TD-10", False)]
WOO = [
    {"attributes": {"attribute_pa_size": f"s{s}"}, "sku": sku, "is_in_stock": left} for s, sku, left in ROWS
]
MAGENTO = {
    "attributes": {"9": {"code": "size", "options": [{"label": s, "products": [s]} for s, _, _ in ROWS]}},
    "optionPrices": {},
    "salable": {"9": {"1": ["8"]}},
    "sku": {s: sku for s, sku, _ in ROWS},
}
SHOPIFY = {
    "handle": "a",
    "options": [{"name": "Taille"}],
    "variants": [{"option1": s, "sku": sku, "available": left, "price": 5990} for s, sku, left in ROWS],
}
ANOTHER = {"name": "Wrap Dress", "variants": [{"size": "20", "inStock": True}]}
OWN = {
    "name": "Tea Dress",
    "variants": [{"size": s, "sku": sku, "stock": int(left)} for s, sku, left in ROWS],
}
STOREFRONT = [
    {"sku": sku, "availableForSale": left, "selectedOptions": [{"name": "Size", "value": s}]}
    for s, sku, left in ROWS
]
EMBEDDED = {
    "woocommerce": f"""<form data-product_variations="{html.escape(json.dumps(WOO))}"><select name="attribute_pa_size">
        <option value="s8">8</option><option value="s10">10</option></select></form>""",
    "magento": f'<script type="text/x-magento-init">{json.dumps({"form": {"jsonConfig": MAGENTO}})}</script>',
    "shopify in a script": script(SHOPIFY, "theme.product = "),
    "shopify in an attribute": f'<div data-product="{html.escape(json.dumps(SHOPIFY))}"></div>',
    "any state, by name": script({"related": [ANOTHER], "page": {"product": OWN}}),
    "any state, in a string": f"<script>state = JSON.parse({json.dumps(json.dumps({'page': OWN}))})</script>",
    "any state, by its key": script({"selectedProduct": {"variants": STOREFRONT}}),
    "any state, by sku": script({"product": {"id": "TD", "variants": STOREFRONT}}),
    "shopify's storefront api": script(
        {"handle": "a", "title": "Tea Dress", "variants": {"nodes": STOREFRONT}}
    ),
}


@pytest.mark.parametrize("kind", EMBEDDED)
def test_sizes_skus_and_stock_are_read_from_embedded_json(kind):
    variants = page(EMBEDDED[kind]).variants
    assert [(each.size, each.sku, each.in_stock) for each in variants] == ROWS
    assert {(each.price, each.currency) for each in variants} == {(59.9, "EUR")}


def test_json_ld_that_cannot_be_repaired_is_a_reject():
    found = read('<script type="application/ld+json">{{ product | json }}</script>' + markup(DRESS))
    assert (found.name, [reject.field for reject in found.rejects]) == ("Tea Dress", ["JSON-LD script 1"])


def girths(found):
    return {(cell.size, cell.dimension): cell.min_cm for cell in found.chart if cell.dimension != "length"}


@pytest.mark.parametrize(
    "header",
    [
        "Größe|Brustumfang|Taille|Hüfte",
        "Taille|Poitrine|Taille|Hanches",
        "Taille|Tour de poitrine|Tour de taille|Tour de bassin",
        "Talla|Pecho|Cintura|Cadera",
        "Taglia|Seno|Vita|Fianchi",
        "Maat|Borstomvang|Taille|Heup",
        "Tamanho|Busto|Cintura|Quadril",
    ],
)
def test_chart_headings_are_read_in_each_language(header):
    found = girths(page(table(header, "38|88|70|96", "40|92|74|100")))
    assert (len(found), found["38", "bust"], found["38", "waist"], found["40", "hips"]) == (6, 88, 70, 100)


def test_a_header_of_two_rows_and_a_chart_typed_into_a_description_are_read():
    two_rows = """<table><tr><th rowspan="2">Size</th><th colspan="2">Bust</th></tr><tr><th>inch</th><th>cm</th></tr>
        <tr><td>S</td><td>34</td><td>86</td></tr><tr><td>M</td><td>36</td><td>92</td></tr></table>"""
    typed = read_description(
        Product(""), "Linen.\nS: Bust 86cm, Length 100cm\nM: Bust 92cm, Length 101cm", Rules()
    )
    assert girths(page(two_rows)) == girths(typed) == {("S", "bust"): 86, ("M", "bust"): 92}


def test_the_chart_in_the_tab_of_the_product_s_category_is_chosen():
    tabs = (
        f'<div id="{tab}-tab">{table("Size|Waist", f"S|{cm}", "M|90")}</div>'
        for tab, cm in (("pants", 70), ("dresses", 66))
    )
    assert girths(page("".join(tabs)))["S", "waist"] == 66


def test_a_row_that_covers_several_sizes_is_charted_under_each():
    product = Product("", variants=[Variant(size=size) for size in ("0", "2", "4")])
    found = read_description(product, table("Size|US|Bust", "XS|0-2|85", "S|4-6|88"), Rules())
    assert girths(found) == {("0", "bust"): 85, ("2", "bust"): 85, ("4", "bust"): 88}
    assert found.chart_rows == {"0": "XS", "2": "XS", "4": "S"}


def grid(text):
    rows = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in text.split(";"))
    return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def described(description):
    product = Product("", "Tea Dress", variants=[Variant(size="S"), Variant(size="M")])
    return read_description(product, description, Rules())


@pytest.mark.parametrize(
    "description",
    [
        grid("Size|Hips (in/cm);S|37 / 94;M|38.5 / 98"),
        grid("Größe|Hüftweite (einfach gemessen);S|47;M|49"),
        grid("Taille|S|M;Taille|64|68;Poitrine|84|88;Hanches|94|98"),
        grid("Tamanho|Quadril;S|94 a 97;M|98 a 101"),
        grid("Size|High hip|Low hip;S|84|94;M|88|98"),
        grid("Size|Hips;S (4-6)|94;M (8-10)|98"),
        grid("Size|Hips;S|94~97;M|98~101"),
        grid("Size|Hips;S|<b>37</b> <b>94</b>;M|<b>38.5</b> <b>98</b>"),
        "S Waist:66cm Hips:94cm\nM Waist:70cm Hips:98cm",
        "Measurements (laid flat)\nS: Hips 47cm\nM: Hips 49cm",
        "Waist: S 66cm, M 70cm\nHips: S 94cm, M 98cm",
        "Size S\nWaist: 66 cm\nHips: 94 cm\nSize M\nWaist: 70 cm\nHips: 98 cm",
        "S - 66cm waist, 94cm hips\nM - 70cm waist, 98cm hips",
    ],
)
def test_a_chart_is_read_however_it_is_laid_out(description):
    chart = described(description).chart
    assert {cell.size: cell.min_cm for cell in chart if cell.dimension == "hips"} == {"S": 94, "M": 98}


@pytest.mark.parametrize("text", ["Size|Bust (cm);S|46;M|49", "Size|Bust|Sleeve;S|46|58;M|49|60"])
def test_a_width_that_no_heading_explains_is_rejected(text):
    found = described(grid(text))

    assert not [cell for cell in found.chart if cell.dimension == "bust"]
    assert "measured flat" in found.rejects[0].reason


def test_the_sizes_that_models_wear_are_no_chart():
    assert not described("Size S\nHeight: 175cm\nHips: 90cm\nSize M\nHeight: 170cm\nHips: 99cm").chart


@pytest.mark.parametrize(
    ("description", "ends"),
    [
        (grid("Size|UK|Bust;S|8|84;S|10|88;M|12|93;M|14|98"), (84, 88)),
        (grid("|S|M;Width, in|18|20;Length, in|28|29"), (91.44, 91.44)),
        ("<p>Measured flat and doubled</p>" + grid("Size|Chest|Length;S|36|27;M|38|28"), (91.44, 91.44)),
    ],
)
def test_a_size_s_bust_is_its_whole_girth_in_all_of_its_rows(description, ends):
    (bust,) = (cell for cell in described(description).chart if (cell.size, cell.dimension) == ("S", "bust"))
    assert (bust.min_cm, bust.max_cm) == ends
