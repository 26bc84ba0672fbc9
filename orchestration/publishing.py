"""The last assets: the report and the warehouse, published in one step."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from assets.runtime.failures import explained
from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.run import Run
from assets.sources.erasure import finish_erasure
from warehouse.publish import publish as publish_release
from warehouse.registry import published_tables
from warehouse.store.results import digest


def publishing_assets() -> dg.AssetsDefinition:
    tables = [table.name for table in published_tables()]
    version = digest(code_fingerprints(__name__))  # covers the macros and the report's templates
    shared: dict[str, Any] = {"group_name": "publishing", "code_version": version}
    about_report = "One page on the bodies, the models and the crawls. It needs no network."
    about_warehouse = "The DuckDB file, the Parquet files and the report, swapped in at once."
    report = dg.AssetSpec("report", deps=tables, description=about_report, kinds={"html"}, **shared)
    warehouse = dg.AssetSpec(
        "warehouse", deps=[report], description=about_warehouse, kinds={"duckdb", "parquet"}, **shared
    )

    @dg.multi_asset(specs=[report, warehouse], required_resource_keys={"dressform"})
    def publish(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        from orchestration.web.report import write_report

        run: Run = context.resources.dressform
        with explained():
            release = publish_release(run.home, write_report)
            finish_erasure(run)
        run.say("publish: done")
        path = dg.MetadataValue.path
        yield dg.MaterializeResult(asset_key="report", metadata={"page": path(run.home.report)})
        yield dg.MaterializeResult(
            asset_key="warehouse",
            metadata={"database": path(run.home.warehouse), "release": release.name, "tables": len(tables)},
        )

    return publish
