"""Writes a demo site to a folder, and the settings that crawl it."""

import hashlib
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from models.body.model_file import model_name
from orchestration.demo.customers import orders_csv
from orchestration.demo.pages import LISTS, pages, search_index
from orchestration.demo.server import MARKER, PUBLIC, SEARCH_INDEX
from orchestration.demo.truth import DEFAULT, Site, Size, plan_site
from warehouse.errors import UserError
from warehouse.store.files import write_atomically

ORDERS = "synthetic-orders.csv"  # beside the served folder, as a shop's orders are not public


def generate(folder: Path, seed: int = 0, size: Size = DEFAULT) -> Site:
    """Write the site, unless the folder already holds the same one, and return its ground truth."""
    site = plan_site(seed, size)
    marker, public = folder / MARKER, folder / PUBLIC
    parameters = json.dumps({"synthetic": True, "seed": seed, "size": asdict(size), "generator": _version()})
    if marker.exists() and marker.read_text() == parameters:
        return site
    if public.exists() and not marker.exists():
        raise UserError(f"{public} is not a demo site, and would be overwritten. Use another folder.")
    # An empty marker claims the folder, so that a generation which is killed can be started again.
    write_atomically(marker, b"")
    shutil.rmtree(public, ignore_errors=True)
    for path, text in pages(site):
        file = public / (f"{path}index.html" if path.endswith("/") else path).lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    (folder / SEARCH_INDEX).write_text(search_index(site), encoding="utf-8")
    (folder / ORDERS).write_text(orders_csv(site.orders), encoding="utf-8")

    from orchestration.demo.photographs import render_photos

    render_photos(site, public)
    write_atomically(marker, parameters.encode())
    return site


def settings_text(base_url: str) -> str:
    """A whole dressform.toml for the site at this address."""
    settings = Path(__file__).with_name("dressform.toml").read_text(encoding="utf-8")
    return settings.format(
        url=base_url, orders=ORDERS, lists=json.dumps([f"{base_url}/lists/{name}/" for name in LISTS])
    )


def _version() -> str:
    """A hash of the generator's code and the body model, so that an upgrade generates the site again."""
    files = (path for path in Path(__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    code = b"".join(path.read_bytes() for path in sorted(files))
    return f"{hashlib.sha256(code).hexdigest()[:8]}-{model_name(None)}"
