"""One asset for each entry under `[sources]`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import dagster as dg
import pyarrow.compute as pc

from assets.runtime.failures import explained
from assets.runtime.fingerprints import code_fingerprints
from assets.runtime.graphs import AFTER, graph_backed, outputs
from assets.runtime.naming import Naming, source_identifiers
from assets.runtime.run import LOG, Run
from assets.settings import Settings
from assets.sources.freshness import allowed_age
from assets.sources.photo_categories import classify_photos
from crawlers.context import PassingError, SourceContext
from crawlers.refresh import RefreshResult, refresh
from crawlers.settings import SourceSettings
from warehouse.history.store import SourceHistory
from warehouse.privacy.tombstones import Tombstones
from warehouse.store.results import digest


def source_assets(settings: Settings, naming: Naming) -> dict[str, dg.AssetsDefinition]:
    identifiers = source_identifiers(settings.sources)
    return {
        name: _source_asset(name, identifiers[name], source, naming)
        for name, source in settings.sources.items()
    }


def _source_asset(name: str, identifier: str, source: SourceSettings, naming: Naming) -> dg.AssetsDefinition:
    """Two ops: one reads the source, and the other fails the run if its snapshot was not accepted."""
    key, allowed = naming.key("sources", name), allowed_age(source.schedule)
    spec = dg.AssetSpec(
        key,
        description=f"{type(source).__doc__} A new snapshot is checked before it replaces the last.",
        group_name=naming.name("sources"),
        kinds={source.dagster_kind},
        metadata={"kind": source.kind, "role": source.role, "synthetic": source.synthetic},
        code_version=_version(source),
        skippable=True,
        # Unlike the `fresh` check, this marks the asset in the UI when no run happens at all.
        freshness_policy=dg.FreshnessPolicy.time_window(allowed) if source.schedule else None,
    )
    descriptions = {
        "accepted": "The source could be read, and has not lost over 30% of its products or of a key field.",
        "fresh": f"A snapshot was accepted within the last {str(allowed).removesuffix(', 0:00:00')}.",
    }
    checks = [dg.AssetCheckSpec(check, asset=key, description=text) for check, text in descriptions.items()]
    resources = {naming.resource}

    @dg.op(
        name=naming.name(f"read_{identifier}"),
        out=outputs([spec]) | {"finished": dg.Out(dg.Nothing)},
        required_resource_keys=resources,
    )
    def read(context: dg.OpExecutionContext) -> Iterator[Any]:
        run: Run = getattr(context.resources, naming.resource)
        if name not in run.settings.sources:
            LOG.warning("sources/%s: skipped, as it is no longer in dressform.toml", name)
        elif (result := _refresh(run, name, context.retry_number)).status == "accepted":
            yield dg.MaterializeResult(
                asset_key=key,
                metadata=dict(result.figures),
                # Each read adds a row to `crawl_runs`, so the catalogue is behind even if nothing changed.
                data_version=dg.DataVersion(digest(datetime.now(UTC))),
            )
        yield dg.Output(None, "finished")

    @dg.op(
        name=naming.name(f"check_{identifier}"),
        ins=AFTER,
        out=outputs([], checks),
        required_resource_keys=resources,
    )
    def check(context: dg.OpExecutionContext) -> Iterator[dg.AssetCheckResult]:
        run: Run = getattr(context.resources, naming.resource)
        if name not in run.settings.sources:
            removed = "It is no longer in dressform.toml. Reload the definitions to remove it here too."
            for check in descriptions:
                yield dg.AssetCheckResult(check_name=check, passed=True, description=removed)
            return
        with explained():
            reads = SourceHistory.of(run.home, name).log.read()["runs"]
        # A read from before the clock was set back is not the latest, though its time is.
        past = reads.filter(pc.field("started_at") <= datetime.now(UTC))
        (last,) = past.sort_by("started_at")[-1:].to_pylist()
        message = last["message"] or "The snapshot was accepted."
        if last["status"] == "refused":
            config = f"resources: {{{naming.resource}: {{config: {{accept_drop: ['{name}']}}}}}}"
            job = naming.name(f"refresh_{identifier}")
            message += f"\nOr, in the Dagster UI, launch the job `{job}` from its Launchpad with `{config}`"
        accepted = reads.filter((pc.field("status") == "accepted") & ~pc.field("offline"))
        yield _freshness(pc.max(accepted["started_at"]).as_py(), allowed)
        yield dg.AssetCheckResult(
            check_name="accepted", passed=last["status"] == "accepted", description=message
        )
        if last["status"] != "accepted":
            raise dg.Failure(message, allow_retries=False)

    def compose(_: list[Any]) -> dict[str, Any]:
        snapshot = read()
        return snapshot._asdict() | check(snapshot.finished)._asdict()

    return graph_backed(naming.name(f"source_{identifier}"), [spec], checks, compose)


def _version(source: SourceSettings) -> str:
    settings = source.model_dump(mode="json", exclude={"schedule", "timezone"})
    return digest([code_fingerprints(type(source).__module__), settings])


def _refresh(run: Run, name: str, retries_so_far: int) -> RefreshResult:
    source, history = run.settings.sources[name], SourceHistory.of(run.home, name)
    with explained(), run.heartbeat(f"sources/{name}"):
        history.archive.mkdir(parents=True, exist_ok=True)
        context = SourceContext(
            name,
            run.home.root,
            history.archive,
            run.home.photos,
            run.settings.limits,
            run.settings.contact,
            Tombstones.of(run.home),
            lambda message: run.say(f"sources/{name}: {message}"),
        )
        classify = partial(classify_photos, run, name)
        result = refresh(history, source, context, accept_drop=name in run.accept_drop, classify=classify)
    if isinstance(result.error, PassingError) and retries_so_far < source.attempts - 1:
        wait = source.retry_wait * 2**retries_so_far
        run.say(f"sources/{name}: {result.message} Trying again in {wait:g} s.")
        raise dg.RetryRequested(source.attempts - 1, wait)
    run.say(f"sources/{name}: {_summary(result)}")
    return result


def _summary(result: RefreshResult) -> str:
    if result.status != "accepted":
        return f"{result.status}; the last good data stays"
    counts = {what: result.figures[what] for what in ("garments", "new", "changed", "gone")}
    counts["purchases"] = result.purchases
    return ", ".join(["accepted", *(f"{count:,} {what}" for what, count in counts.items() if count)])


def _freshness(last_accepted: datetime | None, allowed: timedelta) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        check_name="fresh",
        passed=last_accepted is not None and datetime.now(UTC) - last_accepted <= allowed,
        description=f"Its last accepted snapshot is from {last_accepted:%Y-%m-%d %H:%M} UTC."
        if last_accepted
        else "No snapshot of it has been accepted yet.",
        severity=dg.AssetCheckSeverity.WARN,
    )
