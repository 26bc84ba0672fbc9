"""The whole pipeline of one home, as Dagster definitions."""

import dagster as dg

import assets
from assets.runtime.run import Run
from assets.runtime.stage import Stage
from assets.runtime.stage_assets import stage_asset
from assets.settings import Settings
from assets.sources.source_assets import source_assets
from orchestration.publishing import publishing_assets
from orchestration.resource import run_resource
from orchestration.schedules import jobs_and_schedules
from warehouse.home import Home
from warehouse.registry import declared_in


def build_definitions(home: Home, settings: Settings) -> dg.Definitions:
    sources = source_assets(settings)
    source_keys = [source.key for source in sources]
    stages = [stage_asset(stage, source_keys, Run(home, settings)) for stage in declared_in(assets, Stage)]
    jobs, schedules = jobs_and_schedules(home, settings)
    return dg.Definitions(
        assets=[*sources, *stages, publishing_assets()],
        jobs=jobs,
        schedules=schedules,
        resources={"dressform": run_resource(home)},
        # A process for each step would cost more than most steps do.
        executor=dg.in_process_executor,
    )
