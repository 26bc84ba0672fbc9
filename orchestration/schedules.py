"""The jobs, and each source's schedule."""

from typing import Any

import dagster as dg
from filelock import FileLock, Timeout

from assets.settings import Settings
from assets.sources.source_assets import dagster_name
from crawlers.source import Source
from orchestration.resource import waiting_marker
from warehouse.errors import UserError
from warehouse.home import Home


def jobs_and_schedules(home: Home, settings: Settings) -> tuple[list[Any], list[dg.ScheduleDefinition]]:
    jobs = [
        dg.define_asset_job("everything", description="Read every source, refresh every stage, and publish."),
        dg.define_asset_job(
            "retrain",
            dg.AssetSelection.groups("recommender").downstream().required_multi_asset_neighbors(),
            description="Train and evaluate on the stored tables, and publish. Reads no source.",
        ),
    ]
    schedules = []
    stages = dg.AssetSelection.all() - dg.AssetSelection.groups("sources")
    for name, source in settings.sources.items():
        job = dg.define_asset_job(
            f"refresh_{name}",
            # Stages that follow no source are included, since their code or settings may have changed.
            stages | dg.AssetSelection.assets(["sources", name]),
            description=f"Read `{name}` again, refresh every stage, and publish.",
        )
        jobs.append(job)
        if source.schedule:
            schedules.append(_schedule(home, name, source, job))
    return jobs, schedules


def _schedule(home: Home, name: str, source: Source, job: Any) -> dg.ScheduleDefinition:
    def tick() -> dg.RunRequest | dg.SkipReason:
        try:
            with FileLock(waiting_marker(home, job.name), blocking=False):
                return dg.RunRequest()
        except Timeout:
            return dg.SkipReason("A run for this source is already waiting for the home.")

    try:
        return dg.schedule(
            name=f"{dagster_name(name)}_schedule",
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
