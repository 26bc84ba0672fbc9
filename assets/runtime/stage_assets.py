"""A stage as Dagster shows it: an asset for each table, with its columns, a preview and its checks."""

import base64
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import dagster as dg
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from assets.runtime.failures import explained
from assets.runtime.run import Run
from assets.runtime.stage import Check, Stage
from models.errors import ModelError
from warehouse.errors import UserError
from warehouse.integrity import RULES, SHOWN_ROWS, find_failures, rules_of
from warehouse.schema import Table
from warehouse.store.results import Result, digest

PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 60


def stage_asset(stage: Stage, sources: Sequence[dg.AssetKey], configured: Run) -> dg.AssetsDefinition:
    """`configured` holds the settings as they are when Dagster loads the definitions."""
    version = None
    with suppress(UserError, ModelError, OSError):  # If a setting names a missing file, the run says so.
        version = stage.version(configured)
    main = stage.tables[0].name
    own_checks = {"enough_input": "The stage had the input that it needs.", **stage.checks}
    specs = [
        dg.AssetSpec(
            table.name,
            deps=[*stage.inputs, *(sources if stage.from_sources else ())],
            description=table.grain,
            group_name=stage.group,
            kinds={"parquet", "duckdb"} if table.published else {"parquet"},
            code_version=version,
            metadata={"dagster/column_schema": _columns(table)},
        )
        for table in stage.tables
    ]
    check_specs = [dg.AssetCheckSpec(name, asset=main, description=text) for name, text in own_checks.items()]
    check_specs += [
        dg.AssetCheckSpec(rule, asset=table.name, description=RULES[rule])
        for table in stage.tables
        for rule in rules_of(table)
    ]

    @dg.multi_asset(
        name=stage.name,
        specs=specs,
        check_specs=check_specs,
        description=stage.function.__doc__,
        required_resource_keys={"dressform"},
    )
    def asset(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        run: Run = context.resources.dressform
        with explained():
            result, reused = stage.materialize(run)
        run.say(f"{stage.name}: {'unchanged' if reused else 'done'}")
        files = {name: holder.path(name) for name, holder in run.home.results.by_table().items()}
        for table in stage.tables:
            metadata = _table_metadata(table, result) | {"reused": reused}
            checks = {
                rule: Check(not found.count, f"{found.count:,} rows fail. {RULES[rule]}", found.ids)
                for rule, found in find_failures(table, files).items()
            }
            if table.name == main:
                metadata |= _stage_metadata(result)
                checks |= _own_checks(stage, result)
            yield dg.MaterializeResult(
                asset_key=table.name,
                metadata=metadata,
                data_version=dg.DataVersion(digest(result.outputs[table.name])),
                check_results=[_check_result(table.name, name, check) for name, check in checks.items()],
            )

    return asset


def _check_result(asset: str, name: str, check: Check) -> dg.AssetCheckResult:
    """A broken key or reference stops publishing, so it is an error. The rest are warnings."""
    stops_publishing = name in ("key", "references")
    return dg.AssetCheckResult(
        asset_key=asset,
        check_name=name,
        passed=bool(check.passed),
        description=check.message,
        severity=dg.AssetCheckSeverity.ERROR if stops_publishing else dg.AssetCheckSeverity.WARN,
        metadata={"failing ids": list(check.failing_ids[:SHOWN_ROWS])} if check.failing_ids else None,
    )


def _own_checks(stage: Stage, result: Result) -> dict[str, Check]:
    needs = result.notes["needs"]
    checks = {name: Check(True, "There was nothing to check.") for name in stage.checks}
    checks |= {name: Check(**check) for name, check in result.notes["checks"].items()}
    return checks | {"enough_input": Check(needs is None, needs or "No input is missing.")}


def _columns(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [dg.TableColumn(column.name, column.type, column.comment) for column in table.columns]
    )


def _table_metadata(table: Table, result: Result) -> dict[str, Any]:
    path = result.path(table.name)
    metadata: dict[str, Any] = {"dagster/row_count": pq.read_metadata(path).num_rows}
    if metadata["dagster/row_count"] and not table.personal:
        names = [column.name for column in table.columns if not column.type.endswith(("[]", "BLOB"))]
        rows = ds.dataset(path).head(PREVIEW_ROWS, columns=names).to_pylist()
        lines = [names, ["---"] * len(names), *([_cell(value) for value in row.values()] for row in rows)]
        metadata["preview"] = dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return metadata


def _cell(value: Any) -> str:
    """A value as inline code, so that crawled text is never read as Markdown or turned into a link."""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    text = re.sub(r"[\s`|\\]+", " ", text).strip()[:PREVIEW_CHARACTERS]
    return f"`{text}`" if text and value is not None else ""


def _stage_metadata(result: Result) -> dict[str, Any]:
    metadata = dict(result.notes["metadata"])
    for name in result.notes["figures"]:
        encoded = base64.b64encode((result.folder / f"{name}.png").read_bytes()).decode()
        metadata[name] = dg.MetadataValue.md(f"![{name}](data:image/png;base64,{encoded})")
    for name in result.notes["sheets"]:
        metadata[name] = dg.MetadataValue.path(result.folder / f"{name}.jpg")
    return metadata
