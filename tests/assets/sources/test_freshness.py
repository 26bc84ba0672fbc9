from datetime import timedelta

import pytest

from assets.sources.freshness import allowed_age


@pytest.mark.parametrize(
    ("schedule", "longest_gap"),
    [
        ("0 9-17 * * 1-5", timedelta(hours=64)),
        ("* 9-17 * * *", timedelta(hours=15, minutes=1)),
        ("*/5 * * * *", timedelta(minutes=5)),
        ("0 1,22 * * *", timedelta(hours=21)),
        ("0 3 * * 1", timedelta(days=7)),
        ("@monthly", timedelta(days=31)),
        ("0 0 * 1-10 *", timedelta(days=62)),
        ("0 0 29 2 *", timedelta(days=1461)),
    ],
)
def test_a_source_is_stale_after_twice_its_schedules_longest_gap(schedule, longest_gap):
    assert allowed_age(schedule) == 2 * longest_gap
