"""Reloads the Dagster UI's definitions when dressform.toml changes. `dressform ui` runs it as a child."""

import os
import sys
import time
from contextlib import suppress

from assets.settings import load_settings
from warehouse.errors import UserError
from warehouse.home import Home

LOCATION = "dressform"
POLL_S = 2.0


def follow_settings(home: Home, port: int) -> None:
    parent, loaded = os.getppid(), _written(home)
    while os.getppid() == parent:
        time.sleep(POLL_S)
        if (written := _written(home)) != loaded and _reload(home, port):
            loaded = written


def _written(home: Home) -> bytes | None:
    with suppress(OSError):
        return home.settings_file.read_bytes()
    return None


def _reload(home: Home, port: int) -> bool:
    """Return False if the UI did not answer, as while it starts."""
    from dagster_graphql import DagsterGraphQLClient, DagsterGraphQLClientError

    from orchestration.pipeline import build_definitions

    try:
        build_definitions(home, load_settings(home))
        DagsterGraphQLClient("127.0.0.1", port).reload_repository_location(LOCATION)
    except UserError as error:
        # With the old definitions the schedules still fire, and their runs report the mistake.
        print(f"The definitions were not reloaded. {error}", file=sys.stderr)
    except DagsterGraphQLClientError:
        return False
    return True


if __name__ == "__main__":
    os.environ["no_proxy"] = "127.0.0.1"  # The UI is on this machine.
    with suppress(KeyboardInterrupt):
        follow_settings(Home.find(), int(sys.argv[1]))
