"""Dagster definitions, the command line, the report and the demo site."""

import os

# Nothing reports home. Set here, these reach every command, run and worker process.
os.environ.update(DAGSTER_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", RAY_USAGE_STATS_ENABLED="0")

# Most numerical operations here take microseconds. Threads that share one either spin between operations,
# which makes a run many times slower beside other programs, or sleep, and waking them costs more than they
# save. So these libraries get one thread, and `Run.all_cores` lends them more for large operations.
# Worker processes, DuckDB and Arrow, whose threads sleep, use every core.
for _pool in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(_pool, "1")
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # An idle thread spins for 2^4 cycles, and then sleeps.
