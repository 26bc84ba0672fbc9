import re
from pathlib import Path

import pytest

from crawlers.parsing.categories import Categories
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.product import Rules, stock_by_size
from crawlers.parsing.pages.reader import read_page
from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary
from tests.crawlers.parsing.test_pages import DRESS, OFFER, table
from tests.crawlers.spiders.sites import markup
from warehouse.errors import UserError

MANUAL = Path(__file__).parents[3] / "docs" / "vocabulary.md"
SWEDISH = re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.S)[1]


def extended(tmp_path, text, encoding="utf-8"):
    (tmp_path / "vocabulary.toml").write_bytes(text.encode(encoding))
    return Vocabulary.of_home(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_manual_s_example_teaches_every_parser_a_new_language(tmp_path, encoding):
    vocabulary = extended(tmp_path, SWEDISH, encoding)
    body = f"""<nav class="breadcrumb"><a>Dam</a></nav><p>Modellen är 176 cm och bär storlek 36.</p>
        <select name="storlek"><option>36</option><option>38 - Slutsåld</option></select>
        {table("Storlek|Byst|Midja", "36|84|66", "38|88|70")}"""
    page = markup(DRESS | {"name": "Linneklänning", "offers": OFFER | {"availability": "InStock"}}, body)

    found = read_page(
        Document(page.encode(), ""), Rules(categories=Categories({}, vocabulary), vocabulary=vocabulary)
    )

    assert (found.category, found.audience) == ("dress", "women")
    assert stock_by_size(found.variants) == {"36": True, "38": False}
    assert {cell.dimension for cell in found.chart} == {"bust", "waist"}
    assert [model.stated() for model in found.models] == [{"height_cm": 176, "size": "36"}]
    assert vocabulary.digest != BUILT_IN.digest


def test_a_user_s_word_overrides_a_built_in_one_and_leaves_the_rest(tmp_path):
    categories = Categories({}, extended(tmp_path, '[en.categories]\ntop = ["cardigan"]'))
    assert (categories.of([], "Cardigans"), categories.of([], "Coats")) == ("top", "outerwear")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[sv.categories]\nfrock = "klänning"', r"\[sv.categories\] has no `frock`. It can have: dress"),
        ('[sv.garments]\ndress = "klänning"', "`sv.garments`"),
        ('[categories]\ndress = "klänning"', "`categories.dress`"),
        ("[sv", "is not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        extended(tmp_path, text)
