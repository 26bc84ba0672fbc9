import csv
import gzip
import re

import pytest

from crawlers.settings import FilesSource
from tests.crawlers.spiders.sites import Site, photo
from warehouse.errors import UserError

BODY = (
    "<p>A linen wrap dress. Lana is 175 cm tall and wears a size S.</p>"
    "<table><tr><th>Size</th><th>Bust (cm)</th></tr><tr><td>S</td><td>90</td></tr><tr><td>M</td><td>96</td></tr></table>"
)
SHOPIFY_ROWS = f"""
wrap,Wrap Dress,"{BODY}",Acme,Dresses,,true,active,Color,Red,Size,S,'001,shopify,2,deny,89.00,https://cdn.test/r.jpg,female
wrap,,,,,,,,,Red,,M,'002,shopify,0,deny,89.00,,
wrap,,,,,,,,,Blue,,S,'003,shopify,0,continue,89.00,,
wrap,,,,,,,,,,,,,,,,,https://cdn.test/b.jpg,
oxford,Oxford Shirt,Matt is 188 cm tall and wears a size M.,Acme,Men's Shirts,,true,active,Size,M,,,'004,,0,deny,59.00,,female
old,Old Skirt,Lana is wearing a size M.,Acme,Skirts,,true,draft,Size,M,,,'005,shopify,3,deny,49.00,,
belt,Leather Belt,,Acme,Belts,,true,active,Title,Default Title,,,'006,shopify,3,deny,19.00,,
"""
SHOPIFY_BEFORE = (
    "Handle,Title,Body (HTML),Vendor,Type,Tags,Published,Status,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price,Image Src,"
    "Google Shopping / Gender" + SHOPIFY_ROWS
)
SHOPIFY = (
    "URL handle,Title,Description,Vendor,Type,Tags,Published on online store,Status,Option1 name,Option1 value,"
    "Option2 name,Option2 value,SKU,Inventory tracker,Inventory quantity,Continue selling when out of stock,Price,"
    "Product image URL,Google Shopping / Gender" + SHOPIFY_ROWS
)
WOO_ROWS = f"""
10,variable,WRAP,Wrap Dress,1,"{BODY}",1,,,"Women > Dresses, Sale",,Acme,Color,"Red, Blue",Size,"S, M"
11,variation,001,"Wrap Dress - Red, S",1,,1,89,120,,WRAP,,Color,Red,Size,S
12,variation,002,"Wrap Dress - Red, M",1,,0,89,120,,WRAP,,Color,Red,Size,M
13,variation,003,"Wrap Dress - Blue, S",1,,backorder,,"89,00",,id:10,,Color,Blue,Size,S
20,simple,004,Oxford Shirt,1,Smart.\\nMatt is 188 cm tall and wears a size M.,1,,59,Men > Shirts,,Acme,Size,M,,
30,variable,,Old Skirt,-1,Lana is wearing a size M.,1,,,Skirts,,Acme,Size,M,,
31,variation,005,Old Skirt,1,,1,,49,,id:30,,Size,,,
40,simple,006,Leather Belt,1,,1,,19,Belts,,Acme,,,,
"""
WOO = (
    "ID,Type,SKU,Name,Published,Description,In stock?,Sale price,Regular price,Categories,Parent,Brands,"
    "Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)" + WOO_ROWS
)
WOO_GERMAN = (
    "ID,Typ,Artikelnummer,Name,Veröffentlicht,Beschreibung,Vorrätig?,Angebotspreis,Regulärer Preis,Kategorien,"
    "Übergeordnetes Produkt,Marken,Attribut 1 Name,Attribut 1 Wert(e),Attribut 2 Name,Attribut 2 Wert(e)"
    + WOO_ROWS.replace("Color", "Farbe").replace(",Size,", ",Größe,")
)
FEED_NAMES = "id item_group_id title description color size availability price google_product_category gender"
ITEMS = [
    dict(zip(FEED_NAMES.split(), cells, strict=True))
    | {"brand": "Acme", "link": f"https://shop.test/{cells[1]}?variant=1"}
    for cells in (
        ("001", "wrap", "Wrap Dress - Red / S", BODY, "Red", "S", "in_stock", "89.00 AUD", "2271", "female"),
        (
            "002",
            "wrap",
            "Wrap Dress - Red / M",
            BODY,
            "Red",
            "M",
            "out of stock",
            "89.00 AUD",
            "2271",
            "female",
        ),
        (
            "003",
            "wrap",
            "Wrap Dress - Blue / S",
            BODY,
            "Blue",
            "S",
            "backorder",
            "89.00 AUD",
            "2271",
            "female",
        ),
        (
            "004",
            "",
            "Oxford Shirt",
            "Matt is 188 cm tall and wears a size M.",
            "",
            "M",
            "in_stock",
            "59 AUD",
            "212",
            "male",
        ),
        (
            "005",
            "",
            "Old Skirt",
            "Lana is wearing a size M.",
            "",
            "M",
            "out_of_stock",
            "49 AUD",
            "Apparel & Accessories > Clothing > Skirts",
            "",
        ),
        ("006", "", "Leather Belt", "", "", "", "in_stock", "19 AUD", "167", ""),
    )
]


