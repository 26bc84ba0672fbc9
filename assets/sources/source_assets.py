"""One asset for each entry under `[sources]`."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise

import dagster as dg
import pyarrow.compute as pc
from croniter import croniter

from assets.runtime.failures import explained
from assets.runtime.run import Run
from assets.settings import Settings
from crawlers.context import PassingError, SourceContext
from crawlers.refresh import RefreshResult, refresh
from crawlers.settings import SourceSettings
from warehouse.errors import UserError
from warehouse.history.store import SourceHistory
from warehouse.privacy.tombstones import Tombstones

UNSCHEDULED_FRESHNESS = timedelta(days=30)
"""A shop turns over much of its stock in a month."""
_TICKS_COMPARED = 8
"""Enough to meet the weekend in a schedule for weekdays."""


def source_assets(settings: Settings) -> list[dg.AssetsDefinition]:
    return [_source_asset(name, source) for name, source in settings.sources.items()]


def dagster_name(source: str) -> str:
    """A source's name, for the steps and schedules whose names Dagster allows no dash in."""
    return source.replace("-", "_dash_")


def _source_asset(name: str, source: SourceSettings) -> dg.AssetsDefinition:
    key = dg.AssetKey(["sources", name])
    allowed = _allowed_age(source)
    spec = dg.AssetSpec(
        key,
        description=f"{type(source).__doc__} A new snapshot is checked before it replaces the last.",
        group_name="sources",
        kinds={source.dagster_kind},
        metadata={"kind": source.kind, "role": source.role, "synthetic": source.synthetic},
        # Unlike the `fresh` check, this turns the asset amber in the UI when no run happens at all.
        freshness_policy=dg.FreshnessPolicy.time_window(allowed) if source.schedule else None,
    )
    checks = {
        "accepted": "The source could be read, and has not lost over 30% of its products or of a key field.",
        "fresh": f"A snapshot was accepted within the last {_span(allowed)}.",
    }

    @dg.multi_asset(
        name=f"source_{dagster_name(name)}",
        specs=[spec],
        check_specs=[dg.AssetCheckSpec(check, asset=key, description=text) for check, text in checks.items()],
        required_resource_keys={"dressform"},
    )
    def asset(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[None]]:
        run: Run = context.resources.dressform
        history = SourceHistory.of(run.home, name)
        with explained():
            result = _refresh(run, history)
            current = run.settings.sources[name]
            if isinstance(result.error, PassingError) and context.retry_number < current.attempts - 1:
                wait = current.retry_wait * 2**context.retry_number
                run.say(f"sources/{name}: {result.message} Trying again in {wait:g} s.")
                raise dg.RetryRequested(current.attempts - 1, wait)
            fresh = _freshness(history, allowed)
        run.say(f"sources/{name}: {_summary(result)}")
        accepted = dg.AssetCheckResult(
            check_name="accepted",
            passed=result.status == "accepted",
            description=result.message or "The snapshot was accepted.",
            severity=dg.AssetCheckSeverity.ERROR,
        )
        yield dg.MaterializeResult(
            asset_key=key,
            metadata={"status": result.status, **result.figures},
            check_results=[accepted, fresh],
        )

    return asset


def _refresh(run: Run, history: SourceHistory) -> RefreshResult:
    name = history.source
    if name not in run.settings.sources:
        raise UserError(f"`sources.{name}` is no longer in dressform.toml. Reload the definitions.")
    tombstones = Tombstones.of(run.home)
    history.archive.mkdir(parents=True, exist_ok=True)
    context = SourceContext(
        name,
        run.home.root,
        history.archive,
        run.home.photos,
        run.settings.limits,
        run.settings.contact,
        tombstones,
        lambda message: run.say(f"sources/{name}: {message}"),
    )
    return refresh(history, run.settings.sources[name], context, accept_drop=name in run.accept_drop)


def _summary(result: RefreshResult) -> str:
    if result.status != "accepted":
        return f"{result.status}; the last good data stays"
    figures = result.figures
    counted = [
        f"{figures[what]:,} {what}"
        for what in ("garments", "new", "changed", "gone", "rejects")
        if figures[what]
    ]
    return ", ".join(["accepted", *counted])


def _freshness(history: SourceHistory, allowed: timedelta) -> dg.AssetCheckResult:
    runs = history.log.read()["runs"]
    last = pc.max(
        runs.filter((pc.field("status") == "accepted") & ~pc.field("offline"))["started_at"]
    ).as_py()
    age = datetime.now(UTC) - last if last else None
    return dg.AssetCheckResult(
        check_name="fresh",
        passed=age is not None and age <= allowed,
        description=f"Its last accepted snapshot is from {last:%Y-%m-%d %H:%M} UTC."
        if last
        else "No snapshot of it has been accepted yet.",
        severity=dg.AssetCheckSeverity.WARN,
    )


def _allowed_age(source: SourceSettings) -> timedelta:
    """Twice the schedule's longest gap, so that one missed crawl does not count as stale."""
    if not (source.schedule and croniter.is_valid(source.schedule, strict=True)):
        return UNSCHEDULED_FRESHNESS
    ticks = islice(croniter(source.schedule, 0).all_next(datetime), _TICKS_COMPARED)
    return 2 * max(later - earlier for earlier, later in pairwise(ticks))


def _span(duration: timedelta) -> str:
    return str(duration).removesuffix(", 0:00:00")
