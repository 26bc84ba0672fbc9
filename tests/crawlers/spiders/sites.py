"""A real web server on loopback that tests can change between crawls, and pages for it."""

import io
import json
import time
import zlib
from dataclasses import dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

from PIL import Image


@dataclass
class Hit:
    path: str
    headers: dict
    at: float


class Site(ThreadingHTTPServer):
    """`routes` maps a path, with or without its query, to a body, a status, or a function of the handler."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.socket.listen(64)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.hits, self.sent, self.etags = {}, [], 0, True
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """The crawler hangs up on what it refuses."""

    def asked(self, prefix):
        return [hit.path for hit in self.hits if hit.path.startswith(prefix)]

    def sitemap(self, *paths, kind="urlset"):
        entry = "url" if kind == "urlset" else "sitemap"
        urls = (self.url + path if path.startswith("/") else path for path in paths)
        listed = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
        return f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</{kind}>'

    def stock(self, *names):
        """Sell a dress of each name, with a photo, and list them in the sitemap."""
        for name in names:
            self.routes |= {f"/p/{name}": product(name), f"/i/{name}.jpg": photo(name)}
        self.routes["/sitemap.xml"] = self.sitemap(*(f"/p/{name}" for name in names))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        site.hits.append(Hit(self.path, dict(self.headers), time.monotonic()))
        self.serve(site.routes.get(self.path, site.routes.get(self.path.partition("?")[0], 404)))

    def serve(self, route):
        if callable(route):
            return route(self)
        if isinstance(route, int):
            return self.reply(route)
        body = (
            route
            if isinstance(route, bytes)
            else (route if isinstance(route, str) else json.dumps(route)).encode()
        )
        if not self.server.etags:
            return self.reply(200, body)
        tag = f'"{zlib.crc32(body)}"'
        return (
            self.reply(304) if self.headers["If-None-Match"] == tag else self.reply(200, body, {"ETag": tag})
        )

    def reply(self, status, body=b"", headers=()):
        fields = {"Content-Length": len(body), **dict(headers)}
        head = f"HTTP/1.1 {status} -\r\n" + "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self.server.sent += len(head) + 2 + len(body)
        self.wfile.write(f"{head}\r\n".encode() + body)

    def log_message(self, *_):
        pass


def redirect(to):
    return lambda handler: handler.reply(302, headers={"Location": to})


def in_turn(*routes):
    """Serve each route once, and the last from then on."""
    left = list(routes)
    return lambda handler: handler.serve(left.pop(0) if len(left) > 1 else left[0])


def busy(seconds):
    return lambda handler: handler.reply(429, headers={"Retry-After": seconds})


def silent(handler):
    handler.rfile.read(1)  # until the crawler hangs up


def truncated(body):
    def serve(handler):
        handler.reply(200, body[: len(body) // 2], {"Content-Length": len(body)})
        handler.close_connection = True

    return serve


def endless(handler):
    handler.wfile.write(b"HTTP/1.1 200 -\r\nConnection: close\r\n\r\n")
    while True:
        handler.wfile.write(b"x" * 2**16)


def markup(data, body=""):
    return f'<html><head><script type="application/ld+json">{json.dumps(data)}</script></head><body>{body}</body></html>'


def product(name, /, price=100, body="", **more):
    offer = {
        "@type": "Offer",
        "price": price,
        "priceCurrency": "AUD",
        "availability": "https://schema.org/InStock",
    }
    data = {"@type": "Product", "name": f"{name} dress", "image": f"/i/{name}.jpg", "offers": offer}
    return markup(data | more, f"<h1>{name} dress</h1>{body}")


@cache
def photo(seed):
    file = io.BytesIO()
    Image.frombytes("RGB", (128, 128), Random(seed).randbytes(128 * 128 * 3)).save(file, "JPEG")
    return file.getvalue()
