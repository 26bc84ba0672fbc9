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
