import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.offers import read_price
from crawlers.parsing.pages.product import Rules, price_of, stock_by_size
from crawlers.parsing.pages.reader import read_page
from tests.crawlers.spiders.sites import markup, product

URL = "http://shop.test/p/a"


def read(page, **selectors):
    return read_page(Document(page.encode(), URL), Rules(own=selectors))


def table(*rows, caption=""):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row.split("|")) + "</tr>" for row in rows)
    return f"<h3>{caption}</h3><table>{cells}</table>"


OFFER = {
    "@type": "Offer",
    "price": "59.90",
    "priceCurrency": "EUR",
    "availability": "http://schema.org/OutOfStock",
}
DRESS = {"@type": "Product", "name": "Tea Dress", "brand": {"name": "Toile &amp; Co"}, "offers": OFFER}
SALE = [
    {"price": 99, "priceType": "https://schema.org/StrikethroughPrice"},
    {"price": 59.9, "priceCurrency": "EUR"},
]


@pytest.mark.parametrize(
    "page",
    [
        markup(DRESS),
        markup([{"@type": "WebPage", "mainEntity": DRESS | {"@type": ["http://schema.org/Product"]}}]),
        markup({"@graph": [DRESS | {"offers": {"@id": "#o"}}, OFFER | {"@id": "#o"}]}),
        markup(DRESS | {"offers": {"@type": "AggregateOffer", "lowPrice": 1, "offers": [OFFER]}}),
        markup(DRESS | {"offers": {"priceSpecification": SALE, "availability": "SoldOut"}}),
        markup([DRESS | {"name": "Other Dress", "offers": {"price": 5}}, DRESS], "<h1>Tea Dress</h1>"),
        '<script type="application/ld+json">{broken</script>' + markup(DRESS),
        """<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Tea Dress</h1>
        <span itemprop="brand">Toile &amp; Co</span><p itemprop="offers" itemscope itemtype="https://schema.org/Offer">
        <span itemprop="price">59,90 €</span><link itemprop="availability" href="https://schema.org/OutOfStock"></p></div>""",
        """<meta property="og:type" content="product"><meta property="og:title" content="Tea Dress | Shop">
        <meta property="product:brand" content="Toile &amp; Co"><meta property="product:availability" content="oos">
        <p class="price"><del><span class="price">€99</span></del> <ins class="price">€59.90</ins></p>""",
    ],
)
def test_a_product_reads_the_same_in_every_markup(page):
    found = read(page)
    assert (found.for_sale, found.name, found.brand, found.category) == (
        True,
        "Tea Dress",
        "Toile & Co",
        "dress",
    )
    assert (price_of(found.variants), found.variants[0].in_stock) == ((59.9, "EUR"), False)


def test_a_listing_is_not_a_product():
    cards = [DRESS, DRESS | {"name": "Wrap Dress"}]
    assert not read(markup(cards, "<h1>Dresses</h1><p class='price'>$5</p>")).for_sale
    assert not read(markup({"@type": "ItemList", "itemListElement": cards[:1]}, "<h1>Dresses</h1>")).for_sale


def test_a_shop_s_own_selector_wins_over_markup_and_a_preset_s_does_not():
    page, selectors = (
        markup(DRESS, "<b>£12</b><i>Cut on the bias</i>").encode(),
        {"price": "b", "description": "i"},
    )
    own, preset = (read_page(Document(page, URL), Rules(**{kind: selectors})) for kind in ("own", "preset"))
    assert (own.variants[0].price, preset.variants[0].price, preset.description) == (
        12,
        59.9,
        "Cut on the bias",
    )


@pytest.mark.parametrize(
    ("text", "currency", "expected"),
    [
        ("1.299,00 €", None, (1299, "EUR")),
        ("Now $1,299.50", None, (1299.5, None)),
        ("AUD $89", None, (89, "AUD")),
        ("24.990", "CLP", (24990, "CLP")),
        ("24.990", "KWD", (24.99, "KWD")),
        ("49.0000", "usd", (49, "USD")),
        ("0.00", None, (None, None)),
    ],
)
def test_prices_are_read_as_each_country_writes_them(text, currency, expected):
    assert read_price(text, currency) == expected


def test_breadcrumbs_give_the_category():
    crumbs = {
        "@type": "BreadcrumbList",
        "itemListElement": [{"name": n} for n in ("Home", "Skirts", "Top Pick")],
    }
    assert read(markup([crumbs, DRESS | {"name": "Top Pick"}])).category == "skirt"
    nav = '<nav aria-label="Breadcrumb"><a>Home</a><a>Tops</a></nav>'
    assert read(markup(DRESS | {"name": "Ava"}, nav)).category == "top"


THEME = {
    "handle": "a",
    "options": ["Size"],
    "variants": [{"option1": s, "available": s == "S", "price": 100} for s in "SM"],
}


@pytest.mark.parametrize(
    "page",
    [
        markup([DRESS | {"size": "S", "offers": OFFER | {"availability": "InStock"}}, DRESS | {"size": "M"}]),
        product(
            "a", offers=[OFFER | {"name": "Red / S", "availability": "InStock"}, OFFER | {"name": "Red / M"}]
        ),
        product(
            "a",
            body='<select name="size"><option>Choose</option><option>S</option><option>M - Sold out</option></select>',
        ),
        product("a", body='<div class="size-picker"><button>S</button><button disabled>M</button></div>'),
        product("a", body=f'<script type="application/json">{json.dumps(THEME)}</script>'),
    ],
)
def test_stock_is_read_by_size(page):
    assert stock_by_size(read(page).variants) == {"S": True, "M": False}


