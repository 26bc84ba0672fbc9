import json
import os
import subprocess
import time
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from orchestration.demo.truth import SMALL
from orchestration.demo_home import prepare_demo
from orchestration.execute import execute
from tests.homes import (
    DRESSFORM,
    answers,
    contents,
    copy_home,
    environment,
    finished_steps,
    free_port,
    started,
    started_run,
    wait_for,
)
from warehouse.home import Home


@dataclass
class Reference:
    """A run of the small demo that nothing disturbed."""

    before: Home
    """Published, but with no source read yet."""
    after: Home
    tables: dict
    seconds: dict
    """How long each step took, in the order that they ran."""


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    before = Home(tmp_path_factory.mktemp("small").resolve())
    prepare_demo(before, seed=1, size=SMALL)
    settings = before.settings_file.read_text()
    before.settings_file.write_text("")
    assert execute(before).errors == []
    before.settings_file.write_text(settings)

    after = copy_home(before, tmp_path_factory.mktemp("reference"))
    seconds = {}
    with started_run(after) as run:
        last = time.monotonic()
        for step in finished_steps(run):
            seconds[step], last = time.monotonic() - last, time.monotonic()
        assert run.wait() == 0
    return Reference(before, after, contents(after), seconds)


@pytest.fixture
def serve(tmp_path):
    """Start a command that takes `--port`, and return its address once it answers."""
    with ExitStack() as running, (tmp_path / "ui.log").open("w") as log:

        def start(*command, **options):
            port = free_port()
            ui = running.enter_context(
                started(*command, "--port", str(port), stdout=log, stderr=subprocess.STDOUT, **options)
            )
            wait_for(lambda: answers(port) or ui.poll() is not None)
            assert ui.poll() is None, (tmp_path / "ui.log").read_text()
            return f"http://127.0.0.1:{port}"

        yield start


@pytest.fixture
def serve_ui(serve):
    """Start `dressform ui` on a home, and return its address."""
    return lambda home: serve(DRESSFORM, "ui", "--home", home.root)


@pytest.fixture
def serve_dagster(serve, tmp_path):
    """Start plain `dagster dev` with an instance in `tmp_path`. `locations` gives each one's module."""

    def start(home, locations=None, instance_yaml="", **variables):
        modules = (locations or {"dressform": "orchestration.definitions"}).items()
        entries = [
            {"python_module": {"module_name": module, "location_name": name}} for name, module in modules
        ]
        (tmp_path / "workspace.yaml").write_text(json.dumps({"load_from": entries}))
        (tmp_path / "dagster.yaml").write_text(f"telemetry: {{enabled: false}}\n{instance_yaml}")
        variables |= {"DAGSTER_HOME": tmp_path, "DRESSFORM_HOME": home.root}
        variables["PATH"] = f"{DRESSFORM.parent}{os.pathsep}{os.environ['PATH']}"
        return serve("dagster", "dev", "--host", "127.0.0.1", cwd=tmp_path, env=environment(**variables))

    return start
