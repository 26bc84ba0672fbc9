"""One look at a source: read it, check what came back, and accept it or keep what was there."""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc

from crawlers.context import SourceContext
from crawlers.settings import SourceSettings
from warehouse.errors import UserError
from warehouse.history import guard
from warehouse.history.accept import propose
from warehouse.history.store import Ledger
from warehouse.history.tables import COUNTS, REJECTS, RUNS
from warehouse.records import Snapshot


@dataclass(frozen=True)
class Look:
    """How one look ended: a row of `crawl_runs`."""

    status: Literal["accepted", "refused", "failed"]
    message: str | None
    figures: dict[str, int]
    error: Exception | None = None


def refresh(
    ledger: Ledger,
    source: SourceSettings,
    context: SourceContext,
    *,
    accept_drop: bool = False,
) -> Look:
    """Look at a source and log how that went. Only an accepted snapshot changes its records."""
    started_at = datetime.now(UTC)
    runs = ledger.log.read()["runs"]
    rejects, offline = REJECTS.empty(), False
    try:
        snapshot = source.read(context)
    except (UserError, OSError) as error:
        look = Look("failed", context.tombstones.redact(_explain(error), in_full=True), {}, error)
    else:
        offline = snapshot.offline
        seen_at = (_last_crawl(runs) if offline else None) or started_at
        look, rejects = consider(ledger, snapshot, context, seen_at, accept_drop)
    run: dict[str, Any] = {
        "started_at": started_at,
        "finished_at": datetime.now(UTC),
        "offline": offline,
    }
    run |= {"status": look.status, "message": look.message, **look.figures}
    ledger.log.save(
        {"runs": pa.concat_tables([runs, RUNS.from_rows([run])]), "rejects": rejects},
        source.model_dump(include={"kind", "role", "synthetic"}),
    )
    return look


def consider(
    ledger: Ledger, snapshot: Snapshot, context: SourceContext, seen_at: datetime, accept_drop: bool
) -> tuple[Look, pa.Table]:
    """Accept or refuse a snapshot. A refused one's rejects come back, since they say what went wrong."""
    old = ledger.records.read()
    proposal = propose(context.name, old, snapshot, seen_at, context.tombstones)
    for sha256 in proposal.forgotten_photos:
        context.photos.delete(sha256)
    rejects = proposal.records["rejects"]
    figures = asdict(snapshot.traffic) | {"garments": len(snapshot.garments), "rejects": rejects.num_rows}
    loss = guard.loss(old["counts"], proposal, seen_at)
    if not (loss or context.tombstones.has_source(context.name) or _holds_anything(snapshot)):
        loss = "nothing usable was found in it"
    if loss and not accept_drop:
        return Look("refused", _refusal(context.name, loss, snapshot), figures), rejects
    # An accepted drop is the new level, which later crawls are held to.
    counts = guard.counted(COUNTS.empty() if loss else old["counts"], proposal, seen_at)
    ledger.records.save(proposal.records | {"counts": counts})
    message = f"A drop was accepted: {loss}." if loss else None
    return Look("accepted", message, figures | proposal.changes), REJECTS.empty()


def _holds_anything(snapshot: Snapshot) -> bool:
    kinds = (snapshot.people, snapshot.garments, snapshot.sizes, snapshot.wears, snapshot.photos)
    return any(kinds) or bool(snapshot.judgements)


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
