"""A first run on the ViBE release: alone, and beside one busy process for each core.

A fair share of the cores would make it twice as slow. Run it in a container to measure under a CPU quota.
With `--baseline` it also times the idle machine with each library's own default of one thread per core.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from joblib import cpu_count

from benchmarks.commands import measured
from benchmarks.harness import data_folder, print_rows
from warehouse.home import Home


def first_run_seconds(busy_processes: int, variables: Mapping[str, str]) -> float:
    with TemporaryDirectory() as folder, ExitStack() as running, patch.dict(os.environ, variables):
        home, release = Home(Path(folder).resolve()), data_folder() / "vibe-release.zip"
        home.settings_file.write_text(f"[sources.paper]\nkind = 'vibe-release'\npath = '{release}'")
        for _ in range(busy_processes):
            busy = running.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            running.callback(busy.kill)
        return measured(home, "run").whole.seconds


def main() -> None:
    cores = cpu_count()
    cases: dict[str, tuple[int, dict[str, str]]] = {
        "Alone": (0, {}),
        f"Beside {cores} busy processes": (cores, {}),
    }
    if "--baseline" in sys.argv:
        # 300,000 is the number of spins with which GNU OpenMP waits when no policy is set.
        pools = {
            "OMP_NUM_THREADS": str(cores),
            "OPENBLAS_NUM_THREADS": str(cores),
            "GOMP_SPINCOUNT": "300000",
        }
        cases["Alone, with a spinning thread per core"] = (0, pools)
    seconds = {name: first_run_seconds(*case) for name, case in cases.items()}
    rows = ([name, f"{value:.0f} s", f"{value / seconds['Alone']:.2f}"] for name, value in seconds.items())
    print_rows(["Run", "Time", "Slowdown"], rows)


if __name__ == "__main__":
    main()
