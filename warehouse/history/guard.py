"""Refusing a snapshot that has lost too much, whether at once or a little each week."""

from datetime import datetime, timedelta

import pyarrow as pa
import pyarrow.compute as pc

from warehouse.history.accept import Proposal
from warehouse.history.tables import COUNTS

MAX_LOST_SHARE = 0.3
WINDOW = timedelta(weeks=8)
MAX_UNREAD_SHARE = 0.5
"""A product whose page fails stays active, but a crawl in which most pages fail is refused."""
MIN_GUARDED_COUNT = 10
"""A count below this varies by chance, so it is guarded only if it covers half of the products,
or if a whole table has been emptied."""

ABOUT_PEOPLE = (
    "products with a wearer",
    "products with a photo",
    "people",
    "people with measurements",
    "photos",
    "judgements",
)


def describe_loss(counts: pa.Table, proposal: Proposal, now: datetime) -> str | None:
    """What the proposal has lost too much of, in words; None if it is acceptable."""
    amounts = proposal.amounts
    if proposal.unread > MAX_UNREAD_SHARE * amounts["products"]:
        return f"{proposal.unread:,} of its {amounts['products']:,} products could not be read"
    highest = _recent(counts, now).group_by("what").aggregate([("amount", "max")]).to_pydict()
    peaks = dict(zip(highest["what"], highest["amount_max"], strict=True))
    lost = []
    for what, amount in amounts.items():
        peak = peaks.get(what, 0)
        is_common = what.startswith("products") and peak >= peaks.get("products", 0) / 2
        is_emptied = not amount and not what.startswith("products")
        if (
            peak
            and (peak >= MIN_GUARDED_COUNT or is_common or is_emptied)
            and (peak - amount) / peak > MAX_LOST_SHARE
        ):
            lost.append(f"{what} fell from {peak:,} to {amount:,} ({1 - amount / peak:.0%} lost)")
            if what in ("products", "people"):
                break  # The counts of their fields fell for the same reason.
    return f"against the last eight weeks' peak, {', and '.join(lost)}" if lost else None


def updated_counts(counts: pa.Table, proposal: Proposal, now: datetime) -> pa.Table:
    """The counts to keep, once the proposal is accepted."""
    rows = [{"counted_at": now, "what": what, "amount": amount} for what, amount in proposal.amounts.items()]
    # An amount that is no more than today's can never be the peak again.
    earlier = counts.filter((pc.field("counted_at") >= now - WINDOW) & (pc.field("counted_at") < now))
    higher = [row for row in earlier.to_pylist() if row["amount"] > proposal.amounts.get(row["what"], 0)]
    return COUNTS.from_rows(higher + rows)


def _recent(counts: pa.Table, now: datetime) -> pa.Table:
    """The last eight weeks, and the last accepted crawl however old it is."""
    last = pc.max(counts["counted_at"]).as_py() or now
    return counts.filter(pc.field("counted_at") >= min(last, now - WINDOW))
