"""Every address that is aimed at here is one of the test's own loopback servers or files."""

import socket

import pytest

from crawlers.middlewares.address_guard import AddressGuardMiddleware, is_public
from tests.crawlers.spiders.sites import photo, product, redirect
from warehouse.errors import UserError


def test_no_link_or_redirect_reaches_an_unnamed_port_or_a_file(site, other_site, crawl, tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text(product("secret"))
    other_site.stock("b")
    port = other_site.server_port
    targets = [
        f"http://{host}:{port}/p/b" for host in ("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]")
    ]
    targets += [secret.as_uri(), f"ftp://127.0.0.1:{port}/p/b"]
    site.stock("a")
    site.routes |= {f"/go/{at}": redirect(target) for at, target in enumerate(targets)}
    site.routes["/p/a"] = product("a", image=[f"{other_site.url}/i/b.jpg", secret.as_uri()])
    entity = f'?><!DOCTYPE urlset [<!ENTITY secret SYSTEM "{secret.as_uri()}">]>'
    listed = site.sitemap("/p/a", *targets, *(f"/go/{at}" for at in range(len(targets))), "/p/a#&secret;")
    site.routes["/sitemap.xml"] = listed.replace("?>", entity)
    snapshot = crawl()
    assert not other_site.hits
    assert ([garment.key for garment in snapshot.garments], snapshot.photos) == (["/p/a"], [])
    assert len(snapshot.rejects) == 2 * len(targets) + 2
    assert all(
        "private address" in each.reason or "not a web address" in each.reason for each in snapshot.rejects
    )


def test_robots_txt_cannot_lead_to_an_unnamed_port(site, other_site, crawl):
    site.routes["/robots.txt"] = redirect(f"{other_site.url}/robots.txt")
    with pytest.raises(UserError, match="private address"):
        crawl()
    assert not other_site.hits


def test_allow_hosts_opens_a_private_host(site, other_site, crawl):
    site.stock("a")
    site.routes["/p/a"] = product("a", image=f"{other_site.url}/a.jpg")
    other_site.routes["/a.jpg"] = photo("a")
    assert len(crawl(allow_hosts=[f"127.0.0.1:{other_site.server_port}"]).photos) == 1


def test_the_socket_itself_is_checked_in_case_a_name_resolves_anew(other_site):
    with socket.socket() as connection, pytest.raises(PermissionError):
        AddressGuardMiddleware(()).check_connection("socket.connect", (connection, other_site.server_address))


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.0.0.1",
        "169.254.0.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_private_ranges_are_told_from_public_ones(address):
    """A pure function: nothing is connected to."""
    assert not is_public(address)
    assert is_public("93.184.216.34")