@pytest.mark.parametrize(
    ("chart", "bust", "basis"),
    [
        (table("Size|Bust|Length", "10|91.44|100", "12|96|101"), (91.44, 91.44), "garment"),
        (table("|10|12", "Bust (in)|36|38", "Length (in)|40|41"), (91.44, 91.44), "garment"),
        (table("Size|Chest", "10|35-36", "12|37-38"), (88.9, 91.44), "body"),
        (table("US|AU|Bust", "6|10|90", "8|12|95", caption="Garment measurements"), (90, 90), "garment"),
        (
            table("Size|Bust|Length", "10|45|100", "12|47|101", caption="Measured flat, cm"),
            (90, 90),
            "garment",
        ),
        (table("Size|Pit to pit", '10|18"', '12|19"'), (91.44, 91.44), "garment"),
        (
            table("Size|Bust", "10|35", caption="Inches") + table("Size|Bust", "10|90", caption="cm"),
            (90, 90),
            "body",
        ),
        (table("Size|Bust|Height", "10|90|165", "12|95|170", caption="To fit"), (90, 90), "body"),
    ],
)
def test_size_charts_are_read_either_way_round_and_never_as_a_model(chart, bust, basis):
    found = read(product("a", size=["10", "12"], body=f"<p>Model wears size 10</p>{chart}"))
    (cell,) = (cell for cell in found.chart if (cell.size, cell.dimension) == ("10", "bust"))
    assert ((cell.min_cm, cell.max_cm), cell.basis) == (bust, basis)
    assert [model.stated() for model in found.models] == [{"size": "10"}]


def test_an_impossible_cell_is_rejected_alone():
    found = read(product("a", body=table("Size|Bust (cm)", "8|90", "10|950", "12|-")))
    assert ([cell.size for cell in found.chart], [reject.value for reject in found.rejects]) == (
        ["8"],
        ["950"],
    )


AVA = {"name": "Ava", "height_cm": 175, "bust_cm": 84, "size": "8"}
PROPERTIES = {"Model name": "Ava", "Model height": "175cm", "Model bust": "84cm", "Size worn": "8"}


@pytest.mark.parametrize(
    "page",
    [
        product("a", description="Linen. Ava is 175cm with an 84cm bust and wears size 8."),
        product(
            "a", additionalProperty=[{"name": name, "value": value} for name, value in PROPERTIES.items()]
        ),
        product("a", body=table("Model|Height|Bust|Size", "Ava|175cm|84cm|8")),
        product("a", body=table("Model|Ava", "Height|175cm", "Bust|84cm", "Size worn|8")),
        product(
            "a",
            body='<div class="model"><h4>Ava</h4><dl><dt>Height</dt><dd>175</dd><dt>Bust</dt><dd>84</dd><dt>Size</dt><dd>8</dd></dl></div>',
        ),
        product("a", body="<p>Ava wears size 8.</p><p>Hand wash.</p><p><b>Ava</b> is\n175cm, bust\n84cm</p>"),
    ],
)
def test_a_model_is_read_from_markup_tables_cards_and_prose(page):
    others = '<div class="reviews">Mia is 160cm and wears size 12</div><ul class="related"><li>Model is 180cm</li></ul>'
    found = read(page.replace("</body>", f"{others}</body>"))
    assert [model.stated() for model in found.models] == [AVA]
    assert "Ava" not in (found.description or "")


def shown(found):
    return [
        (each.url.rpartition("/")[2], each.view, each.worn, each.model and each.model.size)
        for each in found.pictures
    ]


def test_worn_photos_are_tied_to_their_model_by_card_caption_or_file_name():
    body = """<div class="gallery"><img src="/i/a_200x.jpg" alt="Flat lay, front"><img src="/logo.png">
        <img data-src="/i/2.jpg" src="data:," alt="Mia, from the back"><img src="/i/ava-side.jpg">
        <img srcset="/i/small.jpg 200w, /i/4.jpg 900w" alt="On a model"></div>
        <ul><li><img src="/i/5.jpg"><p>Model is 180cm and wears size 20</p></li></ul>
        <p>Ava is 175cm and wears size 8. Mia is 168cm and wears size 16.</p>
        <div class="you-may-like"><img src="/i/other.jpg" alt="Ava wears a coat"></div>"""
    assert shown(read(product("a", body=body))) == [
        ("a.jpg", "front", False, None),
        ("2.jpg", "back", True, "16"),
        ("ava-side.jpg", "side", True, "8"),
        ("4.jpg", None, True, None),
        ("5.jpg", None, True, "20"),
    ]


def test_the_only_model_wears_the_worn_photos_but_a_product_s_name_says_nothing():
    images = [{"url": "/1.jpg", "caption": "Ava Open Back dress"}, "/on-model.jpg"]
    found = read(product("Ava Open Back", image=images, description="Ava is 175cm and wears size 8."))
    assert shown(found) == [("1.jpg", None, False, None), ("on-model.jpg", None, True, "8")]


KEYS = [
    "name",
    "offers",
    "price",
    "hasVariant",
    "image",
    "url",
    "size",
    "color",
    "brand",
    "@id",
    "@type",
    "category",
]
KEYS += [
    "isVariantOf",
    "additionalProperty",
    "priceSpecification",
    "itemOffered",
    "model",
    "itemListElement",
    "item",
]
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.floats()
    | st.sampled_from(["", "Product", "http://[", "<p>", "9", "\ud800", "\0"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=5),
    max_leaves=12,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES), st.sampled_from(["Product", "BreadcrumbList"]))
def test_markup_of_any_shape_gives_plain_text_or_nothing(data, kind):
    found = read(markup(data | {"@type": kind}))
    texts = [
        found.name,
        found.brand,
        *found.colourways(),
        *stock_by_size(found.variants),
        *(p.url for p in found.pictures),
    ]
    assert all(text is None or (text.encode() and "\0" not in text) for text in texts)
