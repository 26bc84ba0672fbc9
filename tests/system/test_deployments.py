"""Dressform inside somebody else's Dagster deployment, whose instance is on Postgres."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import dagster as dg
import pytest

from tests.homes import FILES, free_port, price, set_price, started, wait_for
from tests.system.dagster_ui import DagsterUI

HOST = """
import dagster as dg

@dg.asset(group_name="sources")
def garments():
    pass

job = dg.define_asset_job("everything", [garments])
defs = dg.Definitions([garments], jobs=[job], executor=dg.multiprocess_executor)
"""
MERGING = """
import dagster as dg
from orchestration.pipeline import dressform_definitions
import host

defs = dg.Definitions.merge(host.defs, dressform_definitions({home!r}, key_prefix="fit"))
"""


@pytest.fixture
def postgres():
    """The address of a new Postgres server."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        pytest.skip("Postgres is not installed")
    programs, port = Path(found).resolve().parent, str(free_port())
    with TemporaryDirectory(dir="/tmp") as folder:
        # Postgres refuses to run as root.
        options = {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}
        if options["user"]:
            shutil.chown(folder, options["user"])
        subprocess.run([programs / "initdb", "-D", folder, "-U", "test", "--no-sync"], check=True, **options)
        with started(
            programs / "postgres", "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", port, "-F", **options
        ):
            ready = [
                programs / "pg_isready",
                "-q",
                "-U",
                "test",
                "-d",
                "postgres",
                "-h",
                "127.0.0.1",
                "-p",
                port,
            ]
            wait_for(lambda: subprocess.run(ready).returncode == 0)
            yield f"postgresql+psycopg2://test@127.0.0.1:{port}/postgres"


@pytest.mark.parametrize(
    "merged", [pytest.param(True, id="merged"), pytest.param(False, id="separate", marks=pytest.mark.soak)]
)
def test_dressform_runs_beside_a_hosts_assets_of_the_same_names(
    make_home, serve_dagster, postgres, tmp_path, merged
):
    home = make_home(FILES)
    set_price(home, 80)
    (tmp_path / "host.py").write_text(HOST)
    (tmp_path / "merging.py").write_text(MERGING.format(home=str(home.root)))
    locations = (
        {"dressform": "merging"} if merged else {"host": "host", "dressform": "orchestration.definitions"}
    )
    storage = f"storage: {{postgres: {{postgres_url: '{postgres}'}}}}"
    ui = DagsterUI(serve_dagster(home, locations, storage, DRESSFORM_KEY_PREFIX="fit"))
    wait_for(lambda: all(ui.jobs().values()))
    assert {"everything", "fit_everything", "fit_refresh_ours"} <= set().union(*ui.jobs().values())

    assert ui.finish(run_id := ui.launch("fit_everything")) == "SUCCESS"
    assert price(home) == 80
    assert "Executing steps in process" in ui.log(run_id)
    assert ui.unsynced() == {"garments"}

    # The Materialize button uses the code location's executor, which is the host's when they are merged.
    set_price(home, 70)
    assert (
        ui.finish(run_id := ui.launch(assets=["fit/sources/ours", "fit/warehouse", "fit/report"]))
        == "SUCCESS"
    )
    assert price(home) == 70
    assert ("multiprocess executor" in ui.log(run_id)) == merged
    assert ui.unsynced() == {"garments"}
    with dg.DagsterInstance.from_config(str(tmp_path)) as instance:
        assert "Postgres" in instance.info_str()
        assert instance.get_run_by_id(run_id).is_success
