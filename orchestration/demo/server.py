"""Serves a generated site over HTTP on loopback, with conditional requests and an image search."""

import hashlib
import json
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from warehouse.errors import UserError
from warehouse.store.files import write_atomically

PUBLIC = "public"  # the only folder that is served
SEARCH_INDEX = "search.json"
MARKER = "dressform-demo.json"
"""Holds the seed, size and version of the site in the folder. It is empty until the site is complete."""
ORIGIN = "http://demo.invalid"
"""Stands for the site's own address in its files, since the port is known only when it is served."""


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    """Serve the site in `folder`, and yield its base URL.

    Photo ids are made from URLs, so the site keeps the port that it had, unless that is now taken.
    """
    if not ((folder / MARKER).exists() and (folder / MARKER).read_bytes()):
        raise UserError(f"There is no demo site in {folder}. Run `dressform demo` to generate it.")
    remembered = folder / "port"
    last = int(remembered.read_text()) if remembered.exists() else 0
    handler = partial(_Handler, folder)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", last), handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server:
        # The default backlog of five makes a crawler's sixth connection wait a second.
        server.socket.listen(128)
        write_atomically(remembered, str(server.server_port).encode())
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, folder: Path, *arguments: Any) -> None:
        self.folder = folder
        super().__init__(*arguments)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/w/api.php":
            index = self.folder / SEARCH_INDEX
            answer = _search(json.loads(index.read_bytes()), dict(parse_qsl(url.query)))
            self._send(json.dumps(answer).encode(), "application/json", index)
        elif file := self._find(url.path):
            self._send(file.read_bytes(), mimetypes.guess_type(file)[0] or "text/plain", file)
        else:
            self.send_error(HTTPStatus.NOT_FOUND, explain="This synthetic site has no such page")

    def _find(self, path: str) -> Path | None:
        public = (self.folder / PUBLIC).resolve()
        file = (public / path.lstrip("/")).resolve()
        file = file / "index.html" if file.is_dir() else file
        return file if file.is_relative_to(public) and file.is_file() else None

    def _send(self, body: bytes, content_type: str, file: Path) -> None:
        if not content_type.startswith("image/"):
            origin = f"http://127.0.0.1:{self.connection.getsockname()[1]}"
            body = body.replace(ORIGIN.encode(), origin.encode())
            content_type += "; charset=utf-8"
        tag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        modified = formatdate(file.stat().st_mtime, usegmt=True)
        tags = self.headers["If-None-Match"]
        unchanged = tag in tags if tags else self.headers["If-Modified-Since"] == modified
        self.send_response(HTTPStatus.NOT_MODIFIED if unchanged else HTTPStatus.OK)
        self.send_header("ETag", tag)
        self.send_header("Last-Modified", modified)
        if not unchanged:
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if not unchanged:
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Log nothing, so that the terminal shows only the pipeline's progress."""


def _search(index: list[dict[str, Any]], query: dict[str, str]) -> dict[str, Any]:
    """Answer as Wikimedia Commons does: a page of the files whose title has every word asked for."""
    words = {word for word in query.get("gsrsearch", "").replace('"', " ").lower().split() if ":" not in word}
    hits = [page for page in index if words <= set(page["title"].lower().replace(":", " ").split())]
    try:
        start, limit = int(query.get("gsroffset", 0)), int(query.get("gsrlimit", 10))
    except ValueError:
        return {"error": {"code": "badinteger", "info": "gsroffset and gsrlimit must be integers."}}
    answer: dict[str, Any] = {"batchcomplete": True}
    if pages := [page | {"index": place} for place, page in enumerate(hits, 1)][start : start + limit]:
        answer["query"] = {"pages": pages}
    if start + limit < len(hits):
        answer["continue"] = {"gsroffset": start + limit, "continue": "gsroffset||"}
    return answer
