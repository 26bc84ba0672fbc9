import json
import tomllib

import pytest
from click.testing import CliRunner

from crawlers.settings import FilesSource
from orchestration.cli.probe import command

ORDERS = """Orders, March

Client No;Article;Kind;How did it go?;Customer Height (cm);Product weight;Ordered
1001;A1;thingummy;runs small;170;0.3;13/03/2026
1002;A2;Kleid;true to size;165;0.4;14/03/2026
"""


def probe(runner, text):
    path = runner.home.root / runner.write("file.csv", text)
    result = CliRunner().invoke(
        command, [str(path), "--json", "--home", str(runner.home.root)], catch_exceptions=False
    )
    return json.loads(result.output)


def test_probe_suggests_settings_with_which_a_run_reads_what_it_showed(runner):
    read = probe(runner, ORDERS)
    settings = tomllib.loads(read["settings"])["sources"]["ours"]
    assert settings["columns"] == {
        "Client No": "person",
        "Article": "garment",
        "Kind": "category",
        "How did it go?": "fit",
        "Customer Height (cm)": "height",
        "Ordered": "date",
    }
    assert '# "thingummy" =' in read["settings"]
    purchases = runner.read(FilesSource(**settings)).purchases
    assert (
        [each.fit for each in purchases]
        == [each["fit"] for each in read["first_purchases"]]
        == ["small", "fit"]
    )


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("name,height,wiast\nAda,170,70", "a table of people"),
        ("id,title,availability\na,Red dress,out of stock", "a table of garments"),
        ("garment,size,bust\na,S,90", "a table of sizes"),
        ("person,garment,size\nAda,a,S", "a table of wears"),
        ("person,garment,size,rating\nAda,a,S,5", "a table of purchases"),
        ("Handle,Title,Option1 Name,Option1 Value\na,Red dress,Size,S", "Shopify product CSV"),
    ],
)
def test_probe_tells_which_table_or_export_a_file_is(runner, text, kind):
    assert probe(runner, text)["format"] == kind


def test_probe_shows_the_columns_of_a_table_that_would_be_refused(runner):
    read = probe(runner, "person,bust\na,34\nb,36\nc,38")
    assert "`bust (in)`" in read["refused"]
    assert [each["read_as"] for each in read["columns"]] == ["person", "bust"]
