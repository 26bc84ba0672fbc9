"""Refuses requests for local files, and for private addresses that the source's settings do not name."""

import asyncio
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from crawlers.middlewares.errors import FetchError

_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, as is any IPv4 address that it wraps."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = ip_address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return ip.is_global and not (ip.is_multicast or ip.is_reserved or site_local)


class AddressGuardMiddleware:
    """Checks each request and redirect. The setting `NAMED_HOSTS` lists the hosts that may be private."""

    def __init__(self, named_hosts: Iterable[str]) -> None:
        self._named = {(parts.hostname, parts.port) for parts in (urlsplit(f"//{h}") for h in named_hosts)}
        self._approved: set[tuple[str, int]] = set()
        self._resolved: dict[str, list[str]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        guard = cls(crawler.settings.getlist("NAMED_HOSTS"))
        sys.addaudithook(guard.check_connection)
        return guard

    async def process_request(self, request: Request) -> None:
        parts = urlparse_cached(request)
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname:
            raise FetchError("it is not a web address")
        host, port = parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
        addresses = await self._resolve(host)
        request.meta["is_loopback"] = bool(addresses) and all(map(_is_loopback, addresses))
        if (host, port) in self._named or (host, None) in self._named:
            self._approved.update((address, port) for address in addresses)
        elif not all(map(is_public, addresses)):
            raise FetchError(f"{host}:{port} is a private address; if it is yours, add it to `allow_hosts`")
        if proxy := request.meta.get("proxy"):
            via = urlsplit(proxy)
            port = via.port or _DEFAULT_PORTS.get(via.scheme, 0)
            self._approved.update((address, port) for address in await self._resolve(via.hostname or ""))

    def check_connection(self, event: str, arguments: tuple[Any, ...]) -> None:
        """An audit hook that checks every connection, since a name can resolve anew (DNS rebinding)."""
        if event == "socket.connect" and arguments[0].family in (socket.AF_INET, socket.AF_INET6):
            address, port = arguments[1][:2]
            if (address, port) not in self._approved and not is_public(address):
                self._resolved.clear()  # a named host may have moved
                raise PermissionError("a private address")

    async def _resolve(self, host: str) -> list[str]:
        """A host's IP addresses. An unknown name has none, but is not refused: a proxy may know it."""
        if host not in self._resolved:
            with suppress(socket.gaierror):
                found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
                self._resolved[host] = [str(entry[4][0]) for entry in found]
        return self._resolved.get(host, [])


def _is_loopback(address: str) -> bool:
    return address == "::1" or address.startswith("127.")
