from dataclasses import replace

import pytest

from orchestration.web.shopper import wording
from orchestration.web.shopper.advice import Advice, PhotoFit, Shopper

TAPED = {"height_cm": 167.64, "bust_cm": 96.52, "waist_cm": 80.01, "hips_cm": 104.14, "most_useful": None}
TAPED |= {"bust_sd_cm": 0, "waist_sd_cm": 0, "hips_sd_cm": 0}
FITS = {"size": "12", "alternative": None, "confidence": 0.9, "available": True, "score": 0.5}
ADVICE = Advice(Shopper(167.64), TAPED, "dress", [FITS], synthetic=False)


@pytest.mark.parametrize(
    ("imperial", "expected"),
    [
        (False, "height 168, bust 97, waist 80, hips 104 cm"),
        (True, "height 5 ft 6, bust 38, waist 31.5, hips 41 in"),
    ],
)
def test_she_is_answered_in_her_own_units(imperial, expected):
    assert wording.body_in_words(replace(ADVICE, shopper=Shopper(167.64, imperial=imperial))) == expected


@pytest.mark.parametrize(
    ("garment", "expected"),
    [
        (FITS, "Take size 12"),
        (FITS | {"confidence": 0.5}, "Try size 12"),
        (FITS | {"confidence": 0.4, "alternative": "14"}, "Try size 12 or 14"),
        (FITS | {"available": False}, None),
        (FITS | {"available": None, "size": None}, None),
    ],
)
def test_only_a_size_that_is_sure_and_in_stock_is_stated_flatly(garment, expected):
    assert wording.size_sentence(garment) == expected


@pytest.mark.parametrize(
    ("garment", "expected"),
    [
        (FITS | {"available": False}, "Size 12 is sold out."),
        (FITS | {"available": False, "size": None}, "It is not made in your size."),
        (FITS | {"available": None, "size": None}, "Too little is known of its sizes to choose one."),
    ],
)
def test_a_garment_with_no_size_says_why(garment, expected):
    assert wording.why_no_size(garment) == expected


def test_an_estimate_names_the_fact_that_would_help_most():
    estimated = replace(ADVICE, body=TAPED | {"bust_sd_cm": 4.2, "most_useful": "bra"})
    assert "bust 97 ± 4, waist 80," in wording.body_in_words(estimated)
    assert wording.estimate_note(estimated).endswith("Your bra size would help most.")
    assert wording.estimate_note(ADVICE) is None


def test_that_nothing_comes_in_her_size_is_said_before_anything_else():
    shopper = Shopper(168, photo=PhotoFit([96, 80, 104], [None, 8, 8], [0] * 10, "open", contradicts=True))
    advice = replace(ADVICE, shopper=shopper, garments=[FITS | {"available": False}], warning="Less certain.")
    first, second, third = wording.notices(advice)
    assert first.startswith("Nothing here comes in your size")
    assert second.startswith("Your photo shows a body far from")
    assert third == "Less certain."
    assert wording.notices(ADVICE) == []
