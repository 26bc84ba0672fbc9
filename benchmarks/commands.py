"""Timing `dressform` from outside, with the memory of all its processes."""

import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread

import psutil

from benchmarks.harness import print_rows
from warehouse.home import Home

DRESSFORM = Path(sys.executable).with_name("dressform")
SAMPLE_EVERY_S = 0.2
_STEP_ENDED = re.compile(r"\s*\d+:\d\d  (\S+): (done|unchanged|accepted.*)\n")


@dataclass
class Cost:
    seconds: float = 0.0
    megabytes: float = 0.0
    """The peak of the processes' summed resident memory, which counts shared libraries in each."""

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 1 else 1}f} s, {self.megabytes:,.0f} MB"


@dataclass
class Measured:
    whole: Cost = field(default_factory=Cost)
    steps: dict[str, Cost] = field(default_factory=dict)
    """For a run. The first step also pays for starting up."""
    log: str = ""


def measured(home: Home | None, *arguments: str | Path) -> Measured:
    found, step = Measured(), Cost()
    command = [DRESSFORM, *arguments, *(["--home", str(home.root)] if home else [])]
    started = last = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:

        def watch() -> None:
            while process.returncode is None:
                with suppress(psutil.Error):
                    parent = psutil.Process(process.pid)
                    used = (
                        sum(each.memory_info().rss for each in (parent, *parent.children(recursive=True)))
                        / 1e6
                    )
                    for cost in (found.whole, step):
                        cost.megabytes = max(cost.megabytes, used)
                time.sleep(min(SAMPLE_EVERY_S, (time.perf_counter() - started) / 5 + 0.01))

        Thread(target=watch, daemon=True).start()
        for line in process.stderr or ():
            found.log += line
            if ended := _STEP_ENDED.fullmatch(line):
                step.seconds, last = time.perf_counter() - last, time.perf_counter()
                found.steps[ended[1]], step = step, Cost()
    found.whole.seconds = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(found.log)
    return found


def print_growth(heading: list[str], few: dict[str, Cost], many: dict[str, Cost]) -> None:
    rows = (
        [name, few[name], cost, f"{cost.seconds / few[name].seconds:.1f}"]
        if name in few
        else [name, "", cost, ""]
        for name, cost in many.items()
    )
    print_rows([*heading, "Slowdown"], rows)
