"""Refreshing a source: read it, check the snapshot, and merge it into the history or refuse it."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from crawlers.context import SourceContext
from crawlers.parsing.units import PLAUSIBLE, UnitError, check_plausible
from crawlers.photo_categories import Classifier, settle
from crawlers.settings import SourceSettings
from warehouse.errors import UserError
from warehouse.history import guard
from warehouse.history.accept import propose
from warehouse.history.store import SourceHistory
from warehouse.history.tables import COUNTS, RECORD_TABLES, REJECTS, RUNS
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Reject, Snapshot

_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class RefreshResult:
    """How one refresh ended: a row of `crawl_runs`."""

    status: Literal["accepted", "refused", "failed"]
    message: str | None
    figures: dict[str, int]
    error: Exception | None = None
    purchases: int = 0  # in an accepted snapshot; the run reports it, but `crawl_runs` has no column for it


def refresh(
    history: SourceHistory,
    source: SourceSettings,
    context: SourceContext,
    *,
    accept_drop: bool = False,
    classify: Classifier = lambda _: {},
) -> RefreshResult:
    """Read a source and log the result. Only an accepted snapshot changes its records.

    `classify` tells the category of a product that no word describes, from its photos.
    """
    runs = history.log.read()["runs"]
    started_at = _after(runs["started_at"], datetime.now(UTC))
    rejects, offline = REJECTS.empty(), False
    try:
        snapshot = source.read(replace(context, tombstones=_tombstones_for(history, context)))
    except (UserError, OSError) as error:
        result = RefreshResult("failed", context.tombstones.redact(_explain(error)), {}, error)
    else:
        _delete_unused(settle(snapshot, classify), history, context)
        offline = snapshot.offline
        seen_at = (_last_crawl(runs) if offline else None) or started_at
        result, rejects = accept_or_refuse(history, snapshot, context, seen_at, accept_drop)
    finished_at = max(started_at, datetime.now(UTC))
    run: dict[str, Any] = {"started_at": started_at, "finished_at": finished_at, "offline": offline}
    run |= {"status": result.status, "message": result.message, **result.figures}
    history.log.save(
        {"runs": pa.concat_tables([runs, RUNS.from_rows([run])]), "rejects": rejects},
        source.model_dump(include={"kind", "role", "synthetic"}),
    )
    return result


def accept_or_refuse(
    history: SourceHistory, snapshot: Snapshot, context: SourceContext, seen_at: datetime, accept_drop: bool
) -> tuple[RefreshResult, pa.Table]:
    """Accept or refuse a snapshot. A refused one's rejects come back, since they say what went wrong."""
    _reject_implausible(snapshot)
    old = history.records.read()
    # An offline run replaces the last crawl, so it may share that crawl's time.
    seen_at = _after(old["counts"]["counted_at"], seen_at, timedelta(0) if snapshot.offline else _TICK)
    proposal = propose(context.name, old, snapshot, seen_at, context.tombstones)
    rejects = proposal.records["rejects"]
    figures = asdict(snapshot.traffic) | {"garments": len(snapshot.garments), "rejects": rejects.num_rows}
    loss = guard.describe_loss(old["counts"], proposal, seen_at)
    usable = (getattr(snapshot, t.name) for t in RECORD_TABLES if t.name not in ("rejects", "input_tables"))
    # A source whose only person was forgotten is rightly empty. One that held more has lost it, above.
    if not (loss or any(usable) or context.tombstones.has_source(context.name)):
        loss = "nothing usable was found in it"
    if loss and not accept_drop:
        _delete_unused(proposal.dropped_photos, history, context)
        return RefreshResult("refused", _refusal(context.name, loss, snapshot), figures), rejects
    # An accepted drop is the new level, which later crawls are held to.
    counts = guard.updated_counts(COUNTS.empty() if loss else old["counts"], proposal, seen_at)
    history.records.save(proposal.records | {"counts": counts})
    _delete_unused(proposal.dropped_photos, history, context)
    message = f"A drop was accepted: {loss}." if loss else None
    result = RefreshResult("accepted", message, figures | proposal.changes, purchases=len(snapshot.purchases))
    return result, REJECTS.empty()


def _tombstones_for(history: SourceHistory, context: SourceContext) -> Tombstones:
    """The tombstones, told of the source's own people and products so that no reader takes one for her."""
    if not context.tombstones:
        return context.tombstones
    stored = history.records.read()
    return context.tombstones.in_source(context.name, stored["people"], stored["garments"])


def _after(earlier: pa.ChunkedArray, time: datetime, gap: timedelta = _TICK) -> datetime:
    """The time, or just after all the earlier ones if the clock was set back. History only moves forward."""
    last: datetime | None = pc.max(earlier).as_py()
    return max(time, last + gap) if last else time


def _reject_implausible(snapshot: Snapshot) -> None:
    """Move the measurements that no adult has from the snapshot's people to its rejects."""
    for name, (low, high) in PLAUSIBLE.items():
        field = f"{name}_kg" if name == "weight" else f"{name}_cm"
        values = pa.array(list(map(attrgetter(field), snapshot.people)), pa.float64())
        within = pc.and_(pc.greater_equal(values, low), pc.less_equal(values, high))
        for position in pc.indices_nonzero(pc.invert(within)).to_pylist():
            person, value = snapshot.people[position], values[position].as_py()
            try:
                check_plausible(name, value)
            except UnitError as error:
                snapshot.rejects.append(Reject(person.key, name, f"{value:g}", str(error), person.key))
                snapshot.people[position] = replace(person, **{field: None})


def _delete_unused(photos: set[str], history: SourceHistory, context: SourceContext) -> None:
    """Delete photos from the store, except those that some source's history holds."""
    for folder in history.folder.parent.glob("*/") if photos else ():
        photos = photos - set(SourceHistory(folder).records.read()["photos"]["sha256"].to_pylist())
    for sha256 in photos:
        context.photos.delete(sha256)


def _refusal(name: str, loss: str, snapshot: Snapshot) -> str:
    # A reject's reason may quote a measurement, which no log may hold, so only its field is named.
    fields = Counter(reject.field for reject in snapshot.rejects if reject.field)
    mostly = f", most often for `{fields.most_common(1)[0][0]}`" if fields else ""
    why = f" `rejects` has {len(snapshot.rejects):,} rows on why{mostly}." if snapshot.rejects else ""
    return (
        f"Refused: {loss}. The last good data stays.{why} "
        f"If the loss is real: dressform run --accept-drop {name}"
    )


def _last_crawl(runs: pa.Table) -> datetime | None:
    """When the pages that are now in the archive were fetched."""
    crawls = runs.filter(~pc.field("offline") & (pc.field("status") != "failed"))
    return pc.max(crawls["started_at"]).as_py()


def _explain(error: Exception) -> str:
    return str(error) if isinstance(error, UserError) else f"{error}. Put that right and run again."
