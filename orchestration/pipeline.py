"""The whole pipeline of one home, as Dagster definitions."""

import multiprocessing
import os
from pathlib import Path

import dagster as dg

from assets.runtime.naming import Naming
from assets.runtime.run import Run
from assets.runtime.stage import all_stages
from assets.runtime.stage_assets import stage_asset
from assets.settings import Settings, parse_settings, read_settings_file
from assets.sources.source_assets import source_assets
from orchestration.publishing import publish_first_model, publishing_assets
from orchestration.resource import run_resource
from orchestration.schedules import jobs_and_schedules
from warehouse.home import Home
from warehouse.store.results import digest


def dressform_definitions(home: str | Path, key_prefix: str | None = None) -> dg.Definitions:
    """The assets, jobs, schedules and resource of the home in a folder, ready for `Definitions.merge`.

    `key_prefix` goes before every asset key, and before the name of every job, schedule, op, group
    and resource. The jobs select only these assets, and bring their own executor.
    """
    found = Home.find(home)
    # Dagster plans a run from the definitions that its code server loaded, and then loads them again in a
    # child process. The two must agree though the file has changed, so the child inherits the server's text.
    variable = f"DRESSFORM_LOADED_SETTINGS_{digest(found.root)}"
    if not (multiprocessing.parent_process() and variable in os.environ):
        # With no settings file the graph still loads, and a run says how to write one.
        os.environ[variable] = read_settings_file(found) if found.settings_file.exists() else ""
    return build_definitions(found, parse_settings(found, os.environ[variable]), key_prefix)


def build_definitions(home: Home, settings: Settings, key_prefix: str | None = None) -> dg.Definitions:
    naming, configured = Naming(key_prefix), Run(home, settings)
    sources = source_assets(settings, naming)
    stages = [stage_asset(stage, configured, naming, publish_first_model) for stage in all_stages()]
    publishing = publishing_assets([spec for a in (*sources.values(), *stages) for spec in a.specs], naming)
    jobs, schedules = jobs_and_schedules(home, settings, sources, [*stages, publishing], naming)
    return dg.Definitions(
        assets=[*sources.values(), *stages, publishing],
        jobs=jobs,
        schedules=schedules,
        resources={naming.resource: run_resource(home)},
    )
