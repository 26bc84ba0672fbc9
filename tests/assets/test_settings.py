import re

import pytest

from assets.settings import load_settings
from crawlers.settings import KINDS
from orchestration.cli.init import TEMPLATE
from warehouse.errors import UserError

FILES = "[sources.ours]\nkind = 'files'\npeople = 'people.csv'\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("contcat = 'a@example.com'", "`contcat` is not a setting. Did you mean `contact`?"),
        ("[evaluation]\nrun = 3", "`evaluation.run` is not a setting. Did you mean `runs`?"),
        (FILES + "peple = 'x'", "`sources.ours.peple` is not a setting. Did you mean `people`?"),
        ("[sources.a]\nkind = 'shop'\nulr = 'x'", "`sources.a.ulr` is not a setting. Did you mean `url`?"),
        (
            "[sources.a]\nkind = 'shop'\nurl = 'https://example.com'\nselectors.prise = 'b'",
            "`sources.a.selectors.prise` is not a setting. Did you mean `price`?",
        ),
        ("[sources.a]\nkind = 'shops'", "`sources.a.kind` cannot be `shops`. Did you mean `shop`?"),
        ("[sources.a]\npath = 'x'", "`sources.a` needs a `kind`"),
        ("[sources.a]\nkind = 'vibe-release'", "`sources.a.path` is required."),
        (FILES.replace("ours", "'../up'"), "the source name `../up` may hold only letters"),
        (FILES + FILES.replace("ours", "Ours"), "`ours` and `Ours` differ only in case"),
        ("device = 'gpu'", "`device`: Input should be 'auto', 'cpu' or 'cuda'"),
        ("device = cpu", "is not valid TOML"),
    ],
)
def test_a_mistake_in_the_settings_is_named_in_one_line(make_home, text, message):
    with pytest.raises(UserError, match=re.escape(message)) as raised:
        load_settings(make_home(text))
    assert "\n" not in str(raised.value)


def test_overrides_are_merged_key_by_key_and_validated(make_home):
    home = make_home(FILES + "[evaluation]\nruns = 3\nseed = 7")
    settings = load_settings(home, {"evaluation": {"runs": 4}, "sources": {"ours": {"role": "train"}}})
    assert (settings.evaluation.runs, settings.evaluation.seed) == (4, 7)
    assert (settings.sources["ours"].role, settings.sources["ours"].people) == ("train", "people.csv")
    with pytest.raises(UserError, match=r"or its overrides: `evaluation\.runs`"):
        load_settings(home, {"evaluation": {"runs": 0}})


def test_a_file_saved_by_notepad_reads_the_same(make_home):
    assert load_settings(make_home("\ufeff" + FILES.replace("\n", "\r\n"))) == load_settings(make_home(FILES))


def test_the_template_names_no_source_until_it_is_uncommented_and_then_every_kind(make_home):
    template = TEMPLATE.read_text(encoding="utf-8")
    assert load_settings(make_home(template)).sources == {}
    uncommented = re.sub(r"^# (?=\[|\w+ = )", "", template, flags=re.MULTILINE)
    kinds = {source.kind for source in load_settings(make_home(uncommented)).sources.values()}
    assert kinds == set(KINDS)
