"""Runs the pipeline in this process, and logs to the home's Dagster instance, where the UI shows it."""

import shutil
import sqlite3
import warnings
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import dagster as dg
from sqlalchemy.exc import OperationalError

from assets.runtime.failures import DISK_FULL
from assets.settings import load_settings
from orchestration.instance import open_instance
from orchestration.outcome import Outcome, outcome_of
from orchestration.pipeline import build_definitions
from warehouse.errors import UserError
from warehouse.home import Home

NEARLY_FULL_BYTES = 20 * 10**6


def execute(
    home: Home,
    select: str | None = None,
    overrides: Mapping[str, Any] | None = None,
    accept_drop: Sequence[str] = (),
) -> Outcome:
    """Materialize everything, or the comma-separated selections in `select`."""
    definitions = build_definitions(home, load_settings(home, overrides))
    keys = _selected(definitions, select) if select else None
    config = {
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
        "resources": {"dressform": {"config": {**(overrides or {}), "accept_drop": list(accept_drop)}}},
    }
    try:
        with open_instance(home) as instance:
            result = definitions.resolve_job_def("everything").execute_in_process(
                config, instance=instance, raise_on_error=False, asset_selection=keys
            )
            outcome = outcome_of(instance, result.run_id)
    except (OSError, OperationalError, sqlite3.OperationalError) as error:
        # Dagster cannot report that its own log is out of room, and SQLite may call it any I/O error.
        if shutil.disk_usage(home.root).free < NEARLY_FULL_BYTES:
            raise UserError(DISK_FULL) from error
        raise
    if not (result.success or outcome.errors):
        outcome.errors.append("The run was stopped. Run it again to finish; the last release stays.")
    return outcome


def _selected(definitions: dg.Definitions, select: str) -> list[dg.AssetKey]:
    graph = definitions.resolve_asset_graph()
    keys: set[dg.AssetKey] = set()
    for term in filter(None, map(str.strip, select.split(","))):
        try:
            with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
                found = dg.AssetSelection.from_string(term).required_multi_asset_neighbors().resolve(graph)
        except dg.DagsterError:
            found = set()
        if not found:
            names = [key.to_user_string() for key in graph.get_all_asset_keys()]
            close = get_close_matches(term.strip("*+"), names, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else "Name a table, `sources/NAME` or `group:NAME`."
            raise UserError(f"`{term}` selects no asset. {hint}")
        keys |= found
    return sorted(keys)
