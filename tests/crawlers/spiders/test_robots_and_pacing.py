import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from crawlers.context import PassingError
from crawlers.middlewares.pacing import MAX_REFUSALS
from crawlers.middlewares.robots import RobotsFile
from crawlers.spiders.crawl import crawl_shop
from crawlers.spiders.settings import ShopSource
from tests.crawlers.spiders.sites import busy, in_turn, product, redirect
from warehouse.errors import UserError


def test_crawling_needs_a_contact(site, make_context):
    with pytest.raises(UserError, match="contact"):
        crawl_shop(ShopSource(kind="shop", url=site.url), make_context(contact=None))
    assert not site.hits


def test_robots_txt_is_obeyed_on_every_hop_and_the_crawler_names_itself(site, crawl):
    site.stock("a", "secret", "moved")
    site.routes["/robots.txt"] = "User-agent: *\nDisallow: /\n\nUser-agent: dressform\nDisallow: /p/secret"
    site.routes["/p/moved"] = redirect("/p/secret")
    snapshot = crawl()
    assert [garment.key for garment in snapshot.garments] == ["/p/a"]
    assert [reject.reason for reject in snapshot.rejects] == ["robots.txt disallows it"] * 2
    assert (site.asked("/p/secret"), site.asked("/robots")) == ([], ["/robots.txt"])
    (agent,) = {hit.headers["User-Agent"] for hit in site.hits}
    assert agent.startswith("Dressform/")
    assert agent.endswith(" (+data@example.com)")


@pytest.mark.parametrize(
    ("robots", "error", "message"),
    [
        (503, PassingError, "robots.txt is unreachable"),
        (430, PassingError, "robots.txt is unreachable"),
        ("User-agent: *\nCrawl-delay: 86400", UserError, "1,440 minutes between requests"),
        ("User-agent: *\nDisallow: /", UserError, "disallows"),
    ],
)
def test_an_unreachable_or_closed_robots_txt_stops_the_crawl(site, crawl, robots, error, message):
    site.stock("a")
    site.routes["/robots.txt"] = robots
    with pytest.raises(error, match=message):
        crawl()
    assert site.asked("/") == ["/robots.txt"]


@pytest.mark.parametrize(("robots", "delay"), [("User-agent: *\nCrawl-delay: 0.2", 0.01), ("", 0.2)])
def test_requests_keep_the_longer_of_crawl_delay_and_delay(site, crawl, robots, delay):
    site.stock("a", "b", "c")
    site.routes["/robots.txt"] = robots
    crawl(delay=delay, concurrency=8, images=False)
    assert site.hits[-1].at - site.hits[0].at > 0.2 * (len(site.hits) - 2)


@pytest.mark.parametrize(
    "wait", [lambda: 1, lambda: formatdate(time.time() + 2, usegmt=True)], ids=["s", "date"]
)
def test_retry_after_pauses_the_whole_host(site, crawl, wait):
    site.stock("a", "b")
    site.routes["/p/a"] = in_turn(lambda handler: busy(wait())(handler), product("a"))
    snapshot = crawl(retries=1, concurrency=1, images=False)
    assert (len(snapshot.garments), snapshot.rejects) == (2, [])
    refused, after = next(pair for pair in pairwise(site.hits) if pair[0].path == "/p/a")
    assert after.at - refused.at >= 0.99


def test_a_very_long_retry_after_ends_the_crawl(site, crawl):
    site.stock("a", "b", "c")
    site.routes["/p/b"] = busy(86400)
    snapshot = crawl(retries=2, concurrency=1, images=False)
    assert site.asked("/p/") == ["/p/a", "/p/b"]
    assert snapshot.failed == {f"{site.url}/p/b", f"{site.url}/p/c"}


def test_a_block_is_not_retried_and_soon_ends_the_crawl(site, crawl):
    site.routes["/sitemap.xml"] = site.sitemap(*(f"/p?{number}" for number in range(3 * MAX_REFUSALS)))
    site.routes["/p"] = 403
    with pytest.raises(UserError, match="403 Forbidden"):
        crawl(retries=2, concurrency=1)
    assert len(site.asked("/p?")) == len(set(site.asked("/p?"))) == MAX_REFUSALS


def test_shopify_s_430_is_retried_and_obeyed_like_a_429(site, crawl):
    site.stock("a", "b", "c")
    site.routes["/p/a"] = in_turn(430, product("a"))
    assert len(crawl(retries=1, images=False).garments) == 3
    site.routes["/p/a"] = lambda handler: handler.reply(430, headers={"Retry-After": 3600})
    site.hits.clear()
    assert len(crawl(retries=1, concurrency=1, images=False).failed) == 3
    assert site.asked("/p/") == ["/p/a"]


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [
        ("dress", False),
        ("d", False),
        ("dressform-bot", False),
        ("DressForm", True),
        ("Dressform/0.1 # us", True),
    ],
)
def test_a_robots_txt_group_applies_only_if_it_names_our_whole_token(agent, is_ours):
    file = RobotsFile(f"User-agent: {agent}\rDisallow: /named\r\rUser-agent: *\rDisallow: /all".encode())
    allowed = [file.rules.can_fetch(f"http://shop.test/{path}", file.agent) for path in ("named", "all")]
    assert allowed == [not is_ours, is_ours]
