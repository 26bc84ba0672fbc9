import pytest
from playwright.sync_api import expect

from orchestration.web.api.form import Answers, read_answers


@pytest.mark.parametrize(
    "typed",
    [
        {"height": "167.64", "weight": "63,5", "hips": "101.6"},
        {"units": "imperial", "feet": "5", "inches": "6", "weight": "140", "hips": "40", "height": "150"},
        {"units": "imperial", "height": "5’6”", "weight": "10 st", "hips": "101.6cm"},
        {"height": "1.6764", "weight": "140 lb", "hips": '40"', "feet": "4"},
    ],
)
def test_the_same_body_is_read_in_either_unit(typed):
    shopper, faults = read_answers(Answers(**typed))
    assert (shopper.height, shopper.weight, shopper.hips, faults) == (167.64, 63.5, 101.6, {})


@pytest.mark.parametrize(
    ("typed", "field", "advice"),
    [
        ({"weight": "60"}, "height", "give your height"),
        ({"height": "168"}, "form", "weight, bra size or usual size"),
        ({"height": "168", "bust": "36"}, "bust", "in cm, from 60 to 200"),
        ({"units": "imperial", "feet": "5", "weight": "55"}, "weight", "in pounds, from 67 to 661"),
        ({"units": "imperial", "feet": "5", "inches": "16", "weight": "140"}, "height", "feet and inches"),
    ],
)
def test_a_mistake_is_explained_in_her_own_units(typed, field, advice):
    shopper, faults = read_answers(Answers(**typed))
    assert (shopper, list(faults)) == (None, [field])
    assert advice in faults[field]


def test_typed_text_comes_back_as_text(service):
    response = service.post("/", data={"height": "168", "bra": '"><script>alert(1)</script>'})
    assert (response.status_code, response.headers["Cache-Control"]) == (422, "no-store")
    assert "<script>" not in response.text
    assert 'id="bra-fault"' in response.text


def test_a_shopper_on_a_phone_corrects_a_mistake_and_gets_her_sizes(service, phone):
    phone.goto(str(service.base_url))
    submit = phone.get_by_role("button")
    expect(submit).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth") <= phone.viewport_size["width"]
    phone.get_by_label("feet and pounds").check()
    phone.get_by_label("Height, feet").fill("5")
    phone.get_by_label("Height, inches").fill("6")
    phone.get_by_label("Weight").fill("14")
    phone.get_by_label("Bra size").fill("34C")
    submit.click()
    expect(phone.get_by_role("alert")).to_contain_text("in pounds")
    expect(phone.get_by_label("Weight")).to_be_focused()
    phone.get_by_label("Weight").fill("145")
    submit.click()
    expect(phone.locator("ol > li")).to_have_count(12)
    assert "5 ft 6" in phone.inner_text("main")
    assert phone.url.rstrip("/") == str(service.base_url).rstrip("/")
    phone.get_by_role("button", name="Change your answers").click()
    expect(phone.get_by_label("Weight")).to_have_value("145")


def test_the_openapi_page_runs_its_example_with_no_network(service, phone):
    requested = []
    phone.on("request", lambda request: requested.append(request.url))
    phone.goto(f"{service.base_url}/docs")
    phone.get_by_role("button", name="post /recommend", exact=False).first.click()
    with phone.expect_response("**/recommend") as answered:
        phone.get_by_role("button", name="Execute").click()
    assert len(answered.value.json()) == 20
    assert [url for url in requested if not url.startswith((str(service.base_url), "data:"))] == []
