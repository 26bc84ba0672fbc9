from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlers.parsing.sizes import size_rank
from crawlers.parsing.units import (
    PLAUSIBLE,
    UnitError,
    parse_bra,
    parse_length,
    parse_measurement,
    parse_range,
    parse_weight,
)

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
gap = st.sampled_from(["", " ", "\u00a0", "\u2009"])
mark = st.sampled_from(".,")
case = st.sampled_from([str.lower, str.upper, str.title])
CM_IN = {"cm": 1, "cms": 1, "centimetres": 1, "mm": 0.1, "in": 2.54, "inches": 2.54, '"': 2.54, "”": 2.54}
KG_IN = {"kg": 1, "kgs": 1, "kilos": 1, "lb": 0.45359237, "lbs": 0.45359237, "pounds": 0.45359237}


@seeded
@given(st.integers(10, 9999), st.sampled_from(list(CM_IN)), gap, mark, case)
def test_a_length_reads_the_same_however_it_is_spelt(tenths, unit, gap, mark, case):
    text = case(f"{tenths // 10}{mark}{tenths % 10}{gap}{unit}")
    assert parse_length(text) == pytest.approx(tenths / 10 * CM_IN[unit], abs=0.006)


@seeded
@given(st.integers(300, 3000), st.sampled_from(list(KG_IN)), gap, mark, case)
def test_a_weight_reads_the_same_however_it_is_spelt(tenths, unit, gap, mark, case):
    text = case(f"{tenths // 10}{mark}{tenths % 10}{gap}{unit}")
    assert parse_weight(text) == pytest.approx(tenths / 10 * KG_IN[unit], abs=0.006)


@seeded
@given(
    st.integers(4, 6),
    st.integers(0, 11),
    st.sampled_from([("", 0), ("½", 0.5), (" 1/2", 0.5), (".5", 0.5), (" ¾", 0.75)]),
    st.sampled_from(["{}'{}\"", "{}' {}", "{}’{}”", "{}′ {}″", "{}ft {}in", "{} feet {} inches", "{}'-{}''"]),
)
def test_feet_and_inches_add_up(feet, inches, fraction, form):
    expected = (12 * feet + inches + fraction[1]) * 2.54
    assert parse_measurement("height", form.format(feet, f"{inches}{fraction[0]}")) == pytest.approx(
        expected, abs=0.006
    )


@seeded
@given(
    st.integers(140, 199), st.sampled_from(["{i} ({m})", "{m} ({i})", "{m} / {i}", "{i}/{m}", "{i} or {m}"])
)
def test_of_two_statements_the_metric_one_wins(cm, form):
    feet, inches = divmod(round(cm / 2.54), 12)
    assert parse_measurement("height", form.format(m=f"{cm} cm", i=f"{feet}'{inches}\"")) == cm


@seeded
@given(st.integers(40, 150), st.integers(0, 20), st.sampled_from(["-", " - ", "–", " to "]), st.booleans())
def test_a_range_shares_its_unit(low, width, dash, in_inches):
    factor, unit = (2.54, "in") if in_inches else (1, "cm")
    expected = (low * factor, (low + width) * factor)
    assert parse_range(f"{low}{dash}{low + width}{unit}") == pytest.approx(expected, abs=0.006)


@seeded
@given(
    st.sampled_from(list(PLAUSIBLE)),
    st.text(max_size=12) | st.text("0123456789.,/-'\" cmine()½", max_size=12),
)
def test_any_text_is_a_plausible_value_or_a_unit_error(field, text):
    low, high = PLAUSIBLE[field]
    with suppress(UnitError):
        assert low <= parse_measurement(field, text) <= high
    with suppress(UnitError):
        least, most = parse_range(text)
        assert 0 <= least <= most
    with suppress(UnitError):
        assert 26 <= parse_bra(text)[0] <= 56


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("height", "1,68", 168),
        ("height", "1m68", 168),
        ("height", "1.685E+02", 168.5),
        ("height", "5-8", 172.72),
        ("height", "1,680 mm", 168),
        ("bust", '36-1/2"', 92.71),
        ("weight", "126 lbs (57 kg)", 57),
        ("weight", "9st 7", 60.33),
    ],
)
def test_other_usual_spellings(field, text, expected):
    assert parse_measurement(field, text) == expected


@pytest.mark.parametrize("text", ["", "tall", "-170", "170-175", "170 kg", "nan", "inf", "17 0", "5.8"])
def test_what_is_not_one_height_is_refused(text):
    with pytest.raises(UnitError):
        parse_measurement("height", text)


def test_inches_given_as_centimetres_say_how_to_write_them():
    with pytest.raises(UnitError, match="for inches, write 36in"):
        parse_measurement("bust", "36")


@pytest.mark.parametrize("text", ["34C", "34 c", "75C", "EU 75 C", "12C", "FR 90C", "34C (US) / 75C (EU)"])
def test_bra_sizes_of_every_country_agree(text):
    assert parse_bra(text) == (34, "C")


def test_size_labels_sort_as_they_fit():
    ranks = [size_rank(label) for label in ("XS", "XS/S", "Small", "S-M", "AU 12", "L/14", "XL", "2XL", "20")]
    assert ranks == sorted(set(ranks))
    assert (size_rank("2 (10-12)"), size_rank("OneSize"), size_rank("sample")) == (11, None, None)
