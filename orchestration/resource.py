"""The Dagster resource, which locks the home and loads its settings for the length of a run."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import dagster as dg
import pyarrow as pa
from filelock import FileLock
from pydantic import BaseModel
from threadpoolctl import threadpool_limits

from assets.runtime.failures import explained
from assets.runtime.run import LOG, Run
from assets.runtime.stage import all_stages
from assets.settings import Settings, load_settings
from assets.sources.erasure import erase_forgotten
from orchestration.demo_home import is_demo, serving_demo
from orchestration.outcome import outcome_of
from orchestration.webhook import notify
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.store.files import write_atomically


def run_resource(home: Home) -> dg.ResourceDefinition:
    accept_drop = dg.Field(
        [str], default_value=[], description="Sources to accept in this run despite many lost products."
    )

    @dg.resource(
        config_schema=_overrides_schema(Settings) | {"accept_drop": accept_drop},
        description="Overrides for this run, merged onto dressform.toml.",
    )
    def dressform(context: dg.InitResourceContext) -> Iterator[Run]:
        assert context.instance is not None
        assert context.run is not None
        overrides = dict(context.resource_config)
        accepted = overrides.pop("accept_drop")
        run_id, started = context.run.run_id, time.time()
        with ExitStack() as held:
            with _notifying(home, run_id), explained():
                with FileLock(waiting_marker(home, context.run.job_name)):
                    held.enter_context(home.locked(LOG.info))
                if is_demo(home):
                    held.enter_context(serving_demo(home))
                # Read after the wait, so that a queued run obeys the file as it is now.
                run = Run(home, load_settings(home, overrides), accepted)
                if unknown := set(accepted) - set(run.settings.sources):
                    raise UserError(f"Cannot accept a drop for `{min(unknown)}`: there is no such source.")
                held.enter_context(_recorded_as_running(run, context.instance, run_id))
                home.results.keep_only([stage.name for stage in all_stages()])
                erase_forgotten(home)
            held.callback(run.workers.close)
            # A host may have imported NumPy before Dressform set its variables. Arrow reads OMP_NUM_THREADS.
            held.enter_context(threadpool_limits(int(os.environ["OPENBLAS_NUM_THREADS"] or 1), "blas"))
            pa.set_cpu_count(run.settings.compute.cores)
            yield run
            # Under a host's executor each step holds the resource in turn, so it reports only its own errors.
            notify(home, run_id, outcome_of(context.instance, run_id, started).errors, run.settings)

    return dressform


def waiting_marker(home: Home, job: str) -> Path:
    """A file that a run of `job` keeps locked while it waits for the home."""
    return home.store / "waiting" / f"{job}.lock"


@contextmanager
def _notifying(home: Home, run_id: str) -> Iterator[None]:
    """Call the webhook for a run that fails before its first step, as on a mistake in its settings."""
    try:
        yield
    except Exception as error:
        notify(home, run_id, [str(error)])
        raise


@contextmanager
def _recorded_as_running(run: Run, instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """Record which run holds the home, so that the next run can mark it as failed if it is killed."""
    marker = run.home.store / "running"
    killed = instance.get_run_by_id(marker.read_text()) if marker.exists() else None
    if killed and killed.run_id != run_id and not killed.is_finished:
        message = "The run was killed before it finished. The next run picked up its work."
        instance.report_run_failed(killed, message)
        notify(run.home, killed.run_id, [message], run.settings)
    write_atomically(marker, run_id.encode())
    try:
        yield
    finally:
        marker.unlink()


def _overrides_schema(model: type[BaseModel]) -> dict[str, Any]:
    """Name every setting, so that the Launchpad completes and explains it. Pydantic does the validating."""
    return {
        name: dg.Field(
            dg.Permissive(_overrides_schema(type(field.default)))
            if isinstance(field.default, BaseModel)
            else dg.Any,
            is_required=False,
            description=field.description,
        )
        for name, field in model.model_fields.items()
    }
