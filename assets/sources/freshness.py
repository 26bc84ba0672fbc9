"""How old a source's last accepted snapshot may be before it counts as stale."""

from datetime import UTC, datetime, timedelta

from croniter import croniter

UNSCHEDULED_AGE = timedelta(days=30)
"""A shop turns over much of its stock in a month."""
_START = datetime(2024, 1, 1, tzinfo=UTC)
_SEARCHED = timedelta(days=366)
"""Long enough to meet every month, and so the longest gap of a seasonal schedule."""


def allowed_age(schedule: str | None) -> timedelta:
    """Twice the schedule's longest gap, so that one missed crawl does not count as stale.

    For `0 9-17 * * 1-5` that gap runs from 17:00 on Friday to 9:00 on Monday.
    """
    if not (schedule and croniter.is_valid(schedule, strict=True)):
        return UNSCHEDULED_AGE
    ticks = croniter(schedule, _START)
    first = tick = ticks.get_next(datetime)
    longest = timedelta(minutes=1)
    while tick < first + _SEARCHED:
        if tick > first + timedelta(days=1):
            # Every day with ticks has them at the same times, so only the gap after its last one is new.
            tick = ticks.get_prev(datetime, tick.replace(hour=23, minute=59, second=59))
        following = ticks.get_next(datetime, tick)
        longest, tick = max(longest, following - tick), following
    return 2 * longest
