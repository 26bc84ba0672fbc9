"""Graph-backed assets, which let a source fail while the rest of the run goes on.

Dagster abandons the steps after one that fails, and skips those after an asset that was not materialized.
So a source that fails is not materialized, and raises its error in an op that no other step follows.
The assets that follow sources take them as a fan-in, which is skipped only if all its inputs are missing.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dagster as dg

AFTER = {"after": dg.In(dg.Nothing)}
"""The input of an op that only waits for others."""


def outputs(specs: Sequence[dg.AssetSpec], checks: Sequence[dg.AssetCheckSpec] = ()) -> dict[str, dg.Out]:
    """The outputs of the op that yields these assets and checks."""
    for_assets = {
        _output_name(spec.key): dg.Out(dg.Nothing, is_required=not spec.skippable) for spec in specs
    }
    return for_assets | {f"{_output_name(check.asset_key)}_{check.name}": dg.Out() for check in checks}


def graph_backed(
    name: str,
    specs: Sequence[dg.AssetSpec],
    checks: Sequence[dg.AssetCheckSpec],
    compose: Callable[[list[Any]], Mapping[str, Any]],
) -> dg.AssetsDefinition:
    """`compose` takes the fan-in of the specs' dependencies, invokes ops, and returns `outputs` by name."""
    upstream = {dep.asset_key for spec in specs for dep in spec.deps} - {spec.key for spec in specs}
    inputs = {f"input_{number}": key for number, key in enumerate(sorted(upstream))}

    @dg.op(name=f"{name}_start", out=dg.Out(dg.Nothing))
    def start() -> None:
        """Keeps the fan-in from being skipped when every source fails."""

    @dg.graph(
        name=name,
        ins={input_name: dg.GraphIn() for input_name in inputs},
        out={output_name: dg.GraphOut() for output_name in outputs(specs, checks)},
    )
    def graph(**dependencies: Any) -> dict[str, Any]:
        produced = compose([start(), *dependencies.values()] if inputs else [])
        return {output_name: produced[output_name] for output_name in outputs(specs, checks)}

    by_key = {spec.key: spec for spec in specs}
    return dg.AssetsDefinition.from_graph(
        graph,
        keys_by_input_name=inputs,
        keys_by_output_name={_output_name(key): key for key in by_key},
        internal_asset_deps={_output_name(spec.key): {dep.asset_key for dep in spec.deps} for spec in specs},
        check_specs=checks,
    ).map_asset_specs(lambda spec: by_key[spec.key])


def _output_name(key: dg.AssetKey) -> str:
    return "__".join(key.path).replace("-", "_")
