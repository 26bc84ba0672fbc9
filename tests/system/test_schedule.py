from tests.homes import FILES, asked, dagster_runs, finished_steps, started_run, wait_for

# Dagster allows no dash in the name of a job or a schedule.
SCHEDULED = """
[sources.my-shop]
kind = "files"
garments = "more.csv"
schedule = "* * * * *"
timezone = "Australia/Sydney"
"""


def test_a_schedule_fires_under_the_daemon_after_a_killed_run_and_its_change_is_published(
    little_home, serve_ui
):
    with started_run(little_home) as killed:
        next(finished_steps(killed))
    little_home.settings_file.write_text(f"{FILES}{SCHEDULED}")
    (little_home.root / "more.csv").write_text("garment,category,price\nmaxi,dress,90\n")
    serve_ui(little_home)
    wait_for(lambda: asked(little_home, "FROM garments WHERE source = 'my-shop'"), seconds=300)
    *_, scheduled, was_killed, _first = dagster_runs(little_home)
    assert scheduled.tags["dagster/schedule_name"] == "my_shop_schedule"
    assert was_killed.is_failure
