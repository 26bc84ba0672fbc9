import csv

import pytest
from PIL import Image
from playwright.sync_api import expect

from orchestration.web.pages.pictures import data_uri
from orchestration.web.study import render_study

PICTURE = data_uri(Image.new("RGB", (200, 360), "teal"))
PAIRS = 6


@pytest.fixture
def study(phone, tmp_path):
    things = {
        "body": {"pictures": [PICTURE, PICTURE], "label": "A mannequin"},
        "wrap": {"pictures": [PICTURE], "label": "Wrap dress, red"},
        "wordy": {"text": f"Shift dress\n{'x' * 200}\n{'Soft and easy to wear. ' * 20}"},
    }
    questions = [{"form": "garment_pair", "bodies": ["body"], "garments": ["wrap", "wordy"]}] * PAIRS
    page = render_study(
        {"id": "test", "synthetic": True, "things": things, "mannequins": {}, "questions": questions}
    )
    (tmp_path / "study.html").write_text(page, encoding="utf-8")
    phone.goto((tmp_path / "study.html").as_uri())
    return phone


def answered(page):
    return page.locator("#progress").evaluate("progress => progress.value")


def answer_by_keyboard(page):
    page.locator("#choices button").first.press("Enter")


def saved_rows(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    return list(csv.DictReader(download.value.path().read_text().splitlines()))


def test_a_double_tap_answers_one_question(study):
    study.evaluate("""() => {
        const taps = [1, 2].map(() => new MouseEvent("click", {detail: 1}));
        for (const tap of taps) document.querySelector("#choices button").dispatchEvent(tap);
    }""")
    assert answered(study) == 1
    study.wait_for_timeout(600)
    study.locator("#choices button").first.tap()
    assert answered(study) == 2


def test_on_a_phone_the_next_question_starts_in_view_with_the_focus(study):
    study.get_by_role("button", name="Skip").tap()
    expect(study.locator("#prompt")).to_be_in_viewport(ratio=1)
    expect(study.locator("#prompt")).to_be_focused()


def test_a_long_word_stays_on_the_screen(study):
    assert study.evaluate("document.documentElement.scrollWidth") == study.viewport_size["width"]


def test_a_picture_button_has_a_label(study):
    expect(study.get_by_role("button", name="Wrap dress, red")).to_be_visible()


def test_a_second_tab_adds_to_the_answers_of_the_first(study):
    second = study.context.new_page()
    second.goto(study.url)
    for count in (1, 2, 3):
        answer_by_keyboard(study)
        expect(second.locator("#progress")).to_have_js_property("value", count)
    answer_by_keyboard(second)
    expect(study.locator("#progress")).to_have_js_property("value", 4)
    assert len(saved_rows(study)) == 4


def test_another_judge_in_a_second_tab_leaves_the_first_judge_alone(study):
    answer_by_keyboard(study)
    answer_by_keyboard(study)
    second = study.context.new_page()
    second.on("dialog", lambda dialog: dialog.accept())
    second.goto(study.url)
    second.get_by_role("button", name="another judge").click()
    answer_by_keyboard(second)
    study.reload()
    hers, others = saved_rows(study), saved_rows(second)
    assert (len(hers), len(others)) == (2, 1)
    assert hers[0]["judge"] != others[0]["judge"]
