"""The best garments for very many bodies, in blocks, so that bodies x garments is never held."""

from collections.abc import Callable, Iterator

import numpy as np
import torch

from models.arrays import Floats, Ints
from models.recommender.network import Vectors

BLOCK_SCORES = 2**23
"""Scores held at a time: 32 MB."""
PENALTY = 100.0
"""Subtracted from a garment's score for each tier that it is below the first. Scores are far smaller."""


def best_garments(
    model: Vectors, order: Ints, styles: Ints, tiers: Callable[[Ints], Ints], top: int, device: torch.device
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Blocks of bodies, with the `top` garments of each and their scores, as `recommend` ranks them.

    order: the bodies' indices, which are cut into blocks. tiers: for a block, (bodies, garments) of whole
    numbers; a garment in a lower tier comes first. Only the best colourway of a style is ranked.
    """
    colourways = np.unique(styles, return_counts=True)[1]
    top = min(top, len(colourways))
    depth = int(np.sort(colourways)[-top:].sum())  # so many garments always span `top` styles
    garments = torch.tensor(model.garments.T, dtype=torch.float32, device=device)
    for bodies in np.array_split(order, -(-len(order) * len(styles) // BLOCK_SCORES)):
        vectors = torch.tensor(model.bodies[bodies], dtype=torch.float32, device=device)
        offsets = torch.from_numpy(tiers(bodies)).to(vectors, memory_format=torch.contiguous_format)
        scores = offsets.addmm_(vectors, garments, beta=-PENALTY)
        rough, candidates = (found.numpy(force=True) for found in scores.topk(depth, sorted=False))

        exact = np.einsum("bk,bck->bc", model.bodies[bodies], model.garments[candidates], dtype=float)
        ranked = np.lexsort((candidates, -exact, (rough / -PENALTY).round()))
        best = np.take_along_axis(ranked, _firsts(styles[np.take_along_axis(candidates, ranked, 1)], top), 1)
        yield bodies, np.take_along_axis(candidates, best, 1), np.take_along_axis(exact, best, 1)


def _firsts(styles: Ints, top: int) -> Ints:
    """In each row, the first `top` places at which a style appears for the first time."""
    grouped = np.argsort(styles, axis=1, kind="stable")
    repeats = np.diff(np.take_along_axis(styles, grouped, 1), prepend=-1) == 0
    return np.sort(np.where(repeats, styles.shape[1], grouped), axis=1)[:, :top]
