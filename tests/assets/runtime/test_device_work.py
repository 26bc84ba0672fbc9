import os
from contextlib import closing

from assets.runtime.device_work import DeviceWork
from assets.runtime.workers import ComputeSettings, Workers


def test_one_process_computes_large_batches_and_each_result_keeps_its_place():
    sizes = []

    def compute(rows):
        sizes.append(len(rows))
        return [row | {"process": os.getpid()} for row in rows]

    batches = [
        [{"number": number} for number in range(start, min(start + 3, 14))] for start in range(0, 14, 3)
    ]
    with closing(Workers(ComputeSettings(workers=1), "cpu")) as workers:
        results = list(DeviceWork(list, compute, batches_on_gpu=2).map_computing_here(workers, batches))
    assert results == [[row | {"process": os.getpid()} for row in batch] for batch in batches]
    assert sizes == [6, 6, 2]
