import pytest

from orchestration.execute import execute
from tests.little_shop import write_shop


@pytest.fixture(scope="session")
def shop(make_home):
    """The published little shop. Shared: copy it before you change it."""
    write_shop(home := make_home())
    assert execute(home).errors == []
    return home
