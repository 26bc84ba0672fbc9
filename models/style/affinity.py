"""Affinity propagation (Frey and Dueck, 2007) for any number of rows.

The algorithm needs n x n memory, so it runs on a sample of distinct rows, each weighted by the number of
rows nearest to it. The `penalty` for making a row an exemplar is the negative of Frey's "preference".
"""

import warnings
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import affinity_propagation
from sklearn.exceptions import ConvergenceWarning

from models.arrays import Floats, Ints

Distance = Callable[[Floats, Floats], Floats]
"""Squared distances between the rows of (n, d) and (m, d) arrays, as (n, m)."""

MAX_SAMPLE_ROWS = 400  # a run on this many takes about 0.2 s, and the time is quadratic
BLOCK_ROWS = 4096  # rows compared with the sample at once, which bounds the memory
DAMPING = 0.9  # lower values oscillate on measurements, which are full of near ties
STABLE_ITERATIONS = 50  # unchanged exemplars for this long is convergence; fewer stop on a plateau
MAX_ITERATIONS = 1000
MAX_PREFERENCES = 8  # values tried before the closest cluster count that converged is accepted


@dataclass(frozen=True)
class Clusters:
    """The indices (C,) of the exemplar rows, and each row's cluster (n,), from 0 to C - 1."""

    exemplars: Ints
    labels: Ints
    converged: bool


def nearest(points: Floats, centres: Floats, distance: Distance) -> Ints:
    """The index (n,) of each point's nearest centre, computed in blocks to bound the memory."""
    blocks = (points[start : start + BLOCK_ROWS] for start in range(0, len(points), BLOCK_ROWS))
    return np.concatenate([distance(block, centres).argmin(axis=1) for block in blocks])


def row_hashes(points: Floats, seed: int) -> Ints:
    return np.array([zlib.crc32(row.tobytes(), seed) for row in points])


def find_clusters(points: Floats, distance: Distance, *, seed: int, target: int | None = None) -> Clusters:
    """Find about `target` clusters in points (n, d). With no target, use the paper's median preference."""
    # The rows with the lowest hashes are a random sample that a few new rows hardly change.
    sample = np.unique(row_hashes(points, seed), return_index=True)[1][:MAX_SAMPLE_ROWS]
    counts = np.bincount(nearest(points, points[sample], distance), minlength=len(sample))
    sample, counts = sample[counts > 0], counts[counts > 0]
    distances = distance(points[sample], points[sample]).astype(np.float64)
    cost = distances * (counts / counts.mean())[:, None]
    chosen: Ints
    if len(sample) <= (target or 2):
        chosen, converged = np.arange(len(sample)), True
    else:
        penalty = _initial_penalty(cost, target) if target else np.median(distances[distances > 0])
        chosen, converged = _search_penalty(cost, float(penalty), target, seed)
    used, labels = np.unique(nearest(points, points[sample[chosen]], distance), return_inverse=True)
    return Clusters(sample[chosen][used], labels, converged)


def _initial_penalty(cost: Floats, count: int) -> float:
    """A first guess: the penalty at which greedy k-medoids on `cost` (n, n) would stop at `count`."""
    current_cost = cost[:, cost.sum(axis=0).argmin()]
    savings = []
    for _ in range(count):
        saved = np.maximum(current_cost[:, None] - cost, 0).sum(axis=0)
        savings.append(saved.max())
        current_cost = np.minimum(current_cost, cost[:, saved.argmax()])
    return float(np.mean(savings[-2:]))


def _search_penalty(cost: Floats, penalty: float, target: int | None, seed: int) -> tuple[Ints, bool]:
    """Bisect the penalty until there are `target` exemplars. Returns them, and whether a run converged."""
    best: Ints | None = None
    low, high = 0.0, np.inf
    for _ in range(MAX_PREFERENCES):
        found = _exemplars(cost, penalty, seed)
        if found is None:
            penalty *= 0.9  # oscillation depends on the exact value, and is rarer at low penalties
            continue
        if target is None or len(found) == target:
            return found, True
        if best is None or abs(len(found) - target) < abs(len(best) - target):
            best = found
        low, high = (penalty, high) if len(found) > target else (low, penalty)
        penalty = float(np.clip((low + high) / 2, penalty / 2, penalty * 2))
    if best is None:
        return np.array([cost.sum(axis=0).argmin()]), False
    return best, True


def _exemplars(cost: Floats, penalty: float, seed: int) -> Ints | None:
    """The exemplars from one run of affinity propagation, or None if it does not converge."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", ConvergenceWarning)
        warnings.filterwarnings("ignore", "All samples have mutually equal similarities")
        try:
            found, _ = affinity_propagation(
                -cost,
                preference=-penalty,
                damping=DAMPING,
                convergence_iter=STABLE_ITERATIONS,
                max_iter=MAX_ITERATIONS,
                random_state=seed,
            )
        except ConvergenceWarning:
            return None
    return np.asarray(found)
