import json
import logging
import os
import shutil
import subprocess
import sys

import pytest

from assets.runtime import run as run_module
from assets.runtime.run import LOG, Run
from assets.settings import Settings
from tests.homes import wait_for

POOLS = """
import json, time, orchestration
import cv2, numpy, sklearn.cluster, threadpoolctl, torch
from assets.runtime.run import Run
from assets.settings import Settings

def threads():
    pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
    return sorted({torch.get_num_threads(), *pools})

found = {"opencv": cv2.getNumThreads(), "default": threads()}
with Run(None, Settings(compute={"workers": 2})).all_cores():
    found["lent"], found["spent"], matrix = threads(), 0, torch.ones(300, 300)
    for _ in range(100):
        matrix @ matrix, matrix.numpy() @ matrix.numpy()
        before = time.process_time()
        time.sleep(0.005)
        found["spent"] += time.process_time() - before
print(json.dumps(found | {"after": threads()}))
"""
UNDER_A_QUOTA = """
mount -t tmpfs tmpfs /sys/fs/cgroup && echo '100000 100000' > /sys/fs/cgroup/cpu.max && exec "$@"
"""


def test_numerical_libraries_get_one_thread_unless_lent_more_and_idle_ones_do_not_spin():
    unset = {name: value for name, value in os.environ.items() if not name.startswith(("OMP_", "OPENBLAS_"))}
    found = json.loads(subprocess.check_output([sys.executable, "-c", POOLS], env=unset))
    # CPU seconds in half a second of sleep, which load does not add to. A spinning thread spends most of it.
    assert found.pop("spent") < 0.1
    assert found == {"opencv": 1, "default": [1], "lent": [2], "after": [1]}


def test_a_containers_cpu_quota_limits_the_cores_that_a_run_uses():
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this system cannot give one process its own mounts")
    script = "from assets.runtime.workers import ComputeSettings; print(ComputeSettings().cores)"
    command = ["unshare", "-rm", "sh", "-c", UNDER_A_QUOTA, "sh", sys.executable, "-c", script]
    assert subprocess.check_output(command, text=True) == "1\n"


def test_a_step_that_reports_no_progress_still_says_that_it_is_working(make_home, monkeypatch, caplog):
    monkeypatch.setattr(run_module, "SILENCE_S", 0.05)
    with caplog.at_level(logging.INFO, LOG.name), Run(make_home(), Settings()).heartbeat("bodies"):
        wait_for(lambda: caplog.messages)
    assert caplog.messages[0].startswith("bodies: still working after 0:00:")
