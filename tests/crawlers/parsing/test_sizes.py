import pytest

from crawlers.parsing.sizes import read_size, size_label, size_rank


@pytest.mark.parametrize(
    ("text", "name", "system", "length"),
    [
        ("IT 40", "40", "it", None),
        ("40 IT", "40", "it", None),
        ("Size: uk12", "12", "uk", None),
        ("US 8 / UK 12", "8", "us", None),
        ("M (EU 38)", "38", "eu", None),
        ("UK 8-10", "8/10", "uk", None),
        ("US 2X", "2X", "us", None),
        ("12 Petite", "12", None, "petite"),
        ("12P", "12", None, "petite"),
        ("10 (Short)", "10", None, "petite"),
        ("US 14 / Tall", "14", "us", "tall"),
        ("10R", "10", None, "regular"),
        ("PM", "M", None, "petite"),
        ("XLT", "XL", None, "tall"),
        ("Petite/Small", "XS/S", None, None),
        ("Extra-Small", "XS", None, None),
        ("2XL", "XXL", None, None),
        ("W28 L34", "28", None, "tall"),
        ("28x30", "28", None, "petite"),
        ("O/S", "One Size", None, None),
    ],
)
def test_a_label_is_split_into_its_size_its_system_and_its_length(text, name, system, length):
    label = read_size(text)
    assert (label.name, label.system, label.length) == (name, system, length)


def test_zeros_are_ordered_and_an_age_is_no_size():
    assert [size_rank(label) for label in ("000", "00", "0", "2", "18W", "4Y")] == [-4, -2, 0, 2, 18, None]


def test_spellings_of_one_size_compare_equal_and_lengths_do_not():
    assert size_label("AU 12") == size_label("12 Regular") == size_label("12.0") == "12"
    assert size_label("12P") == size_label("Petite 12") != size_label("12")
