import pytest

from crawlers.parsing.audience import audience_of
from crawlers.parsing.categories import EXCLUDED, Categories
from crawlers.parsing.options import is_size, variant_of
from crawlers.parsing.pages.offers import read_availability
from crawlers.parsing.vocabulary import BUILT_IN
from warehouse.categories import CATEGORIES

# sections, most specific first | name | category
PRODUCTS = """
|Linen Shirt Dress|dress
|Dress Shirt|top
|Short Sleeve Top with Belt|top
|Maxi with Belt|dress
|Dress Shoes|none
|Ava - Wide Leg Jeans in Baby Blue|pants
|Mono Print Dress|dress
|Pull On Pants|pants
|Shamrock Tee|top
|Silk Robe|none
|The Ava|
Coats & Jackets;Women|The Ava|outerwear
Tops & Dresses|Ava Maxi Dress|dress
Tops & Dresses|Ava|
New in;Skirts|Paperbag Midi|skirt
women's dresses|Half Wrap Skirt|skirt
Dresses|Linen Tunic|dress
Tops|Military Robe|top
Skirts|Top Pick Ava|skirt
Knitwear|Sailor Cardigan|outerwear
Knitwear|Ava|top
women's button-ups|Silk Button Up|top
Shoes|Donna Low Top|none
Belts;Dresses|Obi|none
Accessories|Knit Cowl|none
Activewear;Clothing;Apparel & Accessories|Yoga Leggings|pants
Tops;Swimwear|Halter Top|none
Tops|Bikini Top|none
Men's Shirts|Oxford|top
sheath||dress
|Umstandskleid in Wickeloptik|dress
|Jeansrock mit Gürtel|skirt
|Strickjacke|outerwear
|Strumpfhose|none
|Bikinihose|none
Röcke|Ava|skirt
|Robe chemise à ceinture|dress
|MAMA Robe avec ceinture|dress
|Short en jean|pants
|Combinaison|jumpsuit
|Vestido camisero de lino|dress
|Pantalón de cintura alta|pants
|Gonna midi in raso|skirt
Giacche e cappotti|Ava|outerwear
|Spijkerbroek|pants
Jurken|Ava|dress
|Saia plissada|skirt
|Macacão de linho|jumpsuit
"""


@pytest.mark.parametrize("line", PRODUCTS.strip().splitlines())
def test_the_category_comes_from_the_name_and_the_sections(line):
    sections, name, category = line.split("|")
    assert Categories({}).decide(sections.split(";"), name) == (category or None)


def test_a_source_s_own_words_win():
    own = Categories(
        {"Strick": "outerwear", "vest": "top", "tunics": "none", "Swim": "top", "SS24-A": "skirt"}
    )

    assert own.of(["Strick"], "Wrap Dress") == "outerwear"
    assert own.of(["Vests"], "Ava") == own.of([], "Ava Vest") == own.of(["Swim"], "Ava") == "top"
    assert own.of(["ss24-a"], "Ava") == "skirt"
    assert (own.decide(["Tunics"], "Ava Tunic"), own.of(["Tunics"], "Ava Tunic")) == (EXCLUDED, None)


def test_tags_decide_only_when_they_agree():
    assert Categories({}).of([], "Ava", ["sale", "skirts", "Skirt"]) == "skirt"
    assert Categories({}).of([], "Ava", ["tops", "skirts"]) is None


def test_every_language_has_words_for_every_category():
    for code, language in BUILT_IN.languages:
        assert language.categories.keys() - {"none", "intimate"} == set(CATEGORIES), code


# sections | name | tags | sizes | audience
AUDIENCES = """
Men's Shirts|Oxford shirt|||men
Shirts;Men;Home|Oxford|||men
|Mens chino pants|||men
Herrenhemden|Oxford|||men
Robes;Femme|Fern|||women
female|Fern|||women
Maternity|Nursing dress|||women
Tops;Women|Girls Weekend Floral Top|||women
Tops;Women;Baby & Company|Fern|||women
Men & Women|Tee|||unisex
|Tee|woman;man;sale||unisex
|Tee|gender:male||men
|Tee|gifts for men;girls on film||
Donna Karan|Boy Shirt|||
Baby Blue Dresses|Baby Tee|||
|10 Year Anniversary Tee|||
Girls Dresses|Tutu|||children
Dresses|Girls' party dress|||children
|Party dress age 5-6|||children
|Dress 3-6 months|||children
|Kinderjacke|||children
Women|Dress||6-9 months;2-3 years|children
|Robe||4 ans;6 ans|children
|Kleid||98;104;110/116|children
|Tee||2T;3T;4T|children
|Jeans||2T;4T;6T;8T;10T|
|Kleid||44;50;56|
|Tee||S;M;L|
"""


@pytest.mark.parametrize("line", AUDIENCES.strip().splitlines())
def test_the_audience_comes_from_sections_name_tags_and_sizes(line):
    sections, name, tags, sizes, audience = line.split("|")
    found = audience_of(sections.split(";"), name, tags.split(";"), filter(None, sizes.split(";")))
    assert found == (audience or None)


def test_a_section_overrules_a_gender_column_but_not_an_age_column():
    assert audience_of(["men's pants"], "Chino", stated="women") == "men"
    assert audience_of(["Women"], "Dress", stated="children") == "children"
    assert audience_of(["Pants"], "Chino", stated="men") == "men"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"Size Range": "Petite", "Size": "S"}, (None, "S", "petite")),
        ({"Farbe": "Blau", "Größe": "38", "Länge": "kurz"}, ("Blau", "38", "petite")),
        ({"attribute_pa_taglia": "42", "attribute_pa_colore": "Nero"}, ("Nero", "42", None)),
        ({"Waist": "28", "Length": "32"}, (None, "W28 L32", None)),
        ({"Title": "Navy / Medium"}, ("Navy", "Medium", None)),
        ({"Title": "Default Title"}, (None, None, None)),
        ({"Material": "Wool", "Sleeve Length": "Long", "Size": "M"}, (None, "M", None)),
    ],
)
def test_options_are_told_apart(options, expected):
    variant = variant_of(options)
    assert (variant.colour, variant.size, variant.length) == expected


def test_size_labels_are_known_in_each_language():
    sizes = [
        "XS/P",
        "X-Large",
        "Italian 40",
        "S 36/38",
        "W28 L32",
        "Einheitsgröße",
        "Taille unique",
        "GG",
        "2X",
    ]
    assert [label for label in sizes if not is_size(label)] == []
    assert [
        label for label in ["Size", "Navy", "Slim", "Petite", "Add to bag", "1080", ""] if is_size(label)
    ] == []


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            "Sold out;not in stock;0 in stock;https://schema.org/OutOfStock;out_of_stock;Notify me when available",
            False,
        ),
        ("Nicht verfügbar;Épuisé;No disponible;Esaurito;Niet op voorraad;Indisponível", False),
        ("In stock;10 in stock;InStock;preorder;Auf Lager;En stock;Disponibile;Op voorraad;Em estoque", True),
        (";ask;not sold out", None),
    ],
)
def test_stock_is_read_in_each_language_and_never_as_its_opposite(texts, expected):
    assert {text: read_availability(text) for text in texts.split(";")} == dict.fromkeys(
        texts.split(";"), expected
    )
