# First, so that the numerical libraries start with the threads that users get.
import orchestration  # noqa: F401

# isort: split
import json
import os
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread
from types import SimpleNamespace

import pytest

from orchestration.demo.truth import DEFAULT, plan_site
from orchestration.demo_home import prepare_demo
from orchestration.execute import execute
from tests.homes import FILES, copy_home, set_price
from tests.sources import SourceRunner
from warehouse.home import Home


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly home go to the same worker, so that it is made once."""
    groups = {"demo_home": "demo", "reference": "small", "release_home": "release"}
    for item in items:
        group = next((group for name, group in groups.items() if name in item.fixturenames), item.path.stem)
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("DRESSFORM_TEST_DATA")
    if not folder:
        pytest.skip("DRESSFORM_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def make_home(tmp_path_factory):
    """Make a new home with the given text as its dressform.toml."""

    def make(settings=""):
        home = Home(tmp_path_factory.mktemp("home").resolve())
        home.settings_file.write_text(settings, encoding="utf-8")
        return home

    return make


@pytest.fixture(scope="session")
def little_original(make_home):
    home = make_home(FILES)
    set_price(home, 100)
    assert execute(home).errors == []
    return home


@pytest.fixture
def little_home(little_original, tmp_path):
    """A published home of two garments, yours to change."""
    return copy_home(little_original, tmp_path)


@pytest.fixture(scope="session")
def demo_site():
    """The truth behind the demo, which the pipeline never sees."""
    return plan_site()


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    """The published demo. Shared: copy it before you change it."""
    # A demo that `make run` has published saves minutes while working on one test.
    if published := os.environ.get("DRESSFORM_TEST_DEMO"):
        return Home.find(published)
    home = Home(tmp_path_factory.mktemp("demo").resolve())
    prepare_demo(home, seed=0, size=DEFAULT)
    assert execute(home).errors == []
    return home


@pytest.fixture(scope="session")
def release_home(make_home, data):
    """The published ViBE release. Shared: copy it before you change it."""
    home = make_home(
        f"[sources.paper]\nkind = 'vibe-release'\npath = '{data / 'vibe-release.zip'}'\n"
        "[evaluation]\nruns = 2\nablations = false\n"
    )
    assert execute(home).errors == []
    return home


@pytest.fixture
def runner(make_home):
    return SourceRunner(make_home())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    # Chromium would otherwise call its makers, and nothing here may leave loopback.
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=offline) as browser,
    ):
        yield browser


@pytest.fixture
def phone(browser):
    """A tab on a small phone."""
    with browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True) as context:
        yield context.new_page()


@pytest.fixture
def webhook():
    """A server with its `url`, and the `posts` that it has received."""
    posts = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/", posts=posts)
        server.shutdown()