def feed(
    items=ITEMS, root="<rss xmlns:g='http://base.google.com/ns/1.0'><channel>{}</channel></rss>", tag="item"
):
    elements = (
        "".join(f"<g:{name}><![CDATA[{text}]]></g:{name}>" for name, text in item.items()) for item in items
    )
    return "<?xml version='1.0'?>\n" + root.format("".join(f"<{tag}>{each}</{tag}>" for each in elements))


ATOM = feed(
    root="<feed xmlns='http://www.w3.org/2005/Atom' xmlns:g='http://base.google.com/ns/1.0'>{}</feed>",
    tag="entry",
)
TSV = "\n".join("\t".join(row) for row in [ITEMS[0], *(item.values() for item in ITEMS)])


@pytest.mark.parametrize(
    "export",
    [SHOPIFY, SHOPIFY_BEFORE, WOO, WOO_GERMAN, feed(), ATOM, TSV],
    ids=["shopify", "older shopify", "woocommerce", "german woocommerce", "rss", "atom", "tsv"],
)
def test_every_format_of_export_gives_the_same_shop(runner, export):
    runner.refresh(products=export)
    assert runner.sql(
        "SELECT name, colour, category, brand, price, in_stock, audience = 'men' IS TRUE FROM garments ORDER BY ALL"
    ) == [
        ("Old Skirt", None, "skirt", "Acme", 49, False, False),
        ("Oxford Shirt", None, "top", "Acme", 59, True, True),
        ("Wrap Dress", "Blue", "dress", "Acme", 89, True, False),
        ("Wrap Dress", "Red", "dress", "Acme", 89, True, False),
    ]
    assert runner.sql(
        "SELECT sku, size, max_cm, in_stock FROM garment_sizes WHERE sku IS NOT NULL ORDER BY 1"
    ) == [
        ("001", "S", 90, True),
        ("002", "M", 96, False),
        ("003", "S", 90, True),
        ("004", "M", None, True),
        ("005", "M", None, False),
    ]
    assert runner.sql("SELECT DISTINCT description FROM garments WHERE category = 'dress'") == [
        "A linen wrap dress."
    ]
    assert runner.sql(
        "SELECT name, height_cm, list(size ORDER BY size) FROM people JOIN wears USING (body_id) GROUP BY ALL"
    ) == [("Lana", 175, ["M", "S", "S"])]
    assert runner.sql("SELECT count(*) FROM people") == [1]
    assert runner.sql("SELECT field FROM catalogue_rejects") == ["category"]


def test_an_export_is_joined_to_the_shops_orders_charts_and_models(runner):
    snapshot = runner.read(
        products=SHOPIFY,
        purchases="Name,Email,Lineitem sku,Lineitem quantity\n#1001,a@example.com,002,1",
        sizes="handle,size,waist,basis\nwrap,Small,70,body",
        people="person,bust\nlana,84",
    )
    assert [(each.garment, each.size) for each in snapshot.purchases] == [("wrap#Red", "M")]
    assert {(each.garment, each.sku) for each in snapshot.sizes if each.dimension == "waist"} == {
        ("wrap#Red", "001"),
        ("wrap#Blue", "003"),
    }
    assert {wear.person for wear in snapshot.wears} == {"lana"}


def test_the_settings_give_an_export_its_links_and_currency(runner):
    path = runner.write("products.csv", SHOPIFY)
    snapshot = runner.read(FilesSource(kind="files", products=path, url="https://shop.test/", currency="AUD"))
    assert (snapshot.garments[0].url, snapshot.garments[0].currency) == (
        "https://shop.test/products/wrap",
        "AUD",
    )
    assert runner.read(products=path).garments[0].url is None


def test_an_exports_photos_are_downloaded_only_when_asked_for_and_never_for_menswear(runner):
    site = Site()
    site.routes |= {f"/{name}.jpg": photo(name) for name in "rbm"}
    text = SHOPIFY.replace("59.00,", "59.00,https://cdn.test/m.jpg").replace("https://cdn.test", site.url)
    settings = {"kind": "files", "products": runner.write("products.csv", text), "url": site.url}
    try:
        assert not runner.read(FilesSource(**settings)).photos
        assert not site.hits
        photos = runner.read(FilesSource(**settings, images=True)).photos
    finally:
        site.shutdown()
        site.server_close()
    assert {each.origin.removeprefix(site.url) for each in photos} == {"/r.jpg", "/b.jpg"}
    assert not site.asked("/m.jpg")


