"""Dagster's own state, which lives in the home's store."""

from pathlib import Path

from warehouse.home import Home
from warehouse.store.files import write_atomically

_DAGSTER_YAML = b"""\
telemetry:
  enabled: false
nux:
  enabled: false
# Runs queue on the home's lock, which a killed run cannot keep, and not on Dagster's count of runs.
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
