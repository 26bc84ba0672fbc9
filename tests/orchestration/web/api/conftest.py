import pytest

from tests.serving import serving


@pytest.fixture(scope="session")
def service(demo_home):
    """A client of `dressform serve` on the demo."""
    with serving(demo_home) as running:
        yield running.client
