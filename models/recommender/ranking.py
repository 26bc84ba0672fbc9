"""The best garments for very many bodies, in blocks, so that bodies x garments is never held."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from models.arrays import Floats, Ints
from models.recommender.network import Vectors

BLOCK_SCORES = 2**23
"""Scores held at a time: 32 MB."""
PENALTY = 100.0
"""Subtracted from the score of a garment that is unavailable in her size. Scores are far smaller."""


@dataclass(frozen=True)
class Unavailable:
    """Ranges of the size index in which a garment is known to be unavailable."""

    garment: Ints
    lower: Floats
    upper: Floats


def best_garments(
    model: Vectors, index: Floats, styles: Ints, gaps: Unavailable, top: int, device: torch.device
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Blocks of bodies, with the `top` garments of each and their scores, as `recommend` ranks them.

    index: each body's size index. Only the best colourway of a style is ranked.
    """
    colourways = np.unique(styles, return_counts=True)[1]
    top = min(top, len(colourways))
    depth = int(np.sort(colourways)[-top:].sum())  # so many garments always span `top` styles
    garments = torch.tensor(model.garments.T, dtype=torch.float32, device=device)
    # Bodies of a like size share nearly all their gaps, which are then one offset for the block.
    order = np.argsort(index, kind="stable")
    for bodies in np.array_split(order, -(-len(order) * len(styles) // BLOCK_SCORES)):
        own = index[bodies]
        touches = (gaps.lower <= own[-1]) & (own[0] < gaps.upper)
        covers = (gaps.lower <= own[0]) & (own[-1] < gaps.upper)
        offsets = -PENALTY * np.bincount(gaps.garment[covers], minlength=len(styles))
        vectors = torch.tensor(model.bodies[bodies], dtype=torch.float32, device=device)
        scores = torch.addmm(torch.tensor(offsets).to(vectors), vectors, garments)
        some = touches & ~covers
        lacking = torch.tensor((gaps.lower[some] <= own[:, None]) & (own[:, None] < gaps.upper[some]))
        scores.index_add_(
            1,
            torch.tensor(gaps.garment[some], device=device).long(),
            lacking.to(scores),
            alpha=-PENALTY,
        )
        rough, candidates = (found.numpy(force=True) for found in scores.topk(depth, sorted=False))

        exact = np.einsum("bk,bck->bc", model.bodies[bodies], model.garments[candidates], dtype=float)
        ranked = np.lexsort((candidates, -exact, rough < -PENALTY / 2))
        best = np.take_along_axis(ranked, _firsts(styles[np.take_along_axis(candidates, ranked, 1)], top), 1)
        yield bodies, np.take_along_axis(candidates, best, 1), np.take_along_axis(exact, best, 1)


def _firsts(styles: Ints, top: int) -> Ints:
    """In each row, the first `top` places at which a style appears for the first time."""
    grouped = np.argsort(styles, axis=1, kind="stable")
    repeats = np.diff(np.take_along_axis(styles, grouped, 1), prepend=-1) == 0
    return np.sort(np.where(repeats, styles.shape[1], grouped), axis=1)[:, :top]
