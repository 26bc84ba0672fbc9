"""Per-photo work that can use a GPU: one process owns the GPU, and the workers decode and encode for it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from assets.runtime.run import Run
from assets.runtime.workers import Batch, BatchFunction, Workers
from models.device import torch_device


@dataclass(frozen=True)
class DeviceWork:
    """A batch function in three steps, each of which returns one row for each row that it takes."""

    decode: BatchFunction
    compute: BatchFunction
    """The only step that uses the device."""
    encode: BatchFunction = list
    batches_on_gpu: int = 16
    """How many of the workers' batches `compute` takes at once on a GPU."""

    def __call__(self, batch: Batch) -> Batch:
        return self.encode(self.compute(self.decode(batch)))

    def map_computing_here(self, workers: Workers, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Yield each batch's result, in order, with `compute` in this process and the rest in the workers."""

        def computed() -> Iterator[Batch]:
            decoded = workers.map(self.decode, batches)
            while group := list(islice(decoded, self.batches_on_gpu)):
                rows = iter(self.compute(list(chain.from_iterable(group))))
                yield from (list(islice(rows, len(batch))) for batch in group)

        return workers.map(self.encode, computed())


def map_batches(run: Run, function: BatchFunction, batches: Iterable[Batch]) -> Iterator[Batch]:
    """Yield each batch's result, in order. On a CPU or a Ray cluster, the workers do every step."""
    is_local = not run.settings.compute.ray_address
    if isinstance(function, DeviceWork) and is_local and torch_device(run.device).type == "cuda":
        return function.map_computing_here(run.workers, batches)
    return run.workers.map(function, batches)
