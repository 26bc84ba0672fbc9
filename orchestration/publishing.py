"""The last assets: the warehouse and the report, which are published together."""

from collections.abc import Iterator, Sequence
from typing import Any

import dagster as dg
import pyarrow.parquet as pq

from assets.runtime.failures import explained
from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.graphs import AFTER, graph_backed, outputs
from assets.runtime.naming import Naming
from assets.runtime.run import Run
from assets.runtime.stage import Stage, all_stages
from assets.runtime.stage_assets import log_materializations
from assets.sources.erasure import finish_erasure
from warehouse.publish import publish
from warehouse.store.results import digest
from warehouse.tables.recommender import SERVED_GARMENTS

PUBLISHING_OP = "swap_release"


def publishing_assets(upstream: Sequence[dg.AssetSpec], naming: Naming) -> dg.AssetsDefinition:
    """`upstream` is every other asset.

    Dagster calls an asset unsynced only when a direct dependency or its own code version has changed.
    So the warehouse depends directly on all the others, and its version covers theirs.
    """
    # This module imports the code that reads the macros and the report's templates, so they count too.
    version = digest([code_fingerprints(__name__), [spec.code_version for spec in upstream]])
    warehouse = dg.AssetSpec(
        naming.key("warehouse"),
        deps=[spec.key for spec in upstream],
        description="The DuckDB file and the Parquet files. Any table that is behind is made again first.",
        group_name=naming.name("publishing"),
        kinds={"duckdb", "parquet"},
        code_version=version,
    )
    report = dg.AssetSpec(
        naming.key("report"),
        deps=[warehouse.key],
        description="One page on the bodies, the models and the crawls. It needs no network.",
        group_name=naming.name("publishing"),
        kinds={"html"},
        code_version=version,
    )
    needs: dict[str, Any] = {"ins": AFTER, "required_resource_keys": {naming.resource}}

    @dg.op(name=naming.name("catch_up"), out=dg.Out(dg.Nothing), **needs)
    def catch_up(context: dg.OpExecutionContext) -> None:
        """Run the stages that are behind, which a partial run such as "Materialize unsynced" leaves out."""
        run: Run = getattr(context.resources, naming.resource)
        changed: set[str] = set()
        with explained():
            for stage in all_stages():
                if _bring_up_to_date(stage, context, run, naming) or changed & set(stage.inputs):
                    log_materializations(context, stage, run, naming)
                    changed |= {table.name for table in stage.tables}

    @dg.op(name=naming.name(PUBLISHING_OP), out=outputs([warehouse, report]), **needs)
    def swap_release(context: dg.OpExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        run: Run = getattr(context.resources, naming.resource)
        with explained():
            release = _publish(run)
            finish_erasure(run)
        run.say("publish: done")
        path = dg.MetadataValue.path
        metadata: dict[str, Any] = {"database": path(run.home.warehouse), "release": release}
        yield dg.MaterializeResult(asset_key=warehouse.key, metadata=metadata)
        yield dg.MaterializeResult(asset_key=report.key, metadata={"page": path(run.home.report)})

    return graph_backed(
        naming.name("publish"), [warehouse, report], [], lambda after: swap_release(catch_up(after))._asdict()
    )


def publish_first_model(context: dg.OpExecutionContext, run: Run, naming: Naming) -> None:
    """Publish a home's first model before it is evaluated, since evaluating takes most of such a run."""
    live = run.home.tables / f"{SERVED_GARMENTS.name}.parquet"
    if not _is_in_run("publish", context, naming) or (live.exists() and pq.read_metadata(live).num_rows):
        return
    stored = run.home.results.by_table().get(SERVED_GARMENTS.name)
    if not (stored and pq.read_metadata(stored.path(SERVED_GARMENTS.name)).num_rows):
        return
    for stage in all_stages():
        if stage.evaluates and not stage.is_current(run):
            stage.postpone(run)
        else:
            _bring_up_to_date(stage, context, run, naming)
    _publish(run)
    run.say("publish: the first recommendations are published. Their evaluation follows.")


def _bring_up_to_date(stage: Stage, context: dg.OpExecutionContext, run: Run, naming: Naming) -> bool:
    """Run a stage if it is behind, and return whether its result changed."""
    # Only running the catalogue shows whether a source has been read since it was last made.
    sources_unchecked = stage.from_sources and not _is_in_run(stage.name, context, naming)
    if stage.is_current(run) and not sources_unchecked:
        return False
    before = run.home.results.of_stage(stage.name)
    after, _ = stage.materialize(run)
    return before is None or (before.fingerprint, before.outputs) != (after.fingerprint, after.outputs)


def _is_in_run(step: str, context: dg.OpExecutionContext, naming: Naming) -> bool:
    return naming.name(step) in {node.name for node in context.job_def.nodes}


def _publish(run: Run) -> str:
    from orchestration.web.report import write_report

    with run.heartbeat("publish"):
        return publish(run.home, write_report).name
