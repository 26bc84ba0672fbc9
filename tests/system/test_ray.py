import os
import secrets
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.homes import (
    contents,
    copy_home,
    differing_tables,
    environment,
    started,
    started_run,
    wait_for,
)

TWO_NODES = """
import signal
from ray.cluster_utils import Cluster
cluster = Cluster()
for _ in range(2):
    cluster.add_node(num_cpus=1, object_store_memory=200_000_000, include_dashboard=False)
print(cluster.address, flush=True)
signal.pause()
"""


@pytest.fixture
def cluster(tmp_path):
    """Two Ray nodes on loopback. Yields the address, the environment, the nodes and their parent."""
    # Without a cluster file in its home, Ray asks cloud metadata servers where it runs, reporting or not.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    variables = environment(
        HOME=tmp_path,
        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"),
        RAY_AUTH_TOKEN=secrets.token_hex(),
        RAY_USAGE_STATS_ENABLED=0,
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0,  # Ray's switch for binding to loopback only
    )
    with started(sys.executable, "-c", TWO_NODES, env=variables, stdout=subprocess.PIPE) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        owner = psutil.Process(cluster.pid)
        yield address, variables, named(owner, "raylet"), owner


def named(node, title):
    found = []
    for process in node.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            found += [process] if process.name().startswith(title) else []
    return found


@pytest.mark.parametrize(
    "stages",
    [
        ["poses"],
        pytest.param(
            ["images", "poses", "body_meshes", "bodies", "image_features", "outfit_regions"],
            marks=pytest.mark.soak,
        ),
    ],
)
def test_ray_gives_the_tables_of_a_local_run_even_when_a_worker_is_killed(
    reference, cluster, tmp_path, stages
):
    address, variables, nodes, owner = cluster
    assert len(nodes) == 2
    home = copy_home(reference.after, tmp_path)
    shutil.rmtree(home.cache)
    for stage in stages:
        home.results.discard(stage)
    with home.settings_file.open("a") as settings:
        settings.write(f"\n[compute]\nray_address = '{address}'\n")
    with started_run(home, "--select", "warehouse", env=variables) as run:
        busy = [wait_for(lambda node=node: named(node, "ray::_call")) for node in nodes]
        busy[-1][0].kill()
        log = run.communicate()[1]
        assert run.returncode == 0, log
    assert differing_tables(contents(home), reference.tables) == []
    listening = {
        socket.laddr.ip
        for process in owner.children(recursive=True)
        for socket in process.net_connections("tcp")
        if socket.status == psutil.CONN_LISTEN
    }
    assert {ip.removeprefix("::ffff:") for ip in listening} == {"127.0.0.1"}
