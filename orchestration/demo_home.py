"""A home for the demo: an ordinary home that also holds the site that its sources crawl."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.store.files import write_atomically

if TYPE_CHECKING:
    from orchestration.demo.truth import Site, Size

DEMO_HOME = "demo-home"
_SITE_URL = re.compile(r"http://127\.0\.0\.1:\d+")


def site_folder(home: Home) -> Path:
    return home.root / "site"


def is_demo(home: Home) -> bool:
    return (home.store / "demo").exists()


def prepare_demo(home: Home, seed: int, size: "Size") -> "Site":
    """Generate the site, and the settings that crawl it. Settings that the user has edited stay."""
    from orchestration.demo import generate, serve, settings_text

    if not is_demo(home) and (home.settings_file.exists() or site_folder(home).exists()):
        raise UserError(f"{home.root} holds your own work. Give the demo a new folder with --home.")
    write_atomically(home.store / "demo", b"Runs in this home serve the synthetic site in ../site.\n")
    site = generate(site_folder(home), seed, size)
    if not home.settings_file.exists():
        with serve(site_folder(home)) as url:
            write_atomically(home.settings_file, settings_text(url).encode())
    return site


@contextmanager
def serving_demo(home: Home) -> Iterator[None]:
    """Serve a demo home's site, so that a run from the UI or a schedule finds it too."""
    from orchestration.demo import serve

    with serve(site_folder(home)) as url:
        written = home.settings_file.read_text(encoding="utf-8")
        # The site moves only when another program has taken its port.
        if (last := _SITE_URL.search(written)) and url not in written:
            write_atomically(home.settings_file, written.replace(last[0], url).encode())
        yield
