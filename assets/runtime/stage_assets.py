"""A stage as Dagster shows it: an asset for each table, with its columns, a preview and its checks."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import dagster as dg
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from assets.runtime.failures import explained
from assets.runtime.graphs import AFTER, graph_backed, outputs
from assets.runtime.naming import Naming
from assets.runtime.run import Run
from assets.runtime.stage import Check, Stage
from models.errors import ModelError
from warehouse.errors import UserError
from warehouse.integrity import RULES, SHOWN_ROWS, find_failures, rules_of
from warehouse.schema import Table
from warehouse.store.results import Result, digest

PREVIEW_ROWS = 5
PREVIEW_CHARACTERS = 60
SOURCES_LOADED = {"sources_loaded": "Dagster's definitions have an asset for each source in dressform.toml."}


def stage_asset(
    stage: Stage,
    configured: Run,
    naming: Naming,
    before_evaluating: Callable[[dg.OpExecutionContext, Run, Naming], None],
) -> dg.AssetsDefinition:
    """`configured` holds the settings as they are when Dagster loads the definitions."""
    sources = list(configured.settings.sources) if stage.from_sources else []
    version = None
    with suppress(UserError, ModelError, OSError):  # If a setting names a missing file, the run says so.
        version = stage.version(configured)
    specs = [
        dg.AssetSpec(
            naming.key(table.name),
            deps=[*map(naming.key, stage.inputs), *(naming.key("sources", name) for name in sources)],
            description=table.grain,
            group_name=naming.name(stage.group),
            kinds={"parquet", "duckdb"} if table.published else {"parquet"},
            code_version=version,
            metadata={"dagster/column_schema": _columns(table)},
        )
        for table in stage.tables
    ]
    own = {"enough_input": "The stage had the input that it needs.", **stage.checks}
    own |= SOURCES_LOADED if stage.from_sources else {}
    checks = [dg.AssetCheckSpec(name, asset=specs[0].key, description=text) for name, text in own.items()]
    checks += [
        dg.AssetCheckSpec(rule, asset=naming.key(table.name), description=RULES[rule])
        for table in stage.tables
        for rule in rules_of(table)
    ]

    def compute(context: dg.OpExecutionContext) -> Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult]:
        run: Run = getattr(context.resources, naming.resource)
        with explained():
            if stage.evaluates and not stage.is_current(run):
                before_evaluating(context, run, naming)
            result, reused = stage.materialize(run)
            # The settings of this run may differ from the loaded ones, and Dagster should know which it used.
            tags = {"dagster/code_version": stage.version(run)}
        for table, metadata, found in _describe(stage, result, run):
            key = naming.key(table.name)
            yield dg.MaterializeResult(
                asset_key=key,
                metadata=metadata | {"reused": reused},
                data_version=dg.DataVersion(digest(result.outputs[table.name])),
                check_results=[dg.AssetCheckResult(**_check_fields(key, *check)) for check in found.items()],
                tags=tags,
            )
        if stage.from_sources:
            yield dg.AssetCheckResult(**_check_fields(specs[0].key, "sources_loaded", _loaded(sources, run)))

    shared: dict[str, Any] = {"description": stage.function.__doc__}
    shared["required_resource_keys"] = {naming.resource}
    if stage.from_sources:
        build = dg.op(
            name=naming.name(f"build_{stage.name}"), ins=AFTER, out=outputs(specs, checks), **shared
        )
        op = build(compute)
        return graph_backed(naming.name(stage.name), specs, checks, lambda after: op(after)._asdict())
    priority = {"dagster/priority": -1 if stage.evaluates else 0}
    name = naming.name(stage.name)
    return dg.multi_asset(name=name, specs=specs, check_specs=checks, op_tags=priority, **shared)(compute)


def log_materializations(context: dg.OpExecutionContext, stage: Stage, run: Run, naming: Naming) -> None:
    """Tell Dagster of a stage's stored result, when another step than its own has brought it up to date."""
    result = run.home.results.holding(stage.tables[0].name)
    for table, metadata, found in _describe(stage, result, run):
        key = naming.key(table.name)
        tags = {"dagster/data_version": digest(result.outputs[table.name])}
        context.log_event(dg.AssetMaterialization(key, metadata=metadata, tags=tags))
        for check in found.items():
            context.instance.report_runless_asset_event(dg.AssetCheckEvaluation(**_check_fields(key, *check)))


