"""What the Dagster UI says, and what its buttons do, with the real web server and daemon."""

import socket

import pytest

from assets.runtime.stage import all_stages
from tests.homes import FILES, asked, price, set_price, wait_for
from tests.system.dagster_ui import DagsterUI

pytestmark = pytest.mark.soak


def with_their_neighbours(assets):
    """The UI adds the assets that one step makes together with those selected."""
    steps = [{table.name for table in stage.tables} for stage in all_stages()] + [{"warehouse", "report"}]
    return set(assets).union(*(step for step in steps if step & set(assets)))


def test_the_warehouse_is_unsynced_while_it_is_behind_and_materialize_unsynced_mends_it(
    little_home, serve_ui
):
    ui = DagsterUI(serve_ui(little_home))
    wait_for(lambda: ui.jobs()["dressform"])
    assert ui.unsynced() == set()

    with (little_home.root / "garments.csv").open("a") as garments:
        garments.write("maxi,dress,Maxi dress,90\n")
    assert ui.finish(ui.launch(assets=["sources/ours"])) == "SUCCESS"
    assert {"garments", "warehouse"} <= ui.unsynced()
    assert ui.finish(ui.launch(assets=with_their_neighbours(ui.unsynced()))) == "SUCCESS"
    assert asked(little_home, "SELECT count(*) FROM garments") == [(3,)]
    assert ui.unsynced() == set()

    little_home.settings_file.write_text(f"{FILES}[body]\npopulation = 300")
    assert {"population", "warehouse"} <= wait_for(ui.unsynced, every=2)
    assert ui.finish(ui.launch(assets=with_their_neighbours(ui.unsynced()))) == "SUCCESS"
    assert asked(little_home, "SELECT count(*) FROM population") == [(300,)]
    assert ui.unsynced() == set()

    little_home.settings_file.write_text(FILES + FILES.replace("ours", "new-one"))
    wait_for(lambda: "refresh_new_one" in ui.jobs()["dressform"], every=2)


def test_runs_before_a_reload_name_a_new_source_skip_a_removed_one_and_report_bad_settings(
    little_home, serve_dagster, webhook
):
    hook = f"webhook = '{webhook.url}'\n"
    little_home.settings_file.write_text(hook + FILES + FILES.replace("ours", "old"))
    ui = DagsterUI(serve_dagster(little_home))
    wait_for(lambda: ui.jobs()["dressform"])

    little_home.settings_file.write_text(hook + FILES + FILES.replace("ours", "new"))
    set_price(little_home, 80)
    assert ui.finish(run_id := ui.launch("everything")) == "SUCCESS"
    assert price(little_home) == 80
    assert "sources/old: skipped, as it is no longer in dressform.toml" in ui.log(run_id)
    assert "This run did not read `new`" in ui.log(run_id)
    assert webhook.posts == []

    little_home.settings_file.write_text(f"{hook}[sources.ours\n")
    assert ui.finish(run_id := ui.launch("everything")) == "FAILURE"
    (post,) = webhook.posts
    assert post["run_id"] == run_id
    assert "is not valid TOML" in post["errors"][0]


def test_a_cancelled_run_calls_no_webhook(make_home, serve_dagster, webhook):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        shop = f"[sources.shop]\nkind = 'shop'\nurl = 'http://127.0.0.1:{silent.getsockname()[1]}/'"
        ui = DagsterUI(serve_dagster(make_home(f"contact = 'a@b.test'\nwebhook = '{webhook.url}'\n{shop}")))
        wait_for(lambda: ui.jobs()["dressform"])
        run_id = ui.launch("everything")
        silent.settimeout(300)
        with silent.accept()[0]:
            ui.cancel(run_id)
            assert ui.finish(run_id) == "CANCELED"
    wait_for(lambda: "Process for run exited" in ui.log(run_id), every=2)
    assert webhook.posts == []
