from datetime import date

import pytest

from crawlers.parsing.celebrities.profiles import read_profile
from crawlers.parsing.pages.document import Document
from tests.crawlers.parsing.test_pages import read
from tests.crawlers.spiders.sites import product


def profile(*paragraphs):
    page = "<h1>Ava Stone</h1><p>Height: 168 cm</p>" + "".join(f"<p>{text}</p>" for text in paragraphs)
    return read_profile(Document(page.encode(), "http://stars.test/ava"), date(2027, 6, 1))


@pytest.mark.parametrize(
    "text",
    [
        "Ava Stone, 15, is an actress.",
        "Ava Stone (16) stars in two films.",
        "Fans love the 15-year-old.",
        "The fifteen-year-old actress lives in Leeds.",
        "She’s 15 years old.",
        "She is 17.",
        "She turns 16 in May.",
        "Age in 2027: 15",
        "Age (as of 2026): 16 years",
        "How old is Ava Stone? 14",
        "Ava, aged 15, sings.",
        "Ava Stone is a 15 y/o dancer.",
        "She is 15 years of age.",
        "Age: 34</p><p>In truth she is only 16 years old.",
    ],
)
def test_a_profile_that_gives_an_age_under_18_yields_nothing(text):
    found = profile(text)
    assert (found.under_18, found.name, found.facts) == (True, None, {})


@pytest.mark.parametrize(
    "text",
    [
        "Ava Stone, 35, is an actress.",
        "Age in 2027: 35",
        "Age in 2015: 15",
        "She is twenty-five years old.",
        "She began at the age of 12, when she was 12 years old.",
        "As a 12-year-old she sang.",
        "Her daughter is 5 years old.",
        "She lives with her 5-year-old son.",
        "She is 5 feet 6 and she is 5'6\".",
        "Born: 3 March 1990</p><p>The 15-year-old was discovered in 2005.",
    ],
)
def test_an_adult_s_past_and_her_children_do_not_make_her_a_minor(text):
    assert profile(text).facts == {"height_cm": 168}


def test_a_child_model_leaves_no_note_or_photo_though_her_age_is_given_only_once():
    body = '<li><img src="/i/mia.jpg"><p>Mia is 150cm and wears size 6</p></li>'
    found = read(product("a", description="Linen. Mia is 12 years old.", body=body))

    assert (found.models, found.description, found.describes_minor) == ([], "Linen.", True)
    assert not [picture for picture in found.pictures if "mia" in picture.url]


def test_a_shop_s_anniversary_is_not_a_child_s_age():
    found = read(
        product("a", description="Model is 175cm.", body="<p>Linen.</p><p>Acme is 10 years old!</p>")
    )

    assert ([model.height_cm for model in found.models], found.describes_minor) == ([175], False)


@pytest.mark.parametrize(
    ("text", "is_minor"),
    [
        ("Ava ist 15 Jahre alt.", True),
        ("Alter: 16", True),
        ("Elle a 15 ans.", True),
        ("Ava tiene 16 años.", True),
        ("Età: 14", True),
        ("Ava is 15 jaar oud.", True),
        ("Data de nascimento: 3 de março de 2012", True),
        ("Ava ist 35 Jahre alt.", False),
        ("Elle a débuté il y a 15 ans, à l'âge de 12 ans.", False),
        ("Su hija tiene 5 años.", False),
        ("Sa fille a 5 ans.", False),
        ("Geboren am 3. März 1990", False),
    ],
)
def test_a_profile_s_age_is_read_in_any_language(text, is_minor):
    assert profile(text).under_18 == is_minor


@pytest.mark.parametrize(
    "note",
    [
        "Le mannequin a 15 ans, mesure 170 cm et porte une taille 34.",
        "Léa a 15 ans, mesure 170 cm et porte une taille 34.",
        "Mannequin : Léa, âge : 16, 170 cm, porte une taille 34",
        "Unser 16-jähriges Model ist 170 cm groß und trägt Größe XS.",
        "Model: Mia, Alter: 15, Größe 168 cm, trägt XS",
        "Nuestra modelo de 16 años mide 168 cm y lleva la talla XS.",
        "Ons 15-jarige model is 168 cm lang en draagt maat XS.",
        "Modelo: Bia. Idade: 14. Altura: 165 cm",
        "Mia is 17 and 5'8\" tall, she wears a size 6",
        "Model is 146cm tall and wears age 10",
        "Model is 150 cm tall and wears size 152",
        "Model is 128 cm tall",
    ],
)
def test_a_model_who_is_a_child_by_her_age_size_or_height_is_left_out(note):
    found = read(product("a", description=f"Linen. {note}"))

    assert (found.models, found.describes_minor) == ([], True)


def test_a_garment_s_height_is_not_a_child_s():
    found = read(product("a", description="Model is wearing size 8, garment height 135 cm"))

    assert [(model.size, model.height_cm) for model in found.models] == [("8", None)]
