"""The home's Dagster instance: its run history and the state of its schedules."""

from pathlib import Path

import dagster as dg
from filelock import FileLock

from warehouse.home import Home
from warehouse.store.files import write_atomically

_DAGSTER_YAML = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
# Runs queue on the home's lock. Dagster's own limit is off, since a killed run would keep its slot.
concurrency:
  runs:
    max_concurrent_runs: -1
retention:
  schedule:
    purge_after_days: 90
"""


def dagster_home(home: Home) -> Path:
    """The home's DAGSTER_HOME. Its dagster.yaml is written once, and is then the user's to edit."""
    folder = home.store / "dagster"
    if not (folder / "dagster.yaml").exists():
        write_atomically(folder / "dagster.yaml", _DAGSTER_YAML)
    return folder


def open_instance(home: Home) -> dg.DagsterInstance:
    with FileLock(dagster_home(home) / "opening.lock"):  # Two first runs would race to create the databases.
        return dg.DagsterInstance.from_config(str(dagster_home(home)))
