"""Where per-photo batches run: in local processes, or on a Ray cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from pydantic import BaseModel, Field
from threadpoolctl import threadpool_limits

from warehouse.errors import UserError

Batch = list[dict[str, Any]]
BatchFunction = Callable[[Batch], Batch]

# One thread in each worker uses the cores best, and keeps results the same for any number of workers.
_ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL")}
BATCHES_PER_WORKER = 2
"""With one batch running and one waiting, workers are never idle and few photos are in memory."""


class ComputeSettings(BaseModel, extra="forbid", frozen=True):
    """Where the per-photo stages run."""

    workers: int | None = Field(
        None,
        ge=1,
        description="Local worker processes, and threads for large operations; one per core by default.",
    )
    ray_address: str | None = Field(
        None, description="A Ray cluster's address, or `auto`, to run them there. Needs the `ray` extra."
    )

    @property
    def cores(self) -> int:
        """`workers`, or the cores that this process may use, within a container's CPU quota."""
        from joblib import cpu_count

        return self.workers or cpu_count()


class Workers:
    """A pool that starts on first use and lasts for the run, so each worker loads its networks once."""

    def __init__(self, settings: ComputeSettings, device: str) -> None:
        self._settings = settings
        self._device = device
        self._pool: ProcessPoolExecutor | None = None
        self._on_ray = False

    def map(self, function: BatchFunction, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Yield each batch's result, in order."""
        submit, count = self._start_ray() if self._settings.ray_address else self._start_local()
        running: deque[Future[Batch]] = deque()
        try:
            for batch in batches:
                running.append(submit(function, batch))
                if len(running) >= count * BATCHES_PER_WORKER:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenProcessPool as error:
            self.close()
            raise UserError(
                "A worker process died, most likely for lack of memory. Finished photos are kept: "
                "lower `compute.workers` and run again."
            ) from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
        if self._on_ray:
            import ray

            ray.shutdown()
            self._on_ray = False

    def _start_local(self) -> tuple[Callable[..., Future[Batch]], int]:
        count = self._settings.cores
        if self._pool is None:
            self._pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _set_up_worker)
        return self._pool.submit, count

    def _start_ray(self) -> tuple[Callable[..., Future[Batch]], int]:
        try:
            import ray
        except ImportError as error:
            raise UserError("`compute.ray_address` needs Ray. Install Dressform's `ray` extra.") from error
        address = self._settings.ray_address
        if not ray.is_initialized():
            try:
                ray.init(address, log_to_driver=False, logging_level="ERROR")
            except ConnectionError as error:
                raise UserError(
                    f"Cannot join the Ray cluster at {address}. Check `compute.ray_address`, and that this "
                    "machine has the cluster's authentication token."
                ) from error
            self._on_ray = True
        resources = ray.cluster_resources()
        count = max(1, int(resources.get("CPU", 0)))
        # Equal shares of the GPUs let every core decode and prepare photos for them.
        gpu_share = 0 if self._device == "cpu" else min(1, int(100 * resources.get("GPU", 0) / count) / 100)
        # Ray retries a task whose worker died. max_calls=0 keeps GPU workers, and their networks, alive.
        task = ray.remote(num_cpus=1, num_gpus=gpu_share, max_calls=0)(_call)
        return lambda function, batch: task.remote(function, batch).future(), count


def _call(function: BatchFunction, batch: Batch) -> Batch:
    return function(batch)


def _set_up_worker() -> None:
    os.environ.update(_ONE_THREAD, OPENCV_FOR_THREADS_NUM="1")
    threadpool_limits(1)  # for whatever the main module had already imported
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