def _describe(
    stage: Stage, result: Result, run: Run
) -> Iterator[tuple[Table, dict[str, Any], dict[str, Check]]]:
    """Each table with its metadata and its checks. The first also has those of the stage as a whole."""
    files = {name: holder.path(name) for name, holder in run.home.results.by_table().items()}
    for table in stage.tables:
        metadata = _table_metadata(table, result)
        checks = {
            rule: Check(not found.count, f"{found.count:,} rows fail. {RULES[rule]}", found.ids)
            for rule, found in find_failures(table, files).items()
        }
        if table is stage.tables[0]:
            metadata |= _stage_metadata(result)
            checks |= _own_checks(stage, result)
        yield table, metadata, checks


def _check_fields(asset: dg.AssetKey, name: str, check: Check) -> dict[str, Any]:
    """A broken key or reference stops publishing, so it is an error. The rest are warnings."""
    stops_publishing = name in ("key", "references")
    return {
        "asset_key": asset,
        "check_name": name,
        "passed": bool(check.passed),
        "description": check.message,
        "severity": dg.AssetCheckSeverity.ERROR if stops_publishing else dg.AssetCheckSeverity.WARN,
        "metadata": {"failing ids": list(check.failing_ids[:SHOWN_ROWS])} if check.failing_ids else {},
    }


def _own_checks(stage: Stage, result: Result) -> dict[str, Check]:
    needs, unused = result.notes["needs"], result.notes["unused"]
    checks = {name: Check(True, "There was nothing to check.") for name in stage.checks}
    checks |= {name: Check(**check) for name, check in result.notes["checks"].items()}
    return checks | {"enough_input": Check(needs is None, needs or unused or "No input is missing.")}


def _loaded(sources: list[str], run: Run) -> Check:
    if new := [f"`{name}`" for name in run.settings.sources if name not in sources]:
        message = (
            f"This run did not read {', '.join(new)}: Dagster loaded dressform.toml before it was added."
        )
        return Check(False, f"{message} Reload the definitions, and run again.")
    return Check(True, "Every source has an asset.")


def _columns(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [dg.TableColumn(column.name, column.type, column.comment) for column in table.columns]
    )


def _table_metadata(table: Table, result: Result) -> dict[str, Any]:
    path = result.path(table.name)
    metadata: dict[str, Any] = {"dagster/row_count": pq.read_metadata(path).num_rows}
    if metadata["dagster/row_count"] and not table.personal:
        names = [column.name for column in table.columns if not column.type.endswith(("[]", "BLOB"))]
        metadata["preview"] = _markdown_table(ds.dataset(path).head(PREVIEW_ROWS, columns=names).to_pylist())
    return metadata


def _markdown_table(rows: list[dict[str, Any]], width: int | None = PREVIEW_CHARACTERS) -> Any:
    names = list(rows[0])
    lines = [names, ["---"] * len(names), *([_cell(value, width) for value in row.values()] for row in rows)]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def _cell(value: Any, width: int | None) -> str:
    """A value as inline code, so that crawled text is never read as Markdown or turned into a link."""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    text = re.sub(r"[\s`|\\]+", " ", text).strip()[:width]
    return f"`{text}`" if text and value is not None else ""


def _stage_metadata(result: Result) -> dict[str, Any]:
    metadata = {
        name: _markdown_table(value, width=None) if isinstance(value, list) else value
        for name, value in result.notes["metadata"].items()
        if value != []
    }
    for name in result.notes["figures"]:
        encoded = base64.b64encode((result.folder / f"{name}.png").read_bytes()).decode()
        metadata[name] = dg.MetadataValue.md(f"![{name}](data:image/png;base64,{encoded})")
    for name in result.notes["sheets"]:
        metadata[name] = dg.MetadataValue.path(result.folder / f"{name}.jpg")
    return metadata