def test_a_feed_gives_size_systems_lengths_sales_and_childrens_wear(runner):
    item = ITEMS[0] | {
        "description": "",
        "size": "12",
        "size_system": "UK",
        "size_type": "petite",
        "sale_price": "70 AUD",
    }
    over = {
        "item_group_id": "b",
        "age_group": "kids",
        "sale_price_effective_date": "2020-01-01T00:00Z/2020-02-01T00:00Z",
    }
    snapshot = runner.read(products=feed([item, item | over]))
    assert [(each.price, each.audience, each.url) for each in snapshot.garments] == [
        (70, "women", "https://shop.test/wrap"),
        (89, "children", "https://shop.test/wrap"),
    ]
    assert (snapshot.sizes[0].size, snapshot.sizes[0].length) == ("UK 12 Petite", "petite")


def test_a_feed_cannot_read_a_local_file_through_an_entity(runner):
    secret = runner.home.root / runner.write("secret.txt", "hunter2")
    text = feed([ITEMS[4]]).replace("\n", f"\n<!DOCTYPE rss [<!ENTITY x SYSTEM '{secret.as_uri()}'>]>", 1)
    assert "hunter2" not in repr(runner.read(products=text.replace("</g:brand>", "&x;</g:brand>")))


@pytest.mark.parametrize(
    ("text", "message"),
    [("garment,category\na,top", "set it as `garments`"), (feed()[:-20], "not well-formed XML")],
)
def test_a_file_that_is_no_export_is_refused(runner, text, message):
    with pytest.raises(UserError, match=message):
        runner.read(products=text)


def test_a_real_shopify_export_keeps_its_womenswear_and_its_notes_on_sizes(runner, data):
    path = data / "shopify-exports/fashion.csv"
    snapshot = runner.read(FilesSource(kind="files", products=str(path)))
    with path.open(encoding="utf-8", newline="") as file:
        products = [row for row in csv.DictReader(file) if row["Title"]]
    clothes = r"women'?s (tops|dresses|pants|coats|skirts|knitwear|button|shorts|t-shirts|jumpsuits|vests|outer|cardi|denim)"
    womens = {row["Handle"]: row["Body (HTML)"] for row in products if re.match(clothes, row["Type"], re.I)}
    kept = {garment.style for garment in snapshot.garments if garment.audience == "women"}
    assert len(kept & womens.keys()) >= 0.97 * len(womens) > 400
    noted = {
        handle
        for handle, body in womens.items()
        if re.search(r"(is\swearing|wears)\s(an?|the|size)\b", re.sub("<[^>]*>", "", body))
    }
    worn = {wear.garment.partition("#")[0] for wear in snapshot.wears if wear.size}
    assert len(worn & noted) >= 0.97 * len(noted) > 300
    assert not {person.name for person in snapshot.people} & {"Matt", "Jacob", "Addis", "Spencer"}


def test_a_gzipped_feed_is_read_unless_it_is_cut_short(runner):
    packed = gzip.compress(ATOM.encode())
    assert (
        runner.read(products=runner.write("feed.xml.gz", packed)).garments
        == runner.read(products=ATOM).garments
    )
    with pytest.raises(UserError, match="not a complete gzip file"):
        runner.read(products=runner.write("feed.xml.gz", packed[:-20]))


def test_a_feeds_title_loses_its_entities_and_its_size(runner):
    text = 'id,title,link,price,size\n1,"Kleid Léa &amp; Co, Größe 38",https://a.test/1,9 EUR,38\n'
    assert runner.read(products=text).garments[0].name == "Kleid Léa & Co"


@pytest.mark.parametrize(
    "headings",
    [
        "Type;UGS;Nom;Date de fin de promo;En stock ?;Tarif promo;Tarif régulier;Parent;"
        "Nom de l’attribut 1;Valeur(s) de l’attribut 1 ;Nom de l’attribut 2;Valeur(s) de l’attribut 2 ",
        "Tipo;SKU;Nombre;Día en que termina el precio rebajado;¿En inventario?;Precio rebajado;Precio normal;"
        "Superior;Nombre del atributo 1;Valor(es) del atributo 1;Nombre del atributo 2;Valor(es) del atributo 2",
        "Tipo;SKU;Nome;Data in cui termina l'offerta;In stock?;Prezzo in offerta;Prezzo di listino;Genitore;"
        "Nome dell'attributo 1;Valore dell'attributo 1;Nome dell'attributo 2;Valore dell'attributo 2",
        "Type;SKU;Naam;Einddatum actieprijs;Op voorraad?;Actieprijs;Reguliere prijs;Hoofd;"
        "Naam eigenschap 1;Waarde eigenschap 1;Naam eigenschap 2;Waarde eigenschap 2",
    ],
)
def test_a_translated_woocommerce_export_gives_leg_lengths_and_ignores_a_past_sale(runner, headings):
    rows = """
variable;J;Mom Jeans;;1;;;;Waist;26;Length;30, 32
variation;J1;Mom Jeans;2020-02-01 23:59:59;1;39;59;J;Waist;26;Length;30
variation;J2;Mom Jeans;;0;;59;J;Waist;26;Length;32"""
    snapshot = runner.read(products=headings + rows)
    assert [garment.price for garment in snapshot.garments] == [59]
    assert [(size.size, size.in_stock) for size in snapshot.sizes] == [("W26 L30", True), ("W26 L32", False)]
