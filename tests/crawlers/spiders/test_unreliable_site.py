"""A whole run against a shop that changes between crawls, and fails in every usual way."""

from orchestration.execute import execute
from tests.crawlers.spiders.sites import busy, endless, in_turn, photo, product, redirect, silent, truncated
from tests.homes import asked

STEADY = [f"plain{n}" for n in range(8)]
NAMES = [
    "cheaper",
    "busy",
    "flaky",
    "broken",
    "slow",
    "looping",
    "removed",
    "unlisted",
    "cut",
    "huge",
    "junk",
]


def test_the_tables_come_out_exactly_right_and_each_failure_is_in_rejects(site, make_home):
    home = make_home(
        f"contact = 'data@example.com'\n[limits]\nphoto_mb = 1\n[images]\nnear_duplicates = false\n"
        f"[sources.shop]\nkind = 'shop'\nurl = '{site.url}'\ntimeout = 1\nretries = 1\nconcurrency = 8"
    )
    site.stock(*STEADY, *NAMES)
    assert execute(home).errors == []
    assert asked(home, "SELECT count(*) FROM rejects") == [(0,)]

    site.stock(*STEADY, *(name for name in NAMES if name != "unlisted"), "new")
    site.routes |= {
        "/p/cheaper": product("cheaper", 80),
        "/p/busy": in_turn(busy(1), product("busy", 70)),
        "/p/flaky": in_turn(500, product("flaky", 60)),
        "/p/broken": 500,
        "/p/slow": silent,
        "/p/looping": redirect("/p/looping?again"),
        "/p/removed": 410,
        "/i/cut.jpg": truncated(photo("other")),
        "/i/huge.jpg": endless,
        "/i/junk.jpg": photo("other")[:2000],
    }
    assert execute(home).errors == []

    states = dict.fromkeys([*STEADY, *NAMES, "new"], (100, True))
    states |= {"cheaper": (80, True), "busy": (70, True), "flaky": (60, True)}
    states |= dict.fromkeys(["removed", "unlisted"], (100, False))
    assert dict(asked(home, "SELECT name[:-7], (price, active) FROM garments")) == states
    changes = "SELECT name[:-7], change FROM changes_since((SELECT max(started_at) FROM crawl_runs))"
    expected = dict.fromkeys(["cheaper", "busy", "flaky"], "changed") | dict.fromkeys(
        ["removed", "unlisted"], "gone"
    )
    assert dict(asked(home, changes)) == expected | {"new": "new"}
    assert asked(home, "SELECT new, changed, gone FROM crawl_runs ORDER BY started_at") == [
        (19, 0, 0),
        (1, 3, 2),
    ]
    # A photo that could not be fetched stays as it was. One that came whole, and is no picture, is left out.
    assert {name for (name,) in asked(home, "SELECT parse_filename(origin, true) FROM images")} == set(
        states
    ) - {"junk"}

    reasons = dict(asked(home, "SELECT parse_filename(origin, true), reason FROM rejects"))
    causes = {
        "removed": "410",
        "broken": "500",
        "slow": "timed out",
        "looping": "loop",
        "cut": "truncated",
        "huge": "limit",
        "junk": "damaged",
    }
    assert reasons.keys() == causes.keys()
    assert all(cause in reasons[name] for name, cause in causes.items())
