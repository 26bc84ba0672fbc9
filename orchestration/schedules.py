"""The jobs, and each source's schedule."""

from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg
from filelock import FileLock, Timeout

from assets.runtime.naming import Naming, source_identifiers
from assets.settings import Settings
from crawlers.source import Source
from orchestration.resource import waiting_marker
from warehouse.errors import UserError
from warehouse.home import Home


def jobs_and_schedules(
    home: Home,
    settings: Settings,
    sources: Mapping[str, dg.AssetsDefinition],
    stages: Sequence[dg.AssetsDefinition],
    naming: Naming,
) -> tuple[list[Any], list[dg.ScheduleDefinition]]:
    """`stages` are all the other assets. Each job names its assets, so it selects none of a host's."""

    def job(name: str, selection: dg.AssetSelection, description: str) -> Any:
        # A process for each step would cost more than most steps do.
        executor = dg.in_process_executor
        return dg.define_asset_job(
            naming.name(name), selection, description=description, executor_def=executor
        )

    every_stage = dg.AssetSelection.assets(*stages)
    recommender = dg.AssetSelection.groups(naming.name("recommender")) & every_stage
    jobs = [
        job(
            "everything",
            dg.AssetSelection.assets(*sources.values(), *stages),
            "Read every source, refresh every stage, and publish.",
        ),
        job(
            "retrain",
            recommender.downstream().required_multi_asset_neighbors() & every_stage,
            "Train and evaluate on the stored tables, and publish. Reads no source.",
        ),
    ]
    schedules = []
    for name, identifier in source_identifiers(sources).items():
        selection = dg.AssetSelection.assets(sources[name], *stages)
        jobs.append(
            job(f"refresh_{identifier}", selection, f"Read `{name}`, refresh every stage, and publish.")
        )
        if (source := settings.sources[name]).schedule:
            schedules.append(_schedule(home, name, source, jobs[-1], naming.name(f"{identifier}_schedule")))
    return jobs, schedules


def _schedule(home: Home, name: str, source: Source, job: Any, schedule_name: str) -> dg.ScheduleDefinition:
    def tick() -> dg.RunRequest | dg.SkipReason:
        try:
            with FileLock(waiting_marker(home, job.name), blocking=False):
                return dg.RunRequest()
        except Timeout:
            return dg.SkipReason("A run for this source is already waiting for the home.")

    try:
        return dg.schedule(
            name=schedule_name,
            job=job,
            cron_schedule=source.schedule or "",
            execution_timezone=source.timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )(tick)
    except dg.DagsterInvalidDefinitionError:
        raise UserError(
            f"In {home.settings_file}: `sources.{name}.schedule` is not a cron expression, "
            "such as `0 3 * * 1`."
        ) from None
