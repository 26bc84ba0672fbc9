import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import dagster as dg
import pytest
import yaml

from orchestration.execute import execute
from orchestration.instance import open_instance
from tests.homes import FILES, dagster_runs, price, set_price
from warehouse.history.store import SourceHistory
from warehouse.tables.catalogue import CRAWL_RUNS, GARMENTS


class Down(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503)


@pytest.fixture
def down():
    with ThreadingHTTPServer(("127.0.0.1", 0), Down) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_a_failing_source_fails_the_run_and_is_not_materialized_while_the_others_publish(little_home):
    lost = "[sources.lost-one]\nkind = 'files'\npeople = 'lost.csv'\nschedule = '0 3 * * 1'\n"
    little_home.settings_file.write_text(FILES + lost)
    set_price(little_home, 80)
    outcome = execute(little_home)
    (error,) = outcome.errors
    assert error.startswith("sources/lost-one: There is no")
    assert "sources/lost-one: No snapshot of it has been accepted yet." in outcome.warnings
    assert price(little_home) == 80
    assert dagster_runs(little_home)[0].is_failure
    with open_instance(little_home) as instance:
        assert instance.get_latest_materialization_event(dg.AssetKey(["sources", "lost-one"])) is None


def test_a_drop_is_refused_until_a_run_accepts_it(little_home):
    def active():
        return little_home.results.read(GARMENTS)["active"].to_pylist().count(True)

    (little_home.root / "garments.csv").write_text("garment,category\nwrap,dress\n")
    (error,) = execute(little_home, select="*garments").errors
    assert "products fell from 2 to 1" in error
    assert active() == 2
    assert "dressform run --accept-drop ours" in error
    assert "launch the job `refresh_ours`" in error
    launchpad = yaml.safe_load(error.split("`")[-2])["resources"]["dressform"]["config"]
    assert execute(little_home, select="*garments", **launchpad).errors == []
    assert active() == 1
    assert little_home.results.read(CRAWL_RUNS)["status"].to_pylist() == ["accepted", "refused", "accepted"]


def test_a_site_that_is_down_is_tried_again(make_home, down):
    home = make_home(
        f"contact = 'a@b.test'\n[sources.shop]\nkind = 'shop'\nurl = '{down}'\n"
        "retries = 0\nattempts = 2\nretry_wait = 0\n"
    )
    assert len(execute(home, select="sources/shop").errors) == 1
    assert SourceHistory.of(home, "shop").log.read()["runs"]["status"].to_pylist() == ["failed", "failed"]


def test_sources_whose_names_differ_only_in_punctuation_are_apart(make_home):
    names = ("a-b", "a_b", "a--b", "a_b_", "2024")
    home = make_home("".join(FILES.replace("ours", name) for name in names))
    set_price(home, 10)
    assert execute(home, select="*garments").errors == []
    assert {history.source for history in SourceHistory.all(home)} == set(names)


def test_the_run_and_the_rejects_asset_say_why_rows_were_rejected_and_name_nobody(little_home):
    little_home.settings_file.write_text(f"{FILES}people = 'people.csv'\nwears = 'wears.csv'")
    (little_home.root / "people.csv").write_text("person,height,bust,waist,hips\nZenobia,171,987,70,98\n")
    wears = "".join(f"Zenobia,lost{number},8\n" for number in range(40))
    (little_home.root / "wears.csv").write_text(f"person,garment,size\n{wears}")
    outcome = execute(little_home, "*rejects")
    assert any("40 of the 40 rows of wears.csv" in warning for warning in outcome.warnings)
    with open_instance(little_home) as instance:
        shown = instance.get_latest_materialization_event(dg.AssetKey("rejects")).asset_materialization
    reasons = shown.metadata["commonest reasons"].value
    assert reasons.splitlines()[2].endswith("| `40` |")
    assert not any(private in reasons + str(outcome) for private in ("Zenobia", "987"))
